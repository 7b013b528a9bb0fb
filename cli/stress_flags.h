#pragma once

#include "cli/command.h"
#include "testgen/stress/stress.h"

// What the command line of `gavel stress` means. All of these throw InputError.
namespace gavel::cli {

Flags stress_flags();

// The problem that is named, or one made of the flags alone, with the flags' changes.
Problem stress_problem_from(const Arguments& arguments);
// All but the callbacks.
StressOptions stress_options_from(const Arguments& arguments);
CaseSpec case_spec_from(const Arguments& arguments, const Problem& problem, const StressOptions& options);
// The shell command that judges the solution in the same way on one saved input.
std::string replay_command(const Arguments& arguments, const Path& input);

}  // namespace gavel::cli
