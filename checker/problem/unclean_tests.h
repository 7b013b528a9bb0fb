#pragma once

#include "checker/problem/problem.h"

namespace gavel {

// A Kattis package's tests are taken as they are, but git and editors on Windows change them. This warns of the first
// file that --clean-input would change.
void warn_of_unclean_tests(const Problem& problem, const Warn& warn);

}  // namespace gavel
