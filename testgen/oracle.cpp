#include "testgen/oracle.h"

#include <fmt/core.h>

#include <algorithm>

namespace gavel {

std::optional<Source> trusted_solution(const Problem& problem) {
    if (!problem.settings.solution.empty()) {
        Source source = problem.submission_template;
        source.path = problem.root / problem.settings.solution;
        return source;
    }
    if (!problem.settings.reference.empty()) return std::nullopt;
    if (problem.answer_maker) return problem.answer_maker;
    const auto accepted = std::ranges::find_if(problem.examples, &Example::is_solution);
    return accepted != problem.examples.end() ? std::optional(accepted->source) : std::nullopt;
}

Oracle::Oracle(Engine& engine, const Problem& problem, const Judge& judge, const std::optional<Source>& solution,
               std::shared_ptr<const Boards> boards, const Limits& limits)
    : engine_(engine), judge_(judge), boards_(std::move(boards)), limits_(limits) {
    if (problem.interactor || problem.passes > 1) return;  // one run on an input does not give such an answer
    if (solution) {
        solution_ = engine.build_tool(*solution, "reference");
    } else if (!boards_ && problem.checkers.empty()) {
        throw InputError(fmt::format(
            "nothing knows the answers of {}; name a trusted program as \"solution\" in gavel.yaml", problem.name));
    }
}

Case Oracle::solve(const Blob& input, const std::shared_ptr<const TestOptions>& options) const {
    Case test{input, {}, options};
    if (solution_) {
        const RunResult run = engine_.sandbox.run(judge_.request(*solution_, limits_, test));
        if (!run.succeeded()) {
            throw JudgeError(fmt::format("the reference {} {}", solution_->name, describe_with_errors(run, limits_)));
        }
        test.answer = run.output;
    } else if (boards_) {
        try {
            test.answer = boards_->case_of(boards_->parse(input)).answer;
        } catch (const InputError& error) {
            throw JudgeError(fmt::format("the input is invalid: {}", error.what()));
        }
    }
    return test;
}

}  // namespace gavel
