// The helper starts and measures one program at a time on gavel's orders, and lives as long as its socket does.
//
//   gavel --socket-- helper -- [at `full`: a second helper, as process 1 of new namespaces] -- program
//
// It exists because a process inherits its parent's peak memory, so only a tiny parent can measure it; because
// namespaces are entered by a process with one thread; and so that someone ends the program if gavel is killed.

#include <sys/prctl.h>
#include <sys/stat.h>

#include <csignal>

#include "checker/sandbox/helper/channel.h"
#include "checker/sandbox/helper/supervisor.h"
#include "checker/sandbox/system_call.h"

namespace gavel::helper {
namespace {

void forget_inheritance() {
    for (const std::string& name : names_in(AT_FDCWD, "/proc/self/fd")) {
        if (const int fd = std::stoi(name); fd > protocol::socket_fd) ::close(fd);
    }
    checked(::fcntl(protocol::socket_fd, F_SETFD, FD_CLOEXEC), "find gavel's socket");
    for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
    ::setsid();  // Ctrl-C is for gavel, which then closes the socket
    ::umask(022);
    // Where huge pages are the default, touching one byte makes 2 MiB resident, and verdicts would depend on the host.
    ::prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
}

void serve() {
    forget_inheritance();
    const auto setup = receive(sizeof(protocol::Setup));
    if (!setup) return;
    if (setup->message.head<protocol::Setup>().revision != protocol::revision) {
        throw std::runtime_error("gavel-helper is from another version of Gavel");
    }
    Supervisor supervisor(setup->message);
    send(protocol::Message::of(protocol::Reply{}));
    while (auto order = receive(sizeof(protocol::Order))) {
        send(supervisor.run(*order));
        supervisor.tidy_up();
    }
}

}  // namespace
}  // namespace gavel::helper

int main() {
    try {
        gavel::helper::serve();
        return 0;
    } catch (const std::exception& error) {
        gavel::helper::send_fault(error.what());
        return 1;
    }
}
