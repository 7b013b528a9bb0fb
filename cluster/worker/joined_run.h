#pragma once

#include <mutex>
#include <optional>

#include "checker/language/engine.h"
#include "cluster/worker/received_files.h"

namespace gavel::cluster {

// All that a worker holds for one run. Threads share one.
class JoinedRun {
public:
    // A job that has been handed out this often, and never finished, is not tried again.
    static constexpr std::uint64_t most_deliveries = 3;

    JoinedRun(Connection& connection, const Offer& offer, Bytes cache_cap)
        : link(connection, offer.run),
          lease(offer.lease),
          kind_(offer.kind),
          plan_(offer.plan),
          files_(link, cache_cap) {}

    // Does the job, and reports its results or its fault. Returns the fault. Throws JobDropped and Interrupted.
    std::string perform(Engine& engine, const Presence& worker, std::uint64_t job, const Message& message);

    RunLink link;
    const Duration lease;

private:
    const Task& task(const Engine& shared);

    std::string kind_;
    FileId plan_;
    ReceivedFiles files_;
    std::mutex mutex_;
    std::optional<Engine> engine_;  // its own, so that its borderline runs do not hold up other clients
    Task task_;
};

}  // namespace gavel::cluster
