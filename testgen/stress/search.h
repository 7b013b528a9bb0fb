#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "checker/support/units.h"

// The one loop of every search: numbered cases are handed to threads in order, until the count or the clock ends it.
namespace gavel {

struct SearchLimits {
    std::uint64_t first = 0;
    std::uint64_t end = UINT64_MAX;    // the first number that is not tried
    std::optional<Duration> duration;  // the first case is tried whatever the time
    unsigned jobs = 1;
};

// Hands out no later number once `try_case` returns false. Throws Interrupted, and whatever `try_case` throws.
void search(const SearchLimits& limits, const std::function<bool(std::uint64_t number)>& try_case);

// False for a case whose result is no longer needed.
using Wanted = std::function<bool(std::uint64_t number)>;

// A search whose threads take several cases at a time, and whose results must not depend on who finishes first.
struct RangeSearch {
    struct Tried {
        std::uint64_t end = UINT64_MAX;  // the search need go no further
        std::function<void()> count;     // called in the order of the ranges, by one thread at a time
    };

    std::function<Tried(std::uint64_t first, std::uint64_t count, const Wanted&)> try_range;
    std::function<std::uint64_t()> range_size = [] { return 1; };
    std::function<unsigned()> capacity = [] { return ~0U; };  // how many ranges may be under way just now
};

void search_ranges(const SearchLimits& limits, const RangeSearch& ranges);

}  // namespace gavel
