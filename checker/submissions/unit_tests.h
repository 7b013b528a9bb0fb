#pragma once

#include "checker/submissions/found.h"

namespace gavel {

// Makes clutter of the unit tests under the operands, such as test_main.py beside main.py, so that no program starts
// at one or is built with one.
void set_aside_unit_tests(Found& operands);

}  // namespace gavel
