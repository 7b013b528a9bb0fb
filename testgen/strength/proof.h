#pragma once

#include "testgen/strength/test_set.h"

namespace gavel::strength {

// A case, with what it takes to shrink a failure on it.
struct Trial {
    Case test;
    const Cases* source = nullptr;
    std::uint64_t number = 0;  // in that source
    Duration shrink_time{};
};

// Makes sure of what a screening suggests, and records what is proved. Threads share one.
class Prover {
public:
    Prover(Subject& subject, TestSet& tests)
        : subject_(subject), tests_(tests), judge_(subject.runner.engine(), subject.runner.problem().rules) {}

    // Whether the case, as a test in that place, would catch the suspect.
    bool closes(Suspect& suspect, const Case& test, const Place& place) const;
    // For a survivor that seems to fail on the case. True if that makes it a gap.
    bool prove(Suspect& suspect, const Trial& trial);
    // Runs a solution on the case. If it fails and the input is valid, that is a hole, and the input is set aside.
    std::optional<Baseline> examine(Solution& solution, const Trial& trial);
    // Whether a solution that has hung before needs more than a moment for the case.
    bool may_hang(const Solution& solution, const Case& test) const;
    // Whether every solution passes the case, as it must if that is to be a test.
    bool solutions_pass(const Case& test);
    // The input with its answer in that place, if every solution passes it.
    std::optional<Case> agreed_case(const Cases& source, const Blob& input, const Place& place);
    // The valid inputs on which a solution has gone past a limit since the last call.
    std::vector<Blob> take_too_large();
    // With the time past which a time-out is beyond doubt.
    Limits with_margin(Limits limits) const;

private:
    std::optional<Baseline> examine_in_full(Solution& solution, const Trial& trial);
    CaseResult run_to_be_sure(const Program& program, Limits limits, CaseResult run) const;
    std::optional<CaseResult> shrunk(const Program& program, const Limits& limits, const Trial& trial,
                                     const CaseResult& failure) const;
    bool can_be_a_test_for(const Suspect& suspect, const Case& test);

    Subject& subject_;
    TestSet& tests_;
    const StressJudge judge_;
    std::mutex mutex_;
    std::map<std::string, bool> passed_;  // by all solutions, by the case's key
    std::vector<Blob> too_large_;
};

}  // namespace gavel::strength
