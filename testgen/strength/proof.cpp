#include "testgen/strength/proof.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/grade/key.h"
#include "testgen/plan/manifest.h"
#include "testgen/stress/shrink.h"

namespace gavel::strength {

Prover::Prover(Engine& engine, const Problem& problem, const Judge& judge, TestSet& tests, const Places& places,
               std::deque<Solution>& solutions)
    : engine_(engine), problem_(problem), judge_(judge), tests_(tests), places_(places), solutions_(solutions) {}

std::optional<CaseResult> Prover::repeated_failure(const Program& program, const Limits& limits,
                                                   const Case& test) const {
    constexpr int runs = 3;
    Limits generous = limits;
    generous.cpu = scaled(limits.cpu, std::max(problem_.time_rule.overrun, 1.5));
    CaseResult failure{.test = test};
    for (int run = 0; run < runs; ++run) {
        failure.result = judge_.judge(program, generous, test, &failure.output);
        if (failure.result.verdict == Verdict::AC || failure.result.verdict == Verdict::JE) return std::nullopt;
        if (failure.result.verdict == Verdict::TLE) break;  // the margin stands in for the repeats
    }
    return failure;
}

std::optional<CaseResult> Prover::failure_of(Suspect& suspect, const Case& test) const {
    return repeated_failure(*suspect.program(), suspect.limits, test);
}

// A time-out is left as it is: a smaller input would only be a worse test.
std::optional<CaseResult> Prover::shrunk(const Program& program, const Limits& limits, const Cases& cases,
                                         const CaseResult& failure, Duration time) const {
    if (failure.result.verdict == Verdict::TLE || failure.result.verdict == Verdict::JE || time <= Duration::zero())
        return std::nullopt;
    Shrinking shrinking{failure};
    shrink(StressTest(engine_, problem_.rules, cases, program), {time}, shrinking);
    const Case& smaller = shrinking.smallest.test;
    const bool is_new = smaller.input.fd() != failure.test.input.fd();
    if (!is_new || !smaller.answered || !is_valid(smaller.input)) return std::nullopt;
    return repeated_failure(program, limits, smaller);
}

// One that is only too slow or too large does not disagree, but the case cannot be a test.
bool Prover::passes(Solution& solution, const Case& test, std::optional<CaseResult>& failure) {
    CaseResult first{.test = test};
    first.result = judge_.judge(solution.program, solution.limits, test, &first.output);
    if (first.result.verdict == Verdict::AC) return true;
    // That is how a checker says that the reference's answer is not the best.
    if (first.result.verdict == Verdict::JE) {
        failure = std::move(first);
        return false;
    }
    failure = repeated_failure(solution.program, solution.limits, test);
    if (failure && (failure->result.verdict == Verdict::WA || failure->result.verdict == Verdict::RTE)) return false;
    if (failure) {
        engine_.warn(
            fmt::format("{} gets {} on some valid inputs, which are therefore not used; gavel stress finds one",
                        solution.name, to_string(failure->result.verdict)));
    }
    failure.reset();
    return false;
}

bool Prover::solutions_pass(const Case& test) {
    const std::string key = fingerprint(test.input) + key_of(*test.options);
    {
        const std::lock_guard lock(mutex_);
        if (const auto known = passed_.find(key); known != passed_.end()) return known->second;
    }
    const bool all_pass = std::ranges::all_of(solutions_, [&](Solution& solution) {
        std::optional<CaseResult> failure;
        if (solution.fails_a_test || passes(solution, test, failure)) return true;
        if (failure) note_dissent(solution.name, std::move(*failure));
        return false;
    });
    const std::lock_guard lock(mutex_);
    return passed_[key] = all_pass;
}

void Prover::examine(Solution& solution, const Cases& cases, const Case& test, std::uint64_t number) {
    constexpr Duration shrink_time = std::chrono::seconds(10);
    std::optional<CaseResult> failure;
    if (has_dissent_ || !is_valid(test.input) || passes(solution, test, failure) || !failure) return;
    failure->number = number;
    note_dissent(solution.name, *failure);
    if (auto smaller = shrunk(solution.program, solution.limits, cases, *failure, shrink_time))
        note_dissent(solution.name, std::move(*smaller));
}

void Prover::note_dissent(const std::string& solution, CaseResult failure) {
    const std::lock_guard lock(mutex_);
    has_dissent_ = true;
    const auto known = std::ranges::find(dissents_, solution, &Dissent::solution);
    if (known == dissents_.end()) {
        dissents_.push_back({solution, std::move(failure)});
    } else if (failure.test.input.size() < known->failure.test.input.size()) {
        known->failure = std::move(failure);
    }
}

std::optional<Case> Prover::prove(Suspect& suspect, const Cases& cases, const Case& test, std::uint64_t number,
                                  Duration time) {
    Fate expected = Fate::survived;
    if (!suspect.fate.compare_exchange_strong(expected, Fate::on_trial)) return std::nullopt;
    if (suspect.program() == nullptr) {
        suspect.fate = Fate::not_built;
        return std::nullopt;
    }
    std::optional<CaseResult> failure = is_valid(test.input) ? failure_of(suspect, test) : std::nullopt;
    if (!failure || !solutions_pass(test)) {
        suspect.fate = Fate::survived;
        return std::nullopt;
    }
    if (!tests_.confirm_survival(suspect)) return std::nullopt;
    failure->number = number;

    // Recorded first, so that Ctrl-C during the shrinking keeps it.
    std::unique_lock lock(mutex_);
    Proof& proof = proofs_.emplace_back(Proof{&suspect, *failure});
    suspect.fate = Fate::gap;
    lock.unlock();
    std::optional<CaseResult> smaller = shrunk(*suspect.program(), suspect.limits, cases, *failure, time);
    if (smaller && solutions_pass(smaller->test)) proof.failure = std::move(*smaller);
    return proof.failure.test;
}

}  // namespace gavel::strength
