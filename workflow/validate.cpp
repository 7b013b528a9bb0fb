#include "workflow/validate.h"

#include <unistd.h>

#include <algorithm>

#include "checker/support/parallel.h"
#include "testgen/spec/spec.h"
#include "testgen/tools/spec_source.h"
#include "testgen/tools/validators.h"

namespace gavel {
namespace {

// A stored test is held to its own group's rules.
Test test_like(const Problem& problem, const std::string& path, const std::string& group) {
    const auto is_it = [&](const Test& test) {
        std::error_code ignored;
        if (group.empty()) return fs::equivalent(test.input, path, ignored);
        return contains('/' + test.name, '/' + group + '/') || problem.groups[test.group].name == group;
    };
    const auto found = std::ranges::find_if(problem.tests, is_it);
    if (found != problem.tests.end()) return *found;
    if (group.empty()) {
        const bool in_no_group = problem.tests.empty() || problem.settings.protocol == Protocol::testlib;
        return {.options = in_no_group ? problem.new_test_options : problem.tests.back().options};
    }
    if (problem.options_by_place.contains("secret/" + group)) return new_test(problem, "secret/" + group + "/input");
    const Words known = problem.spec && !is_script(*problem.spec)
                            ? spec::parse_spec(problem.spec->text, problem.spec->file).groups
                            : Words{};
    if (std::ranges::count(known, group) == 0)
        throw InputError("--group: there is no group " + in_quotes(group) + suggestion(group, known));
    return {.name = group + "/input", .options = problem.new_test_options};
}

}  // namespace

Validation validate(const ValidateOptions& options, const Events& events) {
    Workspace workspace(options.on, {.require_tests = false, .reads = Reads::programs}, events, [&](Problem& opened) {
        if (options.spec) opened.spec = options.spec;
    });
    const Problem& problem = workspace.problem();
    const InputValidators validators(workspace.engine(), problem);
    if (!validators.skipped().empty())
        throw JudgeError("an input validator cannot run: " + validators.skipped().front());
    if (validators.empty())
        throw InputError(problem.name + " has neither an input validator nor an input.spec; give --spec");
    Validation validation{std::vector<Validation::Input>(options.inputs.size())};
    parallel_for(workspace.jobs(), options.inputs.size(), [&](std::size_t at) {
        const std::string& path = options.inputs[at];
        const Test like = test_like(problem, path, options.group);
        const Blob input = path == "-" ? Blob::drain(STDIN_FILENO, "standard input") : Blob::open(path);
        validation.inputs[at] = {path, in_context(path, [&] { return validators.reject(input, &like); })};
    });
    return validation;
}

}  // namespace gavel
