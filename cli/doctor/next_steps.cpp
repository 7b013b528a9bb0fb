#include "cli/doctor/next_steps.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "checker/language/toolchain.h"
#include "checker/support/installation.h"

namespace gavel::cli {
namespace {

using Statuses = std::vector<const LanguageStatus*>;

// Whether the system is one of these, or says that it is like one.
bool is_of_family(const std::string& os_release, const Words& families) {
    for (const std::string_view line : split(os_release, '\n')) {
        if (!line.starts_with("ID=") && !line.starts_with("ID_LIKE=")) continue;
        for (const std::string& value : split_words(line.substr(line.find('=') + 1))) {
            const Words names = split_words(value);
            if (std::ranges::find_first_of(names, families) != names.end()) return true;
        }
    }
    return false;
}

void add_once(Words& words, const std::string& word) {
    if (std::ranges::count(words, shell_quote(word)) == 0) words.push_back(shell_quote(word));
}

// The table has Debian's names of packages. The RPM systems can find a package by a file that it holds.
std::string how_to_install(const Statuses& missing, const std::string& os_release, bool is_root) {
    Words packages;
    Words tools;
    Words files;
    for (const LanguageStatus* status : missing) {
        for (const std::string_view name : split(status->language->package, ' ')) add_once(packages, std::string(name));
        for (const std::string& tool : tools_named_by(*status->language)) {
            add_once(tools, tool);
            add_once(files, Path("/usr/bin") / tool);
        }
    }
    const char* const sudo = is_root ? "" : "sudo ";
    if (is_of_family(os_release, {"debian", "ubuntu"})) {
        return fmt::format(":\n  {}apt install {}", sudo, join(packages, " "));
    }
    if (is_of_family(os_release, {"fedora", "rhel"})) {
        return fmt::format(":\n  {}dnf install {}", sudo, join(files, " "));
    }
    if (is_of_family(os_release, {"suse"})) return fmt::format(":\n  {}zypper install {}", sudo, join(files, " "));
    return fmt::format(", install the packages that hold {}.", join(tools, ", "));
}

// The bundled problems and most packages have programs of their own in these.
bool is_used_by_problems(const LanguageStatus* status) {
    const std::string& name = status->language->name;
    return name == "c" || name == "cpp" || name == "python3";
}

bool is_on_path(const Path& program) {
    const char* const path = std::getenv("PATH");
    for (const std::string_view folder : split(path != nullptr ? path : "", ':')) {
        std::error_code missing;
        if (const Path found = Path(folder) / "gavel"; fs::exists(found, missing)) {
            return fs::equivalent(found, program, missing);
        }
    }
    return false;
}

}  // namespace

Words steps_to_languages(const Diagnosis& diagnosis, const std::string& os_release, bool is_root) {
    Statuses first;
    Statuses others;
    for (const LanguageStatus& status : diagnosis.languages) {
        if (!status.tool.empty() || status.language->package.empty()) continue;
        (is_used_by_problems(&status) ? first : others).push_back(&status);
    }
    Words steps;
    if (!first.empty()) {
        steps.push_back("Most problems need C, C++ and Python. To get what is missing" +
                        how_to_install(first, os_release, is_root));
    }
    if (!others.empty()) {
        steps.push_back("The other languages are needed only to grade programs in them. For those that you want" +
                        how_to_install(others, os_release, is_root));
    }
    if (!steps.empty() && !is_root) {
        steps.emplace_back(
            "With no sudo, put a copy of each tool on your PATH, such as conda-forge's or a cluster module's.");
    }
    return steps;
}

Words steps_for_the_shell(const Diagnosis& diagnosis) {
    Words steps;
    if (diagnosis.stack_ceiling) {
        steps.push_back(
            fmt::format("This shell caps the stack at {}, so deep recursion crashes before the memory limit. Start "
                        "Gavel from a shell where \"ulimit -Hs\" prints unlimited.",
                        format_size(*diagnosis.stack_ceiling)));
    }
    if (is_noisy(diagnosis)) {
        steps.emplace_back(
            "Timing is noisy, so a solution near the limit can fall on either side. Close busy programs, stay on mains "
            "power, and grade with -j1 or a --time-scale above 1.");
    }
    if (const Path program = fs::read_symlink("/proc/self/exe"); !is_on_path(program)) {
        steps.push_back(
            fmt::format("To call this copy as gavel, run this and add it to ~/.profile:\n  export PATH={}:\"$PATH\"",
                        shell_quote(program.parent_path().native())));
    }
    return steps;
}

Words first_command(const Diagnosis& diagnosis) {
    const auto is_working_cpp = [](const LanguageStatus& status) {
        return status.language->name == "cpp" && status.trouble.empty();
    };
    if (std::ranges::none_of(diagnosis.languages, is_working_cpp)) return {};
    const Path solution = data_folder() / "problems/puzzle/submissions/accepted/fast.cpp";
    return {"Gavel is ready. To see it grade a solution of a bundled problem:\n  gavel grade puzzle " +
            shell_quote(solution.native())};
}

bool is_noisy(const Diagnosis& diagnosis) {
    return diagnosis.timing_noise > 0.15;
}

}  // namespace gavel::cli
