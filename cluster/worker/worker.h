#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "checker/language/engine.h"
#include "cluster/access.h"

namespace gavel::cluster {

struct WorkerOptions {
    std::string name;
    unsigned slots = 1;  // jobs at once
    Words languages;     // by the table's names; all must be installed
    Bytes cache_cap;
    std::function<void(const std::string&)> log;  // called from any thread
};

// Takes jobs until `leaving` is set, finishes those that it has, and returns how many it did. When interrupted it gives
// its jobs back and throws Interrupted. Also throws what Connection does.
std::uint64_t serve(const Access& access, Engine& engine, const WorkerOptions& options,
                    const std::atomic<bool>& leaving);

}  // namespace gavel::cluster
