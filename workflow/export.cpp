#include "workflow/export.h"

#include <functional>

#include "checker/grade/build_submission.h"
#include "checker/grade/runner.h"
#include "testgen/spec/spec.h"
#include "testgen/spec/validator_source.h"
#include "testgen/tools/validators.h"

namespace gavel {
namespace {

// Nothing if it cannot be built here. Throws JudgeError for a JE.
std::optional<bool> example_passes(Workspace& workspace, const Problem& problem, const Example& example) {
    const std::optional<Program> program = build_example(workspace.engine(), problem.rules, example.source).program;
    if (!program) return std::nullopt;
    const Runner runner(workspace.engine(), problem, &workspace.store(), workspace.jobs());
    const Outcome outcome = runner.outcome_of(*program, trust_expected_of(example));
    if (outcome.verdict == Verdict::JE) throw JudgeError(example.name + ": " + outcome.message);
    return outcome.passed;
}

std::optional<SpecValidator> spec_validator_for(const Problem& problem) {
    if (!problem.spec) return std::nullopt;
    SpecValidator validator{spec::validator_source(problem.spec->text, problem.spec->file), {}};
    const Words known = spec::parse_spec(problem.spec->text, problem.spec->file).groups;
    for (const Test& test : problem.tests) {
        validator.groups_by_input[test.input] = spec_groups_of(test, problem.groups[test.group].name, known);
    }
    return validator;
}

}  // namespace

ExportResult export_package(const ExportOptions& options, const Events& events) {
    Workspace workspace(options.on, {}, events);
    if (workspace.problem().rules.function) {
        throw InputError(workspace.problem().name +
                         " judges a function, which a Kattis package cannot say: other judges would run each "
                         "submission as a whole program. Hand on the folder itself, for Gavel to judge");
    }
    const auto problem = std::make_shared<Problem>(*workspace.with_time_limit());
    problem->rules.limits.cpu = limits_for(problem->rules, "").cpu;
    problem->rules.time_scale = 1;
    const auto passes = std::bind_front(example_passes, std::ref(workspace));
    return {problem, export_problem(*problem, Languages::load(events.warn), options.format,
                                    spec_validator_for(*problem), passes, events.warn)};
}

}  // namespace gavel
