#include "workflow/verify/choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace gavel {
namespace {

bool names_example(const std::string& name, const Example& example) {
    std::error_code ignored;
    const Path& path = example.source.path;
    if (fs::equivalent(name, path, ignored) || fs::equivalent(name, path.parent_path(), ignored)) return true;
    const bool is_elsewhere = fs::is_regular_file(name, ignored);
    return !is_elsewhere && (name == example.name || name == path.filename() ||
                             Path(name) / "" == Path(example.name).parent_path() / "");
}

Example visitor(const Workspace& workspace, const std::string& name) {
    std::error_code ignored;
    if (name.empty() || !fs::exists(name, ignored)) {
        Words known;
        for (const Example& example : workspace.problem().examples)
            known.insert(known.end(), {example.name, example.source.path.filename()});
        throw InputError(fmt::format("{}: no such file or example submission{}", name, suggestion(name, known)));
    }
    return {name, workspace.submission({}, name), {{.permitted = {Verdict::AC}, .lower_bound = true}}};
}

}  // namespace

std::vector<std::size_t> choose_tests(const Problem& problem, const Words& patterns) {
    std::set<std::string> names;
    for (const Test& test : tests_matching(problem.tests, patterns)) names.insert(test.name);
    std::vector<std::size_t> chosen;
    for (std::size_t index = 0; index < problem.tests.size(); ++index) {
        if (names.contains(problem.tests[index].name)) chosen.push_back(index);
    }
    return chosen;
}

std::vector<Example> choose_examples(const Workspace& workspace, const Words& names) {
    const std::vector<Example>& examples = workspace.problem().examples;
    if (names.empty()) return examples;
    std::vector<Example> chosen;
    const auto add = [&](const Example& example) {
        if (std::ranges::count(chosen, example.name, &Example::name) == 0) chosen.push_back(example);
    };
    for (const std::string& name : names) {
        bool found = false;
        for (const Example& example : examples) {
            if (!names_example(name, example)) continue;
            found = true;
            add(example);
        }
        if (!found) add(visitor(workspace, name));
    }
    return chosen;
}

}  // namespace gavel
