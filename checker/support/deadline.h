#pragma once

#include <functional>

#include "checker/support/units.h"

namespace gavel {

// Does the work as a job that is cancelled at `end`, and returns false if that cut it short. Throws Interrupted for
// a signal or an outer cancellation, and whatever else the work throws.
bool finishes_by(Clock::time_point end, const std::function<void()>& work);

// Does work that has a bound of its own, and that no finishes_by() around it cuts short once it has begun. A signal,
// or the cancellation of the whole job, still does.
void outlast_deadlines(const std::function<void()>& work);

}  // namespace gavel
