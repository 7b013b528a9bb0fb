#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "checker/support/events.h"
#include "testgen/cost/counter.h"
#include "testgen/cost/growth.h"
#include "testgen/inputs/cases.h"

// Looks for the input on which a solution works hardest: counts its work on small patterns, varies the costliest, and
// tries the best at full size.
namespace gavel {

struct GrowthSubject {
    const Cases& cases;
    const Counter* counter = nullptr;  // with none, CPU time is measured instead
    Duration time_limit{};
    // Judges the ordinary build on a valid input that has no answer. It may be called from several threads.
    std::function<TestResult(const Case&)> judge;
};

struct GrowthOptions {
    std::uint64_t seed = 1;
    std::optional<Duration> duration;
    std::uint64_t most_patterns = UINT64_MAX;
    spec::Values constants;       // of the program, such as the size of a hash table; patterns step by them
    bool tries_full_size = true;  // if not, it stops at a pattern that promises a time-out
    bool measures_growth = false;
    Duration slowest_run{};  // the CPU time of the slowest input that is known already
    unsigned jobs = 1;
    Events events;
};

struct JudgedInput {
    Case test;  // valid, and with no answer
    TestResult result;
};

struct GrowthResult {
    std::optional<JudgedInput> costliest;  // the first that was not accepted, or else the slowest
    std::uint64_t patterns = 0;            // how many were tried
    std::optional<Growth> growth;
};

// Whether the inputs have a spec, with sizes that can grow.
bool can_grow(const InputDomain& inputs);

// Stops at the first input that is not accepted. Finds nothing unless can_grow(). Throws Interrupted, and whatever
// `judge` throws.
GrowthResult search_growth(const GrowthSubject& subject, const GrowthOptions& options);
// The same, and `result` holds the best so far if it throws.
void search_growth(const GrowthSubject& subject, const GrowthOptions& options, GrowthResult& result);

}  // namespace gavel
