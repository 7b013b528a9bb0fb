#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/cache/store.h"
#include "testgen/cost/growth.h"
#include "testgen/stress/rounds.h"
#include "testgen/stress/shrink.h"

namespace gavel {

struct StressOptions {
    std::optional<std::uint64_t> cases;  // the most to try in this run
    std::optional<Duration> duration;
    bool exhaustive = false;  // every input, going on from a checkpoint
    bool restart = false;     // ignore the checkpoint
    bool keep_going = false;
    std::optional<Cost> worst;
    std::optional<Duration> shrink_time;  // none for no shrinking
    unsigned jobs = 1;                    // for what runs here
    Events events;
    std::uint64_t seed = 0;
    const SourceFiles* source = nullptr;  // of the solution, if it is to guide the search
    std::function<Cases()> small_cases;   // with `worst`, for a reference that cannot answer the large ones
    // If set, it gives ShrinkOptions::has_shape for the input that was found.
    std::function<std::function<bool(const Blob&)>(const Blob& original)> shape_of;
};

struct Finding {
    CaseResult original;
    Shrinking shrunk;    // holds the original if nothing smaller was found
    bool flaky = false;  // the verdict was another when the original was run again
    std::uint64_t cases_before = original.number;
    bool is_varied = false;  // from the input that has the original's number
};

struct ClassTally {
    std::string name;
    std::uint64_t tried = 0;
    std::uint64_t failed = 0;
};

// Where an exhaustive search keeps its tally, so that the same search can go on from it.
struct Checkpoint {
    Store& store;
    StoreKey<Tally> key;
};

struct StressResult {
    Tally tally;
    std::vector<ClassTally> classes;
    std::uint64_t resumed = 0;        // of the tally's cases, those that an earlier run tried
    bool exhausted = false;           // every possible input has been tried
    bool resumable = false;           // a checkpoint was left
    bool out_of_time = false;         // the clock ended the search
    Duration elapsed{};               // in this run's search
    bool was_cut = false;             // it cancelled a case, which may have been made but not tried
    std::uint64_t small_answers = 0;  // checked in place of those of the costliest inputs
    std::uint64_t small_blank_answers = 0;
    Guidance guidance;
    std::optional<Finding> finding;
    std::optional<CaseResult> worst;
    std::optional<Growth> growth;
    std::uint64_t patterns = 0;        // that the search for growth tried
    bool by_pattern = false;           // one of them gave the finding or the worst case
    std::optional<std::string> fault;  // on our side
    bool interrupted = false;
};

// Searches on the workers, or here if they are null, then confirms and shrinks the first failure here. The end of the
// duration cancels every run but the solution's. Ctrl-C and faults come back in the result, and it is a fault if too
// little was checked.
StressResult stress(const StressTest& tester, std::unique_ptr<RangeRunner> workers, const StressOptions& options,
                    const std::optional<Checkpoint>& checkpoint);

// Runs the step, and returns false if a fault or Ctrl-C cut it short. The result then says which.
bool completes(StressResult& result, const std::function<void()>& step);

}  // namespace gavel
