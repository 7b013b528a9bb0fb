#pragma once

#include <deque>

#include "testgen/strength/places.h"
#include "testgen/strength/test_set.h"
#include "testgen/stress/stress_test.h"

namespace gavel::strength {

// A suspect that passes every stored test, and a valid input on which it fails.
struct Proof {
    Suspect* suspect = nullptr;
    CaseResult failure;
};

// A trusted solution that fails on a valid input.
struct Dissent {
    std::string solution;
    CaseResult failure;
};

// Makes sure of what a screening suggests, and keeps what is proved. Threads share one. What it is given must outlive
// it.
class Prover {
public:
    Prover(Engine& engine, const Problem& problem, const Judge& judge, TestSet& tests, const Places& places,
           std::deque<Solution>& solutions);

    // For a survivor that seems to fail on the case. If it is a gap, this returns its case, shrunk for up to `time`.
    std::optional<Case> prove(Suspect& suspect, const Cases& cases, const Case& test, std::uint64_t number,
                              Duration time);
    bool is_valid(const Blob& input) const { return places_.home_of(input) != nullptr; }
    // In a normal build and each time, and if by a time-out, by a wide margin.
    std::optional<CaseResult> failure_of(Suspect& suspect, const Case& test) const;
    // Whether every solution passes the case, as it must if that is to be a test.
    bool solutions_pass(const Case& test);
    // Records that a solution fails on a valid input, if it does so again.
    void examine(Solution& solution, const Cases& cases, const Case& test, std::uint64_t number);
    void note_dissent(const std::string& solution, CaseResult failure);
    bool has_dissent() const { return has_dissent_; }

    // These are for when no thread is at work.
    const std::deque<Proof>& proofs() const { return proofs_; }
    const std::deque<Dissent>& dissents() const { return dissents_; }

private:
    std::optional<CaseResult> repeated_failure(const Program& program, const Limits& limits, const Case& test) const;
    std::optional<CaseResult> shrunk(const Program& program, const Limits& limits, const Cases& cases,
                                     const CaseResult& failure, Duration time) const;
    bool passes(Solution& solution, const Case& test, std::optional<CaseResult>& failure);

    Engine& engine_;
    const Problem& problem_;
    const Judge& judge_;
    TestSet& tests_;
    const Places& places_;
    std::deque<Solution>& solutions_;
    std::mutex mutex_;
    std::map<std::string, bool> passed_;  // by all solutions, by the input's fingerprint
    std::deque<Proof> proofs_;
    std::deque<Dissent> dissents_;
    std::atomic<bool> has_dissent_{false};
};

}  // namespace gavel::strength
