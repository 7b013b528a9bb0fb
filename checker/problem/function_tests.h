#pragma once

#include "checker/problem/problem.h"

namespace gavel {

// Throws InputError for the first test that does not fit the function's signature. If no function is named and the
// inputs are calls, it warns of what to add.
void check_function_tests(const Problem& problem, const Warn& warn);

}  // namespace gavel
