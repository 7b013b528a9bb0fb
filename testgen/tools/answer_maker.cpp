#include "testgen/tools/answer_maker.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "checker/problem/patterns.h"
#include "testgen/tools/build_reference.h"

namespace gavel {

JudgingRules without_checkers(JudgingRules rules) {
    if (rules.passes == 1) rules.checkers.clear();
    return rules;
}

std::optional<Source> reference_solution(const Problem& problem) {
    const JudgingRules& rules = problem.rules;
    if (rules.passes > 1 || (rules.interactor && rules.interactor->protocol == Protocol::kattis)) return std::nullopt;
    if (!problem.settings.solution.empty()) {
        Source source = problem.submission_template;
        source.path = problem.root / problem.settings.solution;
        return source;
    }
    if (!problem.settings.reference.empty()) return std::nullopt;
    auto found = std::ranges::find(problem.examples, true, &Example::is_main);
    if (found == problem.examples.end()) found = std::ranges::find_if(problem.examples, &Example::is_solution);
    return found != problem.examples.end() ? std::optional(found->source) : std::nullopt;
}

void require_inputs_as_tests(const Problem& problem) {
    if (!problem.rules.asserts() || !problem.asserted_inputs.empty()) return;
    throw InputError(
        "the tests are asserts, so there are no inputs to make or draft; use --function with --spec and --ref");
}

void require_a_usual_test(const Problem& problem) {
    const auto judging = [](const TestOptions& of) {
        return std::tie(of.checker_arguments, of.submission_arguments, of.files, of.exit_status, of.expected_files);
    };
    const auto is_usual = [&](const Test& test) {
        const Test beside = new_test(problem, test.name + "-new");
        return judging(*test.options) == judging(*beside.options);
    };
    if (problem.tests.empty() || problem.options_by_place.empty() || std::ranges::any_of(problem.tests, is_usual))
        return;
    throw InputError(fmt::format(
        "each test of {0} has settings or files of its own, in {1}.yaml, {1}.files or {1}.expected and the like, which "
        "a new input would lack; give shared settings to the whole problem, or add a test that has none",
        problem.name, problem.tests.front().name));
}

bool nothing_knows_answers(const Problem& problem, bool has_reference) {
    return !has_reference && !problem.rules.has_own_judge();
}

AnswerMaker::AnswerMaker(Engine& engine, const Problem& problem, const std::optional<Source>& solution,
                         std::shared_ptr<const Boards> boards, const Limits& limits)
    : engine_(engine),
      judge_(engine, without_checkers(problem.rules)),
      converses_(problem.rules.converses()),
      is_function_(problem.rules.function.has_value()),
      knows_answers_(!nothing_knows_answers(problem, solution || boards)),
      boards_(std::move(boards)),
      limits_(limits) {
    if (solution || boards_) refuse_to_make_patterns(problem);
    if (solution) solution_ = build_reference(engine, problem.rules, *solution);
}

Blob AnswerMaker::run_solution(const Case& test) const {
    if (!converses_ && !is_function_) {
        const RunResult run = engine_.sandbox.run(judge_.request(*solution_, limits_, test));
        if (run.exited_with(test.options ? test.options->exit_status : 0)) return run.output;
        throw ReferenceFailed(fmt::format("the reference {} {}", solution_->name, describe_with_errors(run, limits_)),
                              run.ending != Ending::exited && run.ending != Ending::signalled);
    }
    Blob written;
    const TestResult result =
        judge_.judge(*solution_, limits_, {test.input, {}, test.options, !is_function_}, &written);
    if (result.verdict == Verdict::AC) return written;
    if (is_function_ && result.verdict == Verdict::JE) throw JudgeError(result.message);
    throw ReferenceFailed(
        fmt::format("the reference {} gets {}: {}", solution_->name, to_string(result.verdict), result.message),
        result.verdict == Verdict::TLE || result.verdict == Verdict::MLE);
}

Case AnswerMaker::solve(const Blob& input, const std::shared_ptr<const TestOptions>& options) const {
    Case test{input, {}, options, knows_answers_};
    if (solution_) {
        test.answer = run_solution(test);
    } else if (boards_ && !converses_) {
        try {
            test.answer = boards_->answer_of(boards_->parse(input));
        } catch (const InputError& error) {
            throw JudgeError(fmt::format("the input is invalid: {}", error.what()));
        }
    }
    return test;
}

}  // namespace gavel
