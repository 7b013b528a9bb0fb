#include "workflow/export.h"

#include <algorithm>

#include "checker/grade/build_submission.h"
#include "checker/grade/judge.h"
#include "checker/grade/scoreboard.h"
#include "checker/problem/archive.h"
#include "testgen/spec/spec.h"
#include "testgen/spec/validator_source.h"
#include "testgen/tools/validators.h"

namespace gavel {
namespace {

// Only an export may be in the way. If it is not the very one that was written here, it will be kept.
void check_destination(const Path& zip, const std::string& problem) {
    std::error_code ignored;
    if (fs::equivalent(zip, problem, ignored))
        throw InputError(zip.string() + ": is the problem itself; name another file");
    if (fs::is_regular_file(zip, ignored) && fs::file_size(zip, ignored) > 0 && !is_undated_zip(zip)) {
        throw InputError(zip.string() + ": exists and is not an earlier export; remove it, or name another file");
    }
}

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
    check_destination(options.zip, options.on.problem.value_or(""));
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
            export_problem(workspace.problem(), Languages::load(events.warn), options.format, options.zip,
                           spec_validator_for(workspace.problem()), passes, events.warn)};
}

}  // namespace gavel
