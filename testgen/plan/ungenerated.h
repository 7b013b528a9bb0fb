#pragma once

#include <optional>
#include <string>

#include "checker/problem/problem.h"
#include "checker/support/manifest.h"

// Whether a problem holds the tests that it plans. Nothing here runs a program. These throw InputError.
namespace gavel {

// What `gen --count` leaves in the folder of tests, to say that the user chose them in place of this very plan.
Manifest choice_over_plan(const Problem& problem);

// What the problem lacks, and how to make it.
std::optional<std::string> ungenerated_tests(const Problem& problem);

}  // namespace gavel
