#pragma once

#include <cstddef>
#include <functional>

namespace gavel {

// The processors that this process may use, by its affinity and its container's quota.
unsigned available_processors();

// Calls `work` once on each of `jobs` threads, the caller's among them. Waits for all, then rethrows the first error.
void run_workers(unsigned jobs, const std::function<void()>& work);

// Calls `work` for 0, 1, ... count - 1, started in that order on up to `jobs` threads. After an error no more are
// started, and the error of the lowest index is rethrown, so that it does not depend on `jobs`.
void parallel_for(unsigned jobs, std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace gavel
