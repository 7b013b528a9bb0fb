#include "testgen/gate/scores.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/grade/grader.h"
#include "checker/problem/load.h"
#include "checker/support/parallel.h"

namespace gavel {
namespace {

Problem loaded_with(const Problem& problem, const TestChanges& changes) {
    LoadOptions options{.require_tests = false, .reads = Reads::judging, .removed_tests = changes.removed};
    for (const auto& test : changes.written) options.added_tests.insert(test.first);
    return load_problem(
        problem.root, [](const std::string&) {}, options);
}

Outcome outcome_of(Engine& engine, const Problem& problem, const std::vector<std::optional<TestResult>>& results) {
    Scoreboard board(problem);
    for (std::size_t at = 0; at < problem.tests.size(); ++at) {
        const Test& test = problem.tests[at];
        TestResult full{.verdict = Verdict::AC};
        if (problem.groups[test.group].checker_score == CheckerScore::required) full.score = test.worth;
        board.record(at, at < results.size() ? results[at].value_or(full) : full);
    }
    return board.outcome(build_grader(engine, problem));
}

// A solution has to run only where the checker may give it any score.
std::vector<std::optional<TestResult>> checker_scores(const Problem& problem, const AcceptedSolutions& solutions,
                                                      const TestChanges& changes, unsigned jobs) {
    std::vector<std::optional<TestResult>> results(problem.rules.has_own_judge() ? problem.tests.size() : 0);
    parallel_for(jobs, results.size(), [&](std::size_t at) {
        const Test& test = problem.tests[at];
        const CheckerScore rule = problem.groups[test.group].checker_score;
        if (rule != CheckerScore::free && rule != CheckerScore::required) return;
        const auto written = changes.written.find(test.input);
        Case each = written != changes.written.end() ? written->second() : open_case(problem.rules, test);
        each.options = test.options;
        results[at] = solutions.main_result(each);
    });
    return results;
}

[[noreturn]] void refuse_scores(const std::string& cause) {
    throw InputError("the scores would not add up with the new tests, so none is added: " + cause);
}

void require_same_full_score(const std::string& name, std::optional<double> before, std::optional<double> after) {
    if (before.value_or(0) == 0 || before == after) return;
    refuse_scores(
        fmt::format("{} would be worth {:g} and not {:g}, as each test has points of its own; give its "
                    "group a score as a whole, with \"grader_flags: min\" or \"max_score\"",
                    name, after.value_or(0), before.value_or(0)));
}

}  // namespace

void check_scores(Engine& engine, const Problem& problem, const AcceptedSolutions& solutions,
                  const TestChanges& changes, bool same_full_scores, unsigned jobs) {
    if (!problem.rules.scored) return;
    const Problem changed = loaded_with(problem, changes);
    const Outcome after = outcome_of(engine, changed, checker_scores(changed, solutions, changes, jobs));
    if (after.verdict == Verdict::JE)
        refuse_scores(after.message.empty() ? "the checker fails on an accepted solution" : after.message);
    if (!same_full_scores) return;
    const Outcome before = outcome_of(engine, loaded_with(problem, {}), {});
    for (const GroupResult& group : after.groups) {
        const auto old = std::ranges::find(before.groups, group.name, &GroupResult::name);
        if (old != before.groups.end()) require_same_full_score(group.name, old->max_score, group.max_score);
    }
    require_same_full_score("the problem", before.max_score, after.max_score);
}

}  // namespace gavel
