#pragma once

#include <cstdint>

#include "checker/support/error.h"
#include "checker/support/units.h"

// The cache as a whole: compiled programs and stored results. A build that any Gavel is using is never removed.
namespace gavel {

struct CacheUsage {
    std::uint64_t builds = 0;
    Bytes builds_size;
    std::uint64_t results = 0;
    Bytes results_size;

    Bytes size() const { return builds_size + results_size; }
};

// $GAVEL_CACHE_SIZE, or 4 GiB. Throws InputError.
Bytes cache_cap();
CacheUsage cache_usage(const Warn& warn);
// Also removes the checkpoints of stress searches, the inputs that `strengthen` saved, the timings that limits were
// inferred from, and the verdicts that `verify` compares with.
void clear_cache();
// Removes what was used longest ago, until the rest is under the cap.
void trim_cache(const Warn& warn);
// The same if nobody has done so for some minutes, which takes one look at a file's time to tell.
void trim_cache_if_due(const Warn& warn);

}  // namespace gavel
