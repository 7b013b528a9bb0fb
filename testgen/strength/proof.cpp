#include "testgen/strength/proof.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/grade/key.h"
#include "checker/support/manifest.h"
#include "testgen/stress/shrink.h"

namespace gavel::strength {
namespace {

bool is_failure(const CaseResult& run) {
    return run.result.verdict != Verdict::AC && run.result.verdict != Verdict::JE;
}

}  // namespace

Prover::Prover(Engine& engine, const Problem& problem, TestSet& tests, const Places& places,
               std::deque<Solution>& solutions, Warn note_unchecked)
    : engine_(engine),
      problem_(problem),
      judge_(engine, problem.rules),
      tests_(tests),
      places_(places),
      solutions_(solutions),
      note_unchecked_(std::move(note_unchecked)) {}

// A failure must come three times. For a time-out, a wide margin stands in for the repeats.
CaseResult Prover::run_to_be_sure(const Program& program, Limits limits, CaseResult run) const {
    limits.cpu = scaled(limits.cpu, std::max(problem_.time_rule.overrun, 1.5));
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
std::optional<CaseResult> Prover::shrunk(const Program& program, const Limits& limits, const Cases& cases,
                                         const CaseResult& failure, Duration time) const {
    if (!is_failure(failure) || failure.result.verdict == Verdict::TLE || time <= Duration::zero()) return std::nullopt;
    Shrinking shrinking{failure};
    shrink(StressTest(engine_, problem_.rules, cases, program), {time}, shrinking);
    const Case& smaller = shrinking.smallest.test;
    if (smaller.input.fd() == failure.test.input.fd() || !smaller.answered || !is_valid(smaller.input))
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
std::optional<Baseline> Prover::examine(Solution& solution, const Cases& cases, const CaseResult& found,
                                        Duration time) {
    if (may_hang(solution, found.test)) return std::nullopt;
    const CaseResult run = run_to_be_sure(solution.program, solution.limits, found);
    const Verdict verdict = run.result.verdict;
    if (verdict == Verdict::AC && run.result.cpu <= solution.limits.cpu) return Baseline{run.result.cpu};
    if (!is_valid(found.test.input)) return std::nullopt;
    const bool broke_a_limit = verdict != Verdict::WA && verdict != Verdict::RTE && verdict != Verdict::JE;
    if (verdict == Verdict::AC || (broke_a_limit && solution.role == Solution::Role::reference)) {
        note_unchecked_(fmt::format("the inputs on which {} goes past a limit", solution.name));
        return std::nullopt;
    }
    if (verdict == Verdict::TLE) solution.hangs = true;
    if (!note_failure(solution.name, run)) return std::nullopt;
    if (auto smaller = shrunk(solution.program, solution.limits, cases, run, time))
        note_failure(solution.name, std::move(*smaller));
    return std::nullopt;
}

bool Prover::solutions_pass(const Cases& cases, const Case& test) {
    const std::string key = fingerprint(test.input) + key_of(*test.options);
    {
        const std::lock_guard lock(mutex_);
        if (const auto known = passed_.find(key); known != passed_.end()) return known->second;
    }
    const bool all_pass = std::ranges::all_of(solutions_, [&](Solution& solution) {
        return solution.fails_a_test || examine(solution, cases, {.test = test}, {});
    });
    const std::lock_guard lock(mutex_);
    return passed_[key] = all_pass;
}

bool Prover::note_failure(const std::string& solution, CaseResult failure) {
    const Verdict verdict = failure.result.verdict;
    if (verdict == Verdict::WA || verdict == Verdict::JE) solutions_disagree_ = true;
    const std::lock_guard lock(mutex_);
    const auto known = std::ranges::find_if(failures_, [&](const Counterexample& each) {
        return each.program == solution && each.failure.result.verdict == verdict;
    });
    if (known != failures_.end() && known->failure.test.input.size() <= failure.test.input.size()) return false;
    (known != failures_.end() ? *known : failures_.emplace_back()) = {solution, std::move(failure)};
    return true;
}

bool Prover::can_be_a_test_for(const Suspect& suspect, const Cases& cases, const Case& test) {
    const Place* const home = places_.home_of(test.input);
    return home != nullptr && tests_.would_cost(suspect, *home) && solutions_pass(cases, test);
}

std::optional<Case> Prover::prove(Suspect& suspect, const Cases& cases, const CaseResult& found, Duration time) {
    std::unique_lock proving(suspect.proving);
    if (suspect.status == Status::survived && suspect.program() == nullptr) suspect.status = Status::not_built;
    if (suspect.status != Status::survived || !can_be_a_test_for(suspect, cases, found.test)) return std::nullopt;
    const CaseResult failure = run_to_be_sure(*suspect.program(), suspect.limits, found);
    if (!is_failure(failure)) return std::nullopt;
    if (suspect.solution != nullptr) tests_.try_on(suspect);  // so far it has only been screened
    if (suspect.status != Status::survived) return std::nullopt;

    // Recorded first, so that Ctrl-C during the shrinking keeps it.
    std::unique_lock lock(mutex_);
    Proof& proof = proofs_.emplace_back(Proof{&suspect, failure});
    suspect.status = Status::gap;
    lock.unlock();
    proving.unlock();
    std::optional<CaseResult> smaller = shrunk(*suspect.program(), suspect.limits, cases, failure, time);
    if (smaller && can_be_a_test_for(suspect, cases, smaller->test)) proof.failure = std::move(*smaller);
    return proof.failure.test;
}

}  // namespace gavel::strength
