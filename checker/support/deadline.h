#pragma once

#include <functional>

#include "checker/support/units.h"

namespace gavel {

// Does the work as a job that is cancelled at `end`, and returns false if that cut it short. Throws Interrupted for
// a signal or an outer cancellation, and whatever else the work throws.
bool finishes_by(Clock::time_point end, const std::function<void()>& work);

}  // namespace gavel
