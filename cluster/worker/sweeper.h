#pragma once

#include <functional>
#include <set>
#include <string>

#include "cluster/connection.h"

namespace gavel::cluster {

// Removes the streams of clients that were killed. The server's own clock tells when one is gone: it removes the
// client's consumer once nobody has listened to it for the run's grace.
class Sweeper {
public:
    Sweeper(Connection& connection, std::function<void(const std::string&)> log)
        : connection_(connection), log_(std::move(log)) {}

    // `live` are the runs whose clients are known to be there.
    void sweep_if_due(const std::set<std::string>& live);

private:
    Connection& connection_;
    std::function<void(const std::string&)> log_;
    Clock::time_point last_sweep_{};
    std::set<std::string> suspects_;
};

}  // namespace gavel::cluster
