#include "testgen/strength/proof.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "checker/grade/key.h"
#include "testgen/stress/guide.h"
#include "testgen/stress/shrink.h"

namespace gavel::strength {
namespace {

constexpr std::size_t most_too_large = 8;  // each holds a descriptor

bool is_failure(const CaseResult& run) {
    return run.result.verdict != Verdict::AC && run.result.verdict != Verdict::JE;
}

}  // namespace

Limits Prover::with_margin(Limits limits) const {
    limits.cpu = scaled(limits.cpu, std::max(subject_.runner.problem().time_rule.overrun, 1.5));
    return limits;
}

// A failure must come three times. For a time-out, a wide margin stands in for the repeats.
CaseResult Prover::run_to_be_sure(const Program& program, Limits limits, CaseResult run) const {
    limits = with_margin(limits);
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
    if (is_same_input(smaller.input, failure.test.input) || !smaller.answered || !subject_.is_valid(smaller.input))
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

std::optional<Baseline> Prover::examine(Solution& solution, const Trial& trial) {
    return may_hang(solution, trial.test) ? std::nullopt : examine_in_full(solution, trial);
}

// One failure is enough, as a solution that fails now and then is no ground for a test. A JE counts too, as that is how
// a checker says that the reference's answer is not the best.
std::optional<Baseline> Prover::examine_in_full(Solution& solution, const Trial& trial) {
    CaseResult run{trial.number, trial.test};
    run.result = judge_.judge(solution.program, with_margin(solution.limits), run.test, run.output);
    const Verdict verdict = run.result.verdict;
    if (verdict == Verdict::AC && run.result.cpu <= solution.limits.cpu) return Baseline{run.result.cpu};
    if (!subject_.is_valid(trial.test.input)) return std::nullopt;
    const bool broke_a_limit = verdict != Verdict::WA && verdict != Verdict::RTE && verdict != Verdict::JE;
    if (const std::lock_guard lock(mutex_); broke_a_limit && too_large_.size() < most_too_large)
        too_large_.push_back(trial.test.input);
    if (verdict == Verdict::AC || (broke_a_limit && solution.role == Solution::Role::reference)) {
        subject_.note_unchecked(fmt::format("the inputs on which {} goes past a limit", solution.name));
        return std::nullopt;
    }
    if (verdict == Verdict::TLE) solution.hangs = true;
    if (!subject_.note_failure({solution.name, run})) return std::nullopt;
    // Each solution may have holes of its own, and the gaps need the time.
    const Trial brief{trial.test, trial.source, trial.number, trial.shrink_time / 4};
    if (auto smaller = shrunk(solution.program, solution.limits, brief, run))
        subject_.note_failure({solution.name, std::move(*smaller)});
    return std::nullopt;
}

std::vector<Blob> Prover::take_too_large() {
    const std::lock_guard lock(mutex_);
    return std::exchange(too_large_, {});
}

bool Prover::solutions_pass(const Case& test) {
    if (subject_.is_set_aside(test.input)) return false;
    const std::string key = encode(hashes_of(test));
    std::unique_lock lock(mutex_);
    if (passed_.contains(key)) return passed_[key];
    lock.unlock();
    const bool all_pass = std::ranges::all_of(subject_.solutions, [&](Solution& solution) {
        return solution.fails_a_test || examine_in_full(solution, {test});
    });
    lock.lock();
    return passed_[key] = all_pass;
}

std::optional<Case> Prover::agreed_case(const Cases& source, const Blob& input, const Place& place) {
    if (subject_.is_set_aside(input)) return std::nullopt;
    Case test{input, {}, place.like.options, false};
    const bool may_be_brute_force =
        source.reach &&
        std::ranges::count(subject_.solutions, Solution::Role::accepted_reference, &Solution::role) == 0;
    try {
        Unanswered why;
        test = may_be_brute_force ? source.reach->solve(*source.answers, test, false, why)
                                  : source.answers->solve(input, place.like.options);
        if (may_be_brute_force && !test.answered && why.crash.empty()) return std::nullopt;
    } catch (const ReferenceFailed&) {  // running the solutions on it records the hole
    }
    return solutions_pass(test) && test.answered ? std::optional(test) : std::nullopt;
}

// Only a submission is worth the wait for a solution that may hang.
bool Prover::can_be_a_test_for(const Suspect& suspect, const Case& test) {
    const Place* const home = subject_.places.home_of(test.input);
    if (home == nullptr || !tests_.would_cost(suspect, *home) || subject_.is_set_aside(test.input)) return false;
    const auto hangs = [&](const Solution& solution) { return may_hang(solution, test); };
    return (suspect.solution == nullptr || std::ranges::none_of(subject_.solutions, hangs)) && solutions_pass(test);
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
    // A small input matters less than one for each submission that is known to be wrong.
    Trial shrinking = trial;
    if (std::ranges::any_of(subject_.suspects, &Suspect::is_let_through)) shrinking.shrink_time /= 4;
    std::optional<CaseResult> smaller = shrunk(*suspect.program(), suspect.limits, shrinking, failure);
    if (smaller && can_be_a_test_for(suspect, smaller->test)) suspect.gap.failure = std::move(*smaller);
    return true;
}

}  // namespace gavel::strength
