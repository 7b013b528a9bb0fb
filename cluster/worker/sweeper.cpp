#include "cluster/worker/sweeper.h"

#include "cluster/messages.h"

namespace gavel::cluster {

// A new stream has no consumer for a moment, so it takes two sweeps in a row to condemn one.
void Sweeper::sweep_if_due(const std::set<std::string>& live) {
    if (since(last_sweep_) < std::chrono::seconds(3)) return;
    const std::set<std::string> earlier = std::exchange(suspects_, {});
    try {
        for (const std::string& stream : connection_.streams()) {
            const auto run = RunNames::of_stream(stream);
            if (!run || live.contains(run->id) || connection_.has_consumer(stream, RunNames::client_consumer)) continue;
            suspects_.insert(stream);
            if (!earlier.contains(stream)) continue;
            connection_.remove_stream(stream);
            log_("removed what the client of run " + run->id + " left behind");
        }
    } catch (const Unreachable&) {
        suspects_.clear();
    }
    last_sweep_ = Clock::now();
}

}  // namespace gavel::cluster
