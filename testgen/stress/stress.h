#pragma once

#include <functional>
#include <optional>
#include <string>

#include "testgen/stress/search.h"
#include "testgen/stress/shrink.h"

namespace gavel {

enum class StressPhase { searching, shrinking };

struct StressOptions {
    std::optional<std::uint64_t> cases;  // the most to try in this run
    std::optional<Duration> duration;
    bool exhaustive = false;  // every board, going on from a checkpoint
    bool restart = false;     // ignore the checkpoint
    bool keep_going = false;
    std::optional<Cost> worst;
    std::optional<Duration> shrink_time;  // none for no shrinking
    unsigned jobs = 1;                    // for what is not sent to the runner
    Warn warn;
    // `total` is 0 if it is not known. Called from any thread.
    std::function<void(StressPhase, std::uint64_t done, std::uint64_t total, std::uint64_t failures)> on_progress;
};

struct Finding {
    Trial original;
    Shrinking shrunk;    // holds the original if nothing smaller was found
    bool flaky = false;  // the verdict was another when the original was run again
};

struct StressResult {
    Tally tally;
    std::uint64_t resumed = 0;  // of the tally's cases, those that an earlier run tried
    bool exhausted = false;     // every possible input has been tried
    bool resumable = false;     // a checkpoint was left
    Duration elapsed{};         // in this run's search
    std::optional<Finding> finding;
    std::optional<Trial> worst;
    std::optional<std::string> fault;  // on our side
    bool interrupted = false;
};

// Searches through `runner`, then confirms and shrinks the first failure here. Faults and Ctrl-C come back in the
// result.
StressResult stress(const Rig& rig, RangeRunner& runner, const StressOptions& options);

}  // namespace gavel
