#pragma once

#include <vector>

#include "checker/language/engine.h"
#include "checker/problem/problem.h"
#include "checker/sandbox/sandbox.h"
#include "cli/command.h"

// The flags that several commands take, and what they mean.
namespace gavel::cli {

Flags engine_flags();      // --jobs, --isolation
Flags limit_flags();       // --time-limit, --memory-limit, --output-limit, --time-scale, --processes
Flags checker_flags();     // --checker, --checker-protocol, --compare, --clean-input, --raw-input
Flags submission_flags();  // --language, --compile-flags

unsigned jobs_from(const Arguments& arguments);
SandboxOptions sandbox_from(const Arguments& arguments, std::vector<Path> hidden = {});
// Also trims the cache if that is due, since whatever has an engine adds builds to it.
Engine start_engine(const Arguments& arguments, std::vector<Path> hidden = {});
Overrides overrides_from(const Arguments& arguments);
// The submission at `path`, with the problem's included files and constants, and the two submission flags.
Source submission_from(const Arguments& arguments, const Problem& problem, const Path& path);

}  // namespace gavel::cli
