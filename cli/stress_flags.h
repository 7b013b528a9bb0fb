#pragma once

#include "cli/command.h"
#include "workflow/stress.h"

// The flags that `gavel stress` and `gavel watch` share.
namespace gavel::cli {

Flags stress_flags();

// `arguments` must outlive it.
StressJob stress_job_from(const Arguments& arguments, const std::optional<std::string>& problem, const Path& solution);

}  // namespace gavel::cli
