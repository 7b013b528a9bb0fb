#include "checker/grade/test_files.h"

#include <algorithm>
#include <set>
#include <string>

#include "checker/grade/effects.h"
#include "checker/language/build_cache.h"

namespace gavel {
namespace {

Words names_in_bundle(const Blob& bundle) {
    Words names;
    keep_in_bundle(bundle, [&](const std::string& name) {
        names.push_back(name);
        return false;
    });
    return names;
}

bool is_loadable(const Path& name) {
    static const std::set<Path> extensions{".py",    ".pypy", ".pyc", ".so",  ".js",  ".mjs", ".cjs", ".node",
                                           ".class", ".jar",  ".rb",  ".php", ".lua", ".r",   ".R"};
    return extensions.contains(name.extension());
}

// a.py, a.so and a/__init__.py all answer to "import a".
std::string module_of_file(const std::string& name) {
    return name.substr(0, name.find_first_of("./"));
}

// Whether an interpreter might load one of `given` in the place of the program's own code.
bool would_displace(const Words& given, const Program& program, const Words& own, const JudgingRules& rules) {
    // A package, whose tests are taken byte for byte, may include a module and replace it for one test.
    const bool keeps_modules = rules.clean_test_files || rules.function;
    std::set<std::string> modules{"__future__", "__pycache__"};
    for (const std::string& name : own) {
        const auto starts_it = [&](const std::string& word) {
            return word.ends_with("{program}/" + name) || word + ".class" == replace_all(name, "/", ".");
        };
        if (std::ranges::any_of(program.command, starts_it)) {
            if (std::ranges::count(given, name) > 0) return true;
        } else if (!keeps_modules || !is_loadable(name)) {
            continue;
        }
        modules.insert(module_of_file(name));
    }
    const bool has_jar = std::ranges::count(own, "program.jar") > 0;
    return std::ranges::any_of(given, [&](const std::string& name) {
        if (name == "package.json" || (has_jar && name.ends_with(".class"))) return true;
        return is_loadable(name) && modules.contains(module_of_file(name));
    });
}

}  // namespace

void add_test_files(RunRequest& request, const Program& program, const TestOptions& options,
                    const JudgingRules& rules) {
    // An interpreter finds a test's modules only if it runs a copy of the program that lies beside them.
    bool runs_copy = !program.command.front().starts_with("{program}");
    const Blob build = runs_copy ? files_of_build(program.view.program) : Blob();
    runs_copy = runs_copy &&
                !would_displace(names_in_bundle(pack_folder(options.files)), program, names_in_bundle(build), rules);
    const Blob own = without_expected_files(runs_copy ? build : program.files, options.expected_files);
    request.files = pack_folder(options.files, own);
    if (rules.clean_test_files && !rules.raw_input) add_cleaned_files(request.files, options.files);
    for (std::size_t at = 0; runs_copy && at < program.command.size(); ++at)
        request.argv[at] = replace_all(request.argv[at], "{program}", "{work}");
}

}  // namespace gavel
