#include "checker/language/toolchain.h"

#include <fmt/core.h>
#include <glob.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "checker/language/build_cache.h"
#include "checker/language/builder.h"
#include "checker/sandbox/child_process.h"
#include "checker/support/executable.h"
#include "checker/support/hash.h"
#include "checker/support/installation.h"

namespace gavel {
namespace {

struct FoundTool {
    Path executable;
    std::vector<Path> mounts;
};

std::vector<Path> candidates_for(const std::string& name) {
    Words places{""};
    if (!name.starts_with('/')) {
        const char* const path = std::getenv("PATH");
        const auto folders = split(path != nullptr ? path : "", ':');
        places.assign(folders.begin(), folders.end());
        places.insert(places.end(), {"/usr/local/bin", "/usr/bin", "/bin"});
    }
    std::vector<Path> candidates;
    for (const std::string& place : places) {
        const Path file = Path(place) / name;
        if (!file.is_absolute() || ::access(file.c_str(), X_OK) != 0 || !fs::is_regular_file(file)) continue;
        // A compiler cache would need its own folder, and we have a cache already.
        if (fs::canonical(file).filename() != "ccache") candidates.push_back(file);
    }
    return candidates;
}

// Adds the tool and, if it is a wrapper script, every program that it names, as any of them may do the work.
void add_with_wrapped(const Path& tool, std::vector<Path>& tools) {
    if (std::ranges::count(tools, tool) > 0) return;
    tools.push_back(tool);
    if (::access(tool.c_str(), R_OK) != 0 || !is_script(Blob::open(tool).head({2}))) return;
    std::string text = Blob::open(tool).head(kibibytes(64));
    const auto ends_a_word = [](char letter) {
        return std::string_view("\"'`(){};|&=!").find(letter) != std::string_view::npos;
    };
    std::ranges::replace_if(text, ends_a_word, ' ');
    const Words words = split_words(text);
    for (const std::string& word : std::set(words.begin(), words.end())) {
        // "$(dirname "$0")/gcc-12" leaves "/gcc-12".
        const std::string beside = fs::canonical(tool).parent_path() / Path(word).relative_path();
        for (const std::string& name : {word, beside}) {
            if (const std::vector<Path> found = candidates_for(name); !found.empty())
                add_with_wrapped(found.front(), tools);
        }
    }
}

// An installation's prefix is shown whole, unless it is a folder that holds more than the toolchain.
void mount_prefix(const Path& prefix, std::vector<Path>& mounts) {
    if (is_system_path(prefix)) return;
    std::error_code ignored;
    const Path home = fs::weakly_canonical(home_folder(), ignored);
    const bool is_shared = prefix == "/" || prefix == "/tmp" || prefix == "/opt" ||
                           fs::exists(prefix / "pyvenv.cfg", ignored) ||
                           (!home.empty() && (is_inside(home, prefix) || prefix == home / ".local"));
    if (!is_shared) return mounts.push_back(prefix);
    for (const char* part : {"bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"})
        mounts.push_back(prefix / part);
}

Path prefix_of(const Path& executable) {
    const Path folder = executable.parent_path();
    return folder.filename() == "bin" ? folder.parent_path() : executable;
}

// pyenv and rustup put shims on the PATH, so the tool itself is asked: it prints its own path and its prefixes.
FoundTool follow_shim(const Path& shim, const Words& question) {
    FoundTool tool;
    const std::string answer = output_of(shim, question);
    for (const std::string_view line : split(trim(answer), '\n')) {
        const Path path = line;
        if (fs::is_directory(path)) {
            mount_prefix(fs::canonical(path), tool.mounts);
            if (tool.executable.empty()) tool.executable = fs::canonical(path) / "bin" / shim.filename();
        } else if (path.is_absolute() && fs::exists(path)) {
            tool.executable = fs::canonical(path.parent_path()) / path.filename();
        }
    }
    if (!fs::exists(tool.executable)) throw JudgeError(shim.string() + " did not say where it is installed");
    return tool;
}

FoundTool resolve(const Path& candidate, const Language& language) {
    const Path real = fs::canonical(candidate);
    // A virtual environment's python3 is a link to the system's, which finds the environment by the link's place.
    const bool is_linked = !is_system_path(candidate) && !language.locate.empty();
    const bool is_shim = !is_system_path(real) || real.filename() == "rustup" || is_linked;
    if (!is_shim) return {is_system_path(candidate) ? candidate : real, {}};
    FoundTool tool = language.locate.empty() ? FoundTool{real, {}} : follow_shim(candidate, language.locate);
    mount_prefix(prefix_of(fs::canonical(tool.executable)), tool.mounts);
    const auto shows_it = [&](const Path& mount) { return is_inside(tool.executable, mount); };
    if (std::ranges::none_of(tool.mounts, shows_it)) tool.executable = fs::canonical(tool.executable);
    return tool;
}

FoundTool find_tool(const std::string& name, const Language& language) {
    std::string trouble;
    for (const Path& candidate : candidates_for(name)) {
        try {
            return resolve(candidate, language);
        } catch (const JudgeError& error) {
            trouble = fmt::format(" ({})", error.what());  // a shim with no version behind it; a later one may work
        }
    }
    throw MissingToolchain(fmt::format("{} needs {}, which is not installed{}{}", language.title, name, trouble,
                                       language.package.empty() ? "" : "; install the package " + language.package));
}

// Asking takes as long as a run, so the answer is kept until one of its folders changes.
void find_libraries(const Language& language, Toolchain& toolchain) {
    const Path tool = toolchain.run.front();
    Hasher question;
    question.add("libraries").add(tool.native()).add(language.libraries).add(home_folder().native());
    for (const std::string& name : language.library_settings) {
        const char* const value = std::getenv(name.c_str());
        if (value != nullptr) question.add(name).add(value).add(fs::current_path().native());
    }
    const std::optional<CachedBuild> known = find_build(question.hex());
    std::string answer;
    try {
        answer = known ? known->log : output_of(tool, language.libraries);
    } catch (const JudgeError&) {
        return;  // the user's table may give the language to a tool that does not know the question
    }
    // Only the real folders are shown, and not the links on the way to them.
    const auto real = [](const Path& folder) {
        std::error_code ignored;
        return fs::weakly_canonical(folder, ignored).string();
    };
    std::vector<Path> sources{tool, prefix_of(tool) / "pyvenv.cfg"};
    for (const std::string_view line : split(trim(answer), '\n')) {
        if (line.starts_with('/')) {
            sources.emplace_back(line);
            if (std::ranges::count(toolchain.libraries, Path(real(line))) == 0)
                toolchain.libraries.emplace_back(real(line));
        } else if (const std::size_t sign = line.find('='); sign != std::string_view::npos) {
            Words folders;
            std::ranges::transform(split(line.substr(sign + 1), ':'), std::back_inserter(folders), real);
            toolchain.library_environment.push_back(std::string(line.substr(0, sign + 1)) + join(folders, ":"));
        }
    }
    if (!known) store_build(question.hex(), {}, answer, sources);
}

bool starts_with_a_tool(const Words& command) {
    return !command.empty() && !command.front().starts_with('{');
}

}  // namespace

bool is_system_path(const Path& path) {
    return is_inside(path, "/usr") || is_inside(path, "/bin") || is_inside(path, "/lib") || is_inside(path, "/lib64");
}

std::vector<Path> paths_matching(const std::string& pattern) {
    glob_t found{};
    ::glob(pattern.c_str(), GLOB_TILDE, nullptr, &found);
    std::vector<Path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    ::globfree(&found);
    return paths;
}

std::vector<Path> with_extra_mounts(std::vector<Path> mounts, const Language& language) {
    for (const std::string& pattern : language.mounts) {
        for (const Path& path : paths_matching(pattern)) {
            mounts.push_back(fs::weakly_canonical(path));
            // A tool looks for its settings under the link's name, as with /etc/fpc.cfg.
            if (path.parent_path() == "/etc" && fs::is_symlink(path)) mounts.push_back(path);
        }
    }
    std::ranges::sort(mounts);
    mounts.erase(std::unique(mounts.begin(), mounts.end()), mounts.end());
    return mounts;
}

void require_interpreter(std::string_view script) {
    if (!is_script(script)) return;
    const std::string line = replace_all(std::string(script.substr(2, script.find('\n') - 2)), "\t", " ");
    for (const std::string_view word : split(trim(line), ' ')) {
        if (word.empty() || word.starts_with('-') || contains(word, "=")) continue;  // for env
        const auto has_it = [&](std::string_view folder) { return ::access((Path(folder) / word).c_str(), X_OK) == 0; };
        if (std::ranges::none_of(split(sandbox_path, ':'), has_it)) {
            throw MissingToolchain(fmt::format("its #! line needs {}, which is not installed in {}", in_quotes(word),
                                               word.starts_with('/') ? "that place" : sandbox_path));
        }
        if (Path(word).filename() != "env") return;
    }
}

Words tools_named_by(const Language& language) {
    Words tools;
    if (starts_with_a_tool(language.compile)) tools.push_back(language.compile.front());
    if (starts_with_a_tool(language.run) && language.run.front() != "sh") tools.push_back(language.run.front());
    return tools;
}

Toolchain find_toolchain(const Language& language) {
    Toolchain toolchain{.compile = language.compile, .run = language.run, .environment = language.environment};
    FoundTool tool;
    std::string path(sandbox_path);
    const auto adopt = [&](std::string& word) {
        word = tool.executable;
        add_with_wrapped(tool.executable, toolchain.tools);
        toolchain.mounts.insert(toolchain.mounts.end(), tool.mounts.begin(), tool.mounts.end());
        if (!is_system_path(tool.executable)) path.insert(0, tool.executable.parent_path().string() + ':');
    };
    if (starts_with_a_tool(language.compile)) {
        tool = find_tool(language.compile.front(), language);
        adopt(toolchain.compile.front());
    }
    if (!language.compile_script.empty())
        toolchain.compile.insert(toolchain.compile.begin(), {"/bin/sh", "-c", language.compile_script, language.name});
    if (starts_with_a_tool(language.run)) {
        // The runtime that came with the compiler is the one that can load what it wrote.
        const Path sibling =
            tool.executable.empty() ? Path() : fs::canonical(tool.executable).replace_filename(language.run.front());
        if (language.compile.empty() || language.run.front() != language.compile.front()) {
            tool = fs::exists(sibling) ? FoundTool{sibling, tool.mounts} : find_tool(language.run.front(), language);
        }
        adopt(toolchain.run.front());
        if (!language.libraries.empty()) find_libraries(language, toolchain);
    }
    // Conda's wrapper scripts, such as its kotlinc, find the real tool by this.
    const auto is_condas = [](const Path& mount) { return ::access((mount / "conda-meta").c_str(), F_OK) == 0; };
    if (const auto conda = std::ranges::find_if(toolchain.mounts, is_condas);
        language.jvm && conda != toolchain.mounts.end())
        toolchain.environment.push_back("CONDA_PREFIX=" + conda->string());
    toolchain.mounts = with_extra_mounts(toolchain.mounts, language);
    toolchain.environment.push_back("PATH=" + path);
    return toolchain;
}

}  // namespace gavel
