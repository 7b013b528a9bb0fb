#include "testgen/strength/proof.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/grade/key.h"
#include "testgen/stress/shrink.h"

namespace gavel::strength {
namespace {

bool is_failure(const CaseResult& run) {
    return run.result.verdict != Verdict::AC && run.result.verdict != Verdict::JE;
}

}  // namespace

// A failure must come three times. For a time-out, a wide margin stands in for the repeats.
CaseResult Prover::run_to_be_sure(const Program& program, Limits limits, CaseResult run) const {
    limits.cpu = scaled(limits.cpu, std::max(subject_.runner.problem().time_rule.overrun, 1.5));
    for (int left = 3; left > 0; --left) {
        run.result = judge_.judge(program, limits, run.test, run.output);
        if (!is_failure(run) || run.result.verdict == Verdict::TLE) break;
    }
    return run;
}

bool Prover::closes(Suspect& suspect, const Case& test, const Place& place) const {
    return tests_.would_cost(suspect, place) &&
           is_failure(run_to_be_sure(*suspect.program(), suspect.limits, {.test = test}));
}

// A time-out is left as it is: a smaller input would only be a worse test.
std::optional<CaseResult> Prover::shrunk(const Program& program, const Limits& limits, const Trial& trial,
                                         const CaseResult& failure) const {
    if (!is_failure(failure) || failure.result.verdict == Verdict::TLE || trial.shrink_time <= Duration::zero())
        return std::nullopt;
    Shrinking shrinking{failure};
    shrink(StressTest(subject_.runner.engine(), subject_.runner.problem().rules, *trial.source, program),
           {trial.shrink_time}, shrinking);
    const Case& smaller = shrinking.smallest.test;
    if (smaller.input.fd() == failure.test.input.fd() || !smaller.answered || !subject_.is_valid(smaller.input))
        return std::nullopt;
    const CaseResult again = run_to_be_sure(program, limits, shrinking.smallest);
    return is_failure(again) ? std::optional(again) : std::nullopt;
}

bool Prover::may_hang(const Solution& solution, const Case& test) const {
    Limits limits = solution.limits;
    limits.cpu = std::max<Duration>(limits.cpu / 20, std::chrono::milliseconds(100));
    Blob output;
    return solution.hangs && judge_.judge(solution.program, limits, test, output).verdict == Verdict::TLE;
}

// A JE counts too, as that is how a checker says that the reference's answer is not the best.
std::optional<Baseline> Prover::examine(Solution& solution, const Trial& trial) {
    if (may_hang(solution, trial.test)) return std::nullopt;
    const CaseResult run = run_to_be_sure(solution.program, solution.limits, {trial.number, trial.test});
    const Verdict verdict = run.result.verdict;
    if (verdict == Verdict::AC && run.result.cpu <= solution.limits.cpu) return Baseline{run.result.cpu};
    if (!subject_.is_valid(trial.test.input)) return std::nullopt;
    const bool broke_a_limit = verdict != Verdict::WA && verdict != Verdict::RTE && verdict != Verdict::JE;
    if (verdict == Verdict::AC || (broke_a_limit && solution.role == Solution::Role::reference)) {
        subject_.note_unchecked(fmt::format("the inputs on which {} goes past a limit", solution.name));
        return std::nullopt;
    }
    if (verdict == Verdict::TLE) solution.hangs = true;
    if (!subject_.note_failure({solution.name, run})) return std::nullopt;
    if (auto smaller = shrunk(solution.program, solution.limits, trial, run))
        subject_.note_failure({solution.name, std::move(*smaller)});
    return std::nullopt;
}

bool Prover::solutions_pass(const Case& test) {
    const std::string key = encode(hashes_of(test));
    std::unique_lock lock(mutex_);
    if (passed_.contains(key)) return passed_[key];
    lock.unlock();
    const bool all_pass = std::ranges::all_of(
        subject_.solutions, [&](Solution& solution) { return solution.fails_a_test || examine(solution, {test}); });
    lock.lock();
    return passed_[key] = all_pass;
}

bool Prover::can_be_a_test_for(const Suspect& suspect, const Case& test) {
    const Place* const home = subject_.places.home_of(test.input);
    return home != nullptr && tests_.would_cost(suspect, *home) && solutions_pass(test);
}

bool Prover::prove(Suspect& suspect, const Trial& trial) {
    std::unique_lock proving(suspect.proving);
    if (suspect.status == Status::survived && suspect.program() == nullptr) suspect.status = Status::not_built;
    if (suspect.status != Status::survived || !can_be_a_test_for(suspect, trial.test)) return false;
    const CaseResult failure = run_to_be_sure(*suspect.program(), suspect.limits, {trial.number, trial.test});
    if (!is_failure(failure)) return false;
    if (suspect.solution != nullptr) tests_.try_on(suspect);  // so far it has only been screened
    if (suspect.status != Status::survived) return false;

    // Recorded first, so that Ctrl-C during the shrinking keeps it.
    suspect.gap = {suspect.name, failure, {}, suspect.change(), !suspect.failed_tests.empty()};
    suspect.status = Status::gap;
    proving.unlock();
    std::optional<CaseResult> smaller = shrunk(*suspect.program(), suspect.limits, trial, failure);
    if (smaller && can_be_a_test_for(suspect, smaller->test)) suspect.gap.failure = std::move(*smaller);
    return true;
}

}  // namespace gavel::strength
