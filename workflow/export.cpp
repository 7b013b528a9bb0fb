#include "workflow/export.h"

#include "checker/grade/build_submission.h"
#include "checker/grade/judge.h"
#include "checker/grade/scoreboard.h"
#include "testgen/inputs/validators.h"
#include "testgen/spec/spec.h"
#include "testgen/spec/validator_source.h"

namespace gavel {
namespace {

// Nothing if it cannot be built here. Throws JudgeError for a JE.
std::optional<bool> example_passes(Engine& engine, const Problem& problem, const Example& example) {
    const std::optional<Program> program = build_example(engine, problem.rules, example.source).program;
    if (!program) return std::nullopt;
    const Judge judge(engine, problem.rules);
    const Limits limits = limits_for(problem.rules, program->language);
    Scoreboard scoreboard(problem);
    for (std::size_t index = 0; index < problem.tests.size(); ++index) {
        if (!scoreboard.needed(index)) continue;
        const Test& test = problem.tests[index];
        const TestResult result = judge.judge(*program, limits, test);
        if (result.verdict == Verdict::JE) throw JudgeError(example.name + " on " + test.name + ": " + result.message);
        scoreboard.record(index, result);
    }
    const Outcome outcome = scoreboard.outcome();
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
    workspace.make_missing_tests();
    workspace.infer_time_limit();
    JudgingRules& rules = workspace.problem().rules;
    rules.limits.cpu = limits_for(rules, "").cpu;
    rules.time_scale = 1;
    const auto passes = [&](const Problem& exported, const Example& example) {
        return example_passes(workspace.engine(), exported, example);
    };
    return {workspace.shared_problem(),
            export_problem(workspace.problem(), Languages::load(events.warn), options.format,
                           spec_validator_for(workspace.problem()), passes, events.warn)};
}

}  // namespace gavel
