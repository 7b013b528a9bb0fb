#pragma once

#include <deque>

#include "testgen/strength/test_set.h"

namespace gavel::strength {

// A suspect that the stored tests let through, and a valid input on which it fails.
struct Proof {
    Suspect* suspect = nullptr;
    CaseResult failure;
};

// Makes sure of what a screening suggests, and keeps what is proved. Threads share one. What it is given must outlive
// it.
class Prover {
public:
    Prover(Engine& engine, const Problem& problem, TestSet& tests, const Places& places,
           std::deque<Solution>& solutions, Warn note_unchecked);

    bool is_valid(const Blob& input) const { return places_.home_of(input) != nullptr; }
    // Whether the case, as a test in that place, would catch the suspect.
    bool closes(Suspect& suspect, const Case& test, const Place& place) const;
    // For a survivor that seems to fail on the case. If it is a gap, this returns its case, shrunk for up to `time`.
    std::optional<Case> prove(Suspect& suspect, const Cases& cases, const CaseResult& found, Duration time);

    // Runs a solution on the case. If it fails and the input is valid, that is shrunk for up to `time` and recorded.
    std::optional<Baseline> examine(Solution& solution, const Cases& cases, const CaseResult& found, Duration time);
    // Whether a solution that has hung before needs more than a moment for the case.
    bool may_hang(const Solution& solution, const Case& test) const;
    // Whether every solution passes the case, as it must if that is to be a test.
    bool solutions_pass(const Cases& cases, const Case& test);
    // False if a smaller failure of the kind is known.
    bool note_failure(const std::string& solution, CaseResult failure);
    // After a wrong answer from one of them, no answer can be trusted.
    bool solutions_disagree() const { return solutions_disagree_; }

    // These are for when no thread is at work.
    const std::deque<Proof>& proofs() const { return proofs_; }
    const std::vector<Counterexample>& failures() const { return failures_; }

private:
    CaseResult run_to_be_sure(const Program& program, Limits limits, CaseResult run) const;
    std::optional<CaseResult> shrunk(const Program& program, const Limits& limits, const Cases& cases,
                                     const CaseResult& failure, Duration time) const;
    bool can_be_a_test_for(const Suspect& suspect, const Cases& cases, const Case& test);

    Engine& engine_;
    const Problem& problem_;
    const StressJudge judge_;
    TestSet& tests_;
    const Places& places_;
    std::deque<Solution>& solutions_;
    Warn note_unchecked_;
    std::mutex mutex_;
    std::map<std::string, bool> passed_;  // by all solutions, by the input's fingerprint
    std::deque<Proof> proofs_;
    std::vector<Counterexample> failures_;  // the smallest for each solution and verdict
    std::atomic<bool> solutions_disagree_{false};
};

}  // namespace gavel::strength
