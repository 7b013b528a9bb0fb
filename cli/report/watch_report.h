#pragma once

#include <string>

#include "cli/console.h"
#include "workflow/watch/watch.h"

// A run of `gavel watch`. Each part starts with its verdict, as a small terminal shows only the top.
namespace gavel::cli {

// The heading, and how the build and the tests went.
std::string format_watch_tests(const WatchReport& report);
// What the solution printed for the inputs that have no answer.
std::string format_watch_outputs(const WatchReport& report);
// The stress test or the error, if there is one.
std::string format_watch_ending(const WatchReport& report);

Json watch_report_to_json(const WatchReport& report, std::uint64_t run);

}  // namespace gavel::cli
