#pragma once

#include <map>
#include <mutex>
#include <string>

#include "checker/sandbox/run.h"

namespace gavel {

// Decides which runs are forked by a warm server. Threads share one.
class WarmStarts {
public:
    // Names the server for this run, or is empty for a cold start. Runs share a server if they differ only in their
    // arguments and files.
    std::string server_for(const RunRequest& request);
    // Its runs start cold from now on.
    void give_up(const std::string& server);

private:
    struct History {
        int cold_runs = 0;
        bool failed = false;
    };

    std::mutex mutex_;
    std::map<std::string, History> servers_;
};

}  // namespace gavel
