#pragma once

#include <functional>

#include "checker/support/events.h"
#include "testgen/stress/stress_test.h"

namespace gavel {

struct ShrinkOptions {
    Duration time{};
    unsigned jobs = 1;
    Events events;
    std::function<bool(const Blob&)> has_shape;  // if set, an edited input must pass it, as well as the validator
};

struct Shrinking {
    CaseResult smallest;  // starts as the failure that was found
    std::uint64_t tries = 0;
    bool out_of_time = false;
};

// Looks for a smaller valid input with the same verdict. Unless time runs out, the number of jobs does not change the
// result. Throws Interrupted, and `shrinking` then holds the best so far.
void shrink(const StressTest& tester, const ShrinkOptions& options, Shrinking& shrinking);

}  // namespace gavel
