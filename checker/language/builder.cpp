#include "checker/language/builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "checker/language/build_cache.h"
#include "checker/language/csharp.h"
#include "checker/language/fitting.h"
#include "checker/language/installed.h"
#include "checker/language/java.h"
#include "checker/language/named_files.h"
#include "checker/language/recent_builds.h"
#include "checker/language/toolchain.h"
#include "checker/language/warm_python.h"
#include "checker/support/hash.h"
#include "checker/support/interrupt.h"

namespace gavel {
namespace {

constexpr std::string_view binary_name = "gavel-program";

// Its holder may be compiling for another job, so a wait for it must see a cancellation.
std::unique_lock<std::mutex> lock_unless_interrupted(std::mutex& mutex) {
    std::unique_lock lock(mutex, std::try_to_lock);
    while (!lock) {
        throw_if_interrupted();
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        static_cast<void>(lock.try_lock());
    }
    return lock;
}

// Computes its value once, for whichever thread asks first. A failure is tried again by the next to ask.
template <typename Value>
class Lazy {
public:
    template <typename Make>
    const Value& get(Make make) {
        const auto lock = lock_unless_interrupted(mutex_);
        if (!value_) value_.emplace(make());
        return *value_;
    }

private:
    std::mutex mutex_;
    std::optional<Value> value_;
};

// What the smallest program of a language showed about its toolchain.
struct Health {
    std::string trouble;  // empty if it compiles
    bool takes_optional_flags = true;
};

struct LanguageState {
    Lazy<Toolchain> toolchain;
    Lazy<Health> health;
    std::mutex precompiling;
    bool cannot_precompile = false;
};

using LanguageStates = std::map<std::string, LanguageState>;

struct Compiled {
    RunResult run;
    std::vector<Path> dependencies;
};

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Words expand(const Words& command, const std::string& entry, const Words& flags, const Words& sources) {
    Words expanded;
    for (const std::string& word : command) {
        if (word == "{flags}") {
            expanded = expanded + flags;
        } else if (word == "{sources}") {
            // With "./" before it, a name cannot be taken for a flag or a file of flags.
            for (const std::string& name : sources)
                expanded.push_back(name.find_first_of("-@") == 0 ? "./" + name : name);
        } else {
            expanded.push_back(replace_all(replace_all(word, "{binary}", binary_name), "{entry}", entry));
        }
    }
    return expanded;
}

Hasher& add_source(Hasher& hasher, const SourceFiles& source) {
    hasher.add("build 2")
        .add(source.language)
        .add(source.entry)
        .add(source.flags)
        .add(source.included)
        .add(source.files.size());
    for (const NamedFile& file : source.files) hasher.add(file.name).add(file.content).add(file.executable ? 1U : 0U);
    return hasher;
}

// A package that is installed or removed shows in one of these, even if no build has used its files yet.
std::string stamp_of_system(std::vector<Path> tools) {
    tools.insert(tools.end(), {"/etc/ld.so.cache", "/usr/include", "/usr/local/include", "/usr/local/lib"});
    return stamp_of(tools);
}

std::string imports_of(const SourceFiles& source, const Language& language) {
    std::string imports;
    for (const NamedFile& file : source.files) imports += imports_in(file.content, language);
    return imports;
}

// Most programs import nothing that is installed, and need not pay for a look at all that is.
std::string stamp_of_libraries(const std::vector<Path>& folders, const std::string& imports) {
    const auto is_used = [&](const Path& folder) { return has_module_of(folder, imports); };
    return std::ranges::any_of(folders, is_used) ? stamp_of_trees(folders) : "";
}

bool is_shown_by(const Toolchain& tools, const Path& path) {
    return is_system_path(path) ||
           std::ranges::any_of(tools.mounts, [&](const Path& mount) { return is_inside(path, mount); });
}

// The compiler and the linker list what they read, in make's syntax. This takes the lists out of the run's files.
Compiled with_dependencies(RunResult run, const Toolchain& tools) {
    if (!run.succeeded()) return {std::move(run)};
    const auto is_list = [](const std::string& name) { return name.starts_with(binary_name) && name.ends_with(".d"); };
    std::set<std::string> words;
    for (const char* const list : {".d", ".link.d"}) {
        const std::string text = find_in_bundle(run.files, std::string(binary_name) + list).value_or(Blob()).text();
        // GCC escapes the spaces in a name. The linker and Clang do not, but they give each name a line.
        const std::string unfolded = replace_all(text, "\\\n", "\n");
        const std::string lines = unfolded + replace_all(replace_all(unfolded, " ", "\n"), "\\\n", " ");
        for (const std::string_view line : split(lines, '\n')) {
            if (trim(line).starts_with('/') && ::access(std::string(trim(line)).c_str(), F_OK) == 0)
                words.emplace(trim(line));
        }
    }
    if (!words.empty()) run.files = keep_in_bundle(run.files, std::not_fn(is_list));
    Compiled compiled{std::move(run)};
    for (const std::string& word : words) {
        if (is_shown_by(tools, word)) compiled.dependencies.emplace_back(word);
    }
    return compiled;
}

std::string log_of(const RunResult& run, const Limits& limits) {
    const std::string output = run.output.head(kibibytes(17));
    std::string log =
        replace_all(std::string(first_bytes(output, kibibytes(16).count)) + run.errors, binary_name, "program");
    if (run.ending != Ending::exited || (log.empty() && !run.succeeded())) {
        log +=
            fmt::format("{}the compiler {}\n", log.empty() || log.ends_with('\n') ? "" : "\n", describe(run, limits));
    }
    return log;
}

SourceFiles empty_program_source(const Language& language) {
    const std::string name = "Main" + (language.extensions.empty() ? "" : language.extensions.front());
    SourceFiles source{
        .name = language.title, .language = language.name, .entry = name, .files = {{name, language.probe + '\n'}}};
    if (language.jvm) source.entry = find_main_class(source.files);
    return source;
}

}  // namespace

class Builder::State {
public:
    State(Sandbox& sandbox, const Languages& languages, Warn warn, std::shared_ptr<LanguageStates> shared)
        : sandbox_(sandbox), languages_(languages), warn_(std::move(warn)), states_(std::move(shared)) {}

    const std::shared_ptr<LanguageStates>& states() const { return states_; }

    const Toolchain& toolchain(const Language& language) {
        return states_->at(language.name).toolchain.get([&] { return find_toolchain(language); });
    }

    Build build(const SourceFiles& source, const Limits& limits) {
        for (const std::string& name : source.replaced) {
            warn_(fmt::format("{}: its {} is replaced by the problem's file of that name", source.name, name));
        }
        if (source.language == executable_language) return build_with_script(source, limits, source.entry, false);
        if (source.language == scripts_language) return build_with_script(source, limits, "run", true);
        const Language& language = languages_.named(source.language);
        const Toolchain& tools = toolchain(language);
        Hasher hasher;
        add_source(hasher, source).add(key_of_tools(language)).add(tools.run);
        const std::string key = hasher.add(language.optional_flags).hex();
        Program program{.name = source.name,
                        .language = language.name,
                        .view = {.toolchain = tools.mounts},
                        .command = expand(tools.run, source.entry, {}, {}),
                        .environment = tools.environment,
                        .out_of_memory_status = language.out_of_memory_status,
                        .out_of_memory_text = language.out_of_memory_text};
        if (!tools.libraries.empty()) show_libraries(tools, imports_of(source, language), program);
        // A fork cannot draw a hash seed of its own.
        if (!sandbox_.starts_cold() && std::ranges::count(tools.environment, "PYTHONHASHSEED=0") > 0)
            program.warm_start = warm_start_of_submission(source, program.command, sandbox_.preload());
        // Whoever doubts a warm result, or changes what is preloaded, must get a new run.
        if (program.warm_start) program.key += program.warm_start->key;
        if (const auto cached = find_build(key)) return finish(std::move(program), *cached);
        if (tools.compile.empty()) return finish(std::move(program), store_build(key, pack(source.files), ""));

        // The user's own flags may be at odds with the optional ones, as a sanitizer is with -static.
        const bool with_optional_flags = source.flags.empty() && !language.optional_flags.empty();
        Compiled compiled = compile(source, language, with_optional_flags, limits);
        const RunResult& run = compiled.run;
        // Its script cannot try twice, as Mono must be the first process.
        const bool is_mcs = !language.compile.empty() && language.compile.front() == "mcs";
        if (is_mcs && !run.succeeded() && run.ending == Ending::exited) {
            SourceFiles older = source;
            if (fit_to_mcs(older.files)) compiled = compile(older, language, with_optional_flags, limits);
        }
        if (!run.succeeded()) {
            // The source is blamed only if the toolchain can compile at all.
            const Health& state = health(language);
            if (!state.trouble.empty()) throw MissingToolchain(state.trouble);
            if (with_optional_flags && !state.takes_optional_flags) compiled = compile(source, language, false, limits);
        }
        const std::string log = log_of(run, limits);
        if (!run.succeeded()) return {std::nullopt, std::string(is_mcs ? note_on_mcs : "") + source.hidden + log};
        const bool needs_binary = contains(join(tools.run, " "), "{binary}");
        if (needs_binary && !is_in_bundle(run.files, binary_name)) {
            return {std::nullopt, log + "the compiler made no program\n"};
        }
        return finish(std::move(program), store_build(key, run.files, log, compiled.dependencies));
    }

private:
    // Until now its key is only that of the modules that it may load.
    static Build finish(Program program, const CachedBuild& cached) {
        Hasher hasher;
        hasher.add(cached.folder.filename().native()).add(cached.stamp).add(program.key);
        program.key =
            hasher.add(std::to_string(program.out_of_memory_status.value_or(-1))).add(program.out_of_memory_text).hex();
        program.view.program = cached.folder;
        program.lease = cached.lease;
        FileSizes sizes;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(cached.folder)) {
            if (entry.is_regular_file() && !entry.path().filename().native().starts_with(".gavel-"))
                sizes.emplace_back(entry.path(), entry.file_size());
        }
        program.built_files = std::make_shared<const FileSizes>(std::move(sizes));
        return {std::move(program), cached.log};
    }

    // With no isolation a compiler can read the answers, so what it builds then is kept apart.
    std::string key_of_tools(const Language& language) {
        const Toolchain& tools = toolchain(language);
        Hasher hasher;
        hasher.add(stamp_of_system(tools.tools)).add(tools.compile).add(tools.environment).add(language.flags);
        hasher.add(stamp_of_trees(with_extra_mounts({}, language)));
        return hasher.add(sandbox_.isolation() == Isolation::none ? "unconfined" : "").hex();
    }

    // A folder that holds a secret is not shown at all, as it holds the rest of the user's work too.
    void show_libraries(const Toolchain& tools, const std::string& imports, Program& program) const {
        std::vector<Path> shown;
        for (const Path& folder : tools.libraries) {
            if (::access(folder.c_str(), F_OK) != 0) continue;
            if (is_shown_by(tools, folder)) {
                shown.push_back(folder);
            } else if (folder != "/tmp" && !sandbox_.hides_part_of(folder)) {
                shown.push_back(folder);
                program.view.toolchain.push_back(folder);
            } else if (has_module_of(folder, imports)) {
                warn_(
                    fmt::format("the modules in {} are hidden from programs, because that folder also holds tests, "
                                "submissions or your own files; move them to a folder of their own",
                                folder.string()));
            }
        }
        if (program.view.toolchain != tools.mounts)
            program.environment = program.environment + tools.library_environment;
        std::ranges::sort(program.view.toolchain);
        program.key = stamp_of_libraries(shown, imports);
    }

    // For programs that bring their own means: an executable, or a folder with `build` and `run`.
    Build build_with_script(const SourceFiles& source, const Limits& limits, const std::string& entry, bool scripts) {
        for (const NamedFile& file : source.files) {
            if (file.name == entry || (scripts && file.name == "build")) require_interpreter(file.content);
        }
        Hasher hasher;
        const std::string key = add_source(hasher, source)
                                    .add(stamp_of_system({"/usr/bin", "/usr/local/bin"}))
                                    .add(scripts ? stamp_of_trees({"/usr/local/include"}) : "")
                                    .hex();
        Program program{.name = source.name, .language = source.language, .command = {"{program}/" + entry}};
        // Nothing tells what a script uses, so these are the places where users install things by hand.
        std::vector<Path> modules = paths_matching("/usr/local/lib/python3*/*-packages");
        modules.emplace_back("/usr/lib/python3/dist-packages");
        program.key = stamp_of_libraries(modules, imports_of(source, languages_.named("python3")));
        // A script may call any of the system's toolchains, and Java's cannot start without its settings.
        for (const Language& language : languages_.all()) {
            if (scripts) program.view.toolchain = with_extra_mounts(program.view.toolchain, language);
        }
        if (const auto cached = find_build(key)) return finish(std::move(program), *cached);
        if (!scripts) return finish(std::move(program), store_build(key, pack(source.files), ""));

        // A script with no #! line is run by the shell, as it would be from one.
        std::vector<NamedFile> files = source.files;
        for (NamedFile& file : files) {
            if ((file.name != "build" && file.name != "run") || file.executable) continue;
            file = {file.name, "#!/bin/sh\n" + file.content, true};
        }
        Blob built = pack(files);
        std::string log;
        if (is_in_bundle(built, "build")) {
            const RunResult run = sandbox_.run({.view = {.toolchain = program.view.toolchain, .compiler = true},
                                                .argv = {"./build"},
                                                .limits = limits,
                                                .files = built,
                                                .keep_files = true});
            log = log_of(run, limits);
            if (!run.succeeded()) return {std::nullopt, log};
            if (!is_in_bundle(run.files, "run"))
                return {std::nullopt, log + "the build script made no file named run\n"};
            built = run.files;
        }
        return finish(std::move(program), store_build(key, built, log));
    }

    Compiled run_compiler(const Language& language, Words argv, const std::vector<NamedFile>& files,
                          const Limits& limits, const Path& header_folder = {}) {
        const Toolchain& tools = toolchain(language);
        // GCC and Clang then add each source's headers to one list. With -MD, the last source would overwrite it.
        const std::string list = fmt::format("{}.d", binary_name);
        const Words listing{"SUNPRO_DEPENDENCIES=" + list, "CC_PRINT_HEADERS=1", "CC_PRINT_HEADERS_FILE=" + list};
        Words environment = tools.environment;
        for (std::string& setting : environment) setting = fitted_to(setting, limits.memory);
        auto warm_start = language.name == "python3" ? warm_start_of_syntax_check(argv) : nullptr;
        return with_dependencies(sandbox_.run({.view = {header_folder, tools.mounts, true},
                                               .argv = std::move(argv),
                                               .environment = environment + listing,
                                               .limits = limits,
                                               .files = pack(files),
                                               .keep_files = true,
                                               .warm_start = std::move(warm_start)}),
                                 tools);
    }

    Compiled compile(const SourceFiles& source, const Language& language, bool with_optional_flags,
                     const Limits& limits) {
        Words flags = language.flags + (with_optional_flags ? language.optional_flags : Words{}) + source.flags;
        const auto includes_it = [&](const NamedFile& file) {
            return contains(file.content, language.precompiled_header);
        };
        const bool wants_header =
            !language.precompiled_header.empty() && std::ranges::any_of(source.files, includes_it);
        const CachedBuild header = wants_header ? precompiled_header(language) : CachedBuild();
        if (header.lease) flags.emplace_back("-I{program}");
        Words names = source_names(source, language, languages_);
        if (!source.opening.empty()) std::erase(names, source.entry);  // ours needs no check of its syntax
        const Words argv = expand(toolchain(language).compile, source.entry, flags, names);
        Compiled compiled = run_compiler(language, argv, source.files, limits, header.folder);
        std::ranges::copy(header.dependencies, std::back_inserter(compiled.dependencies));
        return compiled;
    }

    // Empty if it cannot be built. The compiler falls back to the plain header wherever this one would not mean the
    // same.
    CachedBuild precompiled_header(const Language& language) {
        LanguageState& state = states_->at(language.name);
        const auto lock = lock_unless_interrupted(state.precompiling);
        if (state.cannot_precompile) return {};
        const std::string& name = language.precompiled_header;
        const std::string key = Hasher().add("header 3").add(key_of_tools(language)).add(name).hex();
        if (auto cached = find_build(key)) return *cached;
        const Words argv = Words{toolchain(language).compile.front()} + language.flags +
                           Words{"-x", "c++-header", "all.h", "-o", name + ".gch"};
        // A second #include finds the folder again, and needs a plain file there. With #line, the compiler's
        // messages name the header that the source asked for, and not these two files.
        const std::vector<NamedFile> files{{"all.h", fmt::format("#line 1 \"<{0}>\"\n#include <{0}>\n", name)},
                                           {name, fmt::format("#line 1 \"<{0}>\"\n#include_next <{0}>\n", name)}};
        const Compiled compiled = run_compiler(language, argv, files, default_compile_limits);
        state.cannot_precompile = !compiled.run.succeeded();
        return state.cannot_precompile ? CachedBuild()
                                       : store_build(key, compiled.run.files, "", compiled.dependencies);
    }

    const Health& health(const Language& language) {
        return states_->at(language.name).health.get([&]() -> Health {
            if (language.probe.empty()) return {};
            const SourceFiles source = empty_program_source(language);
            RunResult run = compile(source, language, true, default_compile_limits).run;
            if (run.succeeded()) return {};
            if (!language.optional_flags.empty()) run = compile(source, language, false, default_compile_limits).run;
            if (run.succeeded()) return {.takes_optional_flags = false};
            return {fmt::format("the {} toolchain cannot build even an empty program{}: {}", language.title,
                                language.package.empty() ? "" : " (install the package " + language.package + ")",
                                trim(log_of(run, default_compile_limits)).substr(0, 1000))};
        });
    }

    Sandbox& sandbox_;
    const Languages& languages_;
    Warn warn_;
    std::shared_ptr<LanguageStates> states_;
};

Builder::Builder(Sandbox& sandbox, const Languages& languages, Warn warn)
    : state_(std::make_unique<State>(sandbox, languages, std::move(warn), std::make_shared<LanguageStates>())) {
    for (const Language& language : languages.all()) state_->states()->try_emplace(language.name);
}

Builder::Builder(const Builder& other, Sandbox& sandbox, const Languages& languages, Warn warn)
    : state_(std::make_unique<State>(sandbox, languages, std::move(warn), other.state_->states())) {}

Builder::~Builder() = default;

Build Builder::build(const SourceFiles& source, const Limits& limits) {
    const auto make = [&] { return state_->build(source, limits); };
    const auto key = [&] {
        Hasher hasher;
        add_source(hasher, source).add(source.name).add(limits.memory.count);
        return hasher.add(static_cast<std::uint64_t>(limits.cpu.count())).hex();
    };
    Build built = recent_ ? recent_->get(key(), make) : make();
    if (built.program && source.works_among_own_files) {
        built.program->files = files_of_build(built.program->view.program);
        built.program->key += " among its files";
    }
    return built;
}

Path Builder::tool_of(const Language& language) {
    const Toolchain& tools = state_->toolchain(language);
    return tools.tools.empty() ? Path(tools.compile.empty() ? tools.run.front() : tools.compile.front())
                               : tools.tools.front();
}

Program Builder::build_empty_program(const Language& language) {
    Build probe = build(empty_program_source(language));
    if (!probe.program) throw MissingToolchain(language.title + " cannot build an empty program: " + probe.log);
    return *probe.program;
}

}  // namespace gavel
