#pragma once

#include "cli/command.h"
#include "workflow/stress.h"

// What the command line of `gavel stress` means.
namespace gavel::cli {

Flags stress_flags();

// `arguments` must outlive it.
StressJob stress_job_from(const Arguments& arguments);
// For a command whose operands are in another order.
StressJob stress_job_from(const Arguments& arguments, const std::optional<std::string>& problem, const Path& solution);

}  // namespace gavel::cli
