#include "checker/sandbox/warm_starts.h"

#include <fmt/core.h>

namespace gavel {
namespace {

// Starting a server costs more than one cold run, and many programs run only once or twice.
constexpr int cold_runs_first = 2;

}  // namespace

std::string WarmStarts::server_for(const RunRequest& request) {
    const Limits& limits = request.limits;
    // The server must fork, and a compiler's descriptors reach past protocol::warm_fd.
    if (request.warm_server.empty() || limits.processes == 1 || request.view.compiler) return "";
    const std::string server =
        fmt::format("{} {} {} {} {} {} {}\n{}", request.view.program.native(), request.warm_server.back(),
                    limits.cpu.count(), limits.memory.count, limits.output.count, limits.processes,
                    request.output_file.empty(), join(request.environment, "\n"));
    const std::lock_guard lock(mutex_);
    History& history = servers_[server];
    if (history.cold_runs == cold_runs_first) return history.failed ? "" : server;
    ++history.cold_runs;
    return "";
}

void WarmStarts::give_up(const std::string& server) {
    const std::lock_guard lock(mutex_);
    servers_[server].failed = true;
}

}  // namespace gavel
