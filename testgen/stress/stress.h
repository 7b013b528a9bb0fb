#pragma once

#include <optional>
#include <string>

#include "checker/support/events.h"
#include "testgen/stress/shrink.h"
#include "testgen/stress/tally.h"

namespace gavel {

struct StressOptions {
    std::optional<std::uint64_t> cases;  // the most to try in this run
    std::optional<Duration> duration;
    bool exhaustive = false;  // every input, going on from a checkpoint
    bool restart = false;     // ignore the checkpoint
    bool keep_going = false;
    std::optional<Cost> worst;
    std::optional<Duration> shrink_time;  // none for no shrinking
    unsigned jobs = 1;                    // for what is not sent to the runner
    Events events;
};

struct Finding {
    CaseResult original;
    Shrinking shrunk;    // holds the original if nothing smaller was found
    bool flaky = false;  // the verdict was another when the original was run again
};

struct StressResult {
    Tally tally;
    std::uint64_t resumed = 0;  // of the tally's cases, those that an earlier run tried
    bool exhausted = false;     // every possible input has been tried
    bool resumable = false;     // a checkpoint was left
    bool out_of_time = false;   // the clock ended the search
    Duration elapsed{};         // in this run's search
    std::optional<Finding> finding;
    std::optional<CaseResult> worst;
    std::optional<std::string> fault;  // on our side
    bool interrupted = false;
};

// Throws JudgeError, with the reasons, unless some case was checked or has failed.
void require_a_checked_case(const Tally& tally);

// Searches through `runner`, then confirms and shrinks the first failure here. Faults and Ctrl-C come back in the
// result.
StressResult stress(const StressTest& tester, RangeRunner& runner, const StressOptions& options);

}  // namespace gavel
