#include "checker/sandbox/helper/warm_server.h"

#include <sys/socket.h>
#include <sys/wait.h>

#include <charconv>

#include "checker/sandbox/descriptor_passing.h"
#include "checker/sandbox/system_call.h"

namespace gavel::helper {

WarmServer::WarmServer(const Launch& plan, Enclosure& enclosure) {
    int ends[2];
    checked(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "make the warm server's socket");
    const Fd ours(ends[0]);
    const Fd theirs(ends[1]);
    socket_ = Fd(checked(::dup3(ours.get(), protocol::warm_fd, O_CLOEXEC), "move the warm server's socket"));
    pid_ = launch({.order = plan.order,
                   .streams = {plan.streams[0], plan.streams[1], plan.streams[2], theirs.get()},
                   .own_user_namespace = true,
                   .warm_server = true},
                  enclosure);
}

void WarmServer::start_run(const Launch& plan) {
    std::string order;
    for (const std::string_view name : plan.names) order.append(name) += '\0';
    for (const std::string_view word : plan.order.all(protocol::Field::argument)) order.append(word) += '\0';
    checked(send_with_descriptors(fd(), order, plan.streams), "reach the warm server");
    ++runs_;
}

WarmServer::Report WarmServer::read_report() const {
    char text[80];
    const char* const end = text + checked(::read(fd(), text, sizeof text), "hear the warm server");
    const char* at = text;
    const auto next = [&] {
        std::int64_t number = 0;
        const auto [rest, error] = std::from_chars(at, end, number);
        if (error != std::errc{}) throw std::runtime_error("the warm server has ended");
        at = rest == end ? end : rest + 1;
        return number;
    };
    return {static_cast<int>(next()), Duration(next()), kibibytes(static_cast<std::uint64_t>(next()))};
}

void WarmServer::require_running() const {
    siginfo_t change{};
    const int found = ::waitid(P_PID, static_cast<id_t>(pid_), &change, WEXITED | WSTOPPED | WNOHANG | WNOWAIT);
    if (found != 0 || change.si_pid != 0) throw std::runtime_error("the warm server has ended or was stopped");
}

}  // namespace gavel::helper
