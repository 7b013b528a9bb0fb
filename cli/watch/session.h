#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "workflow/watch/watch.h"

namespace gavel::cli {

struct WatchOptions {
    Path solution;
    std::optional<std::string> problem;  // if none, the solution's own folder
    // Called for each run, as it reads files that may have changed. Throws InputError.
    std::function<WatchJob(const std::string& problem)> job;
    std::vector<Path> files;  // that the flags name
    std::optional<std::uint16_t> port;
    bool json = false;
};

// Runs the job now and after each change, until the user quits. Throws if it cannot start.
Exit watch_until_quit(const WatchOptions& options);

}  // namespace gavel::cli
