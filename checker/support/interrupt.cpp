#include "checker/support/interrupt.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "checker/support/error.h"

namespace gavel {
namespace {

std::atomic<bool> interrupt_flag{false};
std::atomic<bool> cancel_flag{false};

}  // namespace

int interrupt_fd() {
    static const int fd = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return fd;
}

void request_interrupt() {
    const int saved = errno;
    interrupt_flag = true;
    ::eventfd_write(interrupt_fd(), 1);
    errno = saved;
}

void catch_interrupts() {
    interrupt_fd();
    struct sigaction action {};
    action.sa_handler = [](int) { request_interrupt(); };
    action.sa_flags = SA_RESTART;
    ::sigaction(SIGINT, &action, nullptr);
    ::sigaction(SIGTERM, &action, nullptr);
    struct sigaction hangup {};
    ::sigaction(SIGHUP, nullptr, &hangup);
    if (hangup.sa_handler != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);  // nohup still works
}

void cancel_work() {
    cancel_flag = true;
    ::eventfd_write(interrupt_fd(), 1);
}

void resume_work() {
    cancel_flag = false;
    eventfd_t count = 0;
    ::eventfd_read(interrupt_fd(), &count);
    if (interrupt_flag) ::eventfd_write(interrupt_fd(), 1);
}

bool interrupted() {
    return interrupt_flag || cancel_flag;
}

void throw_if_interrupted() {
    if (interrupted()) throw Interrupted();
}

void wait_until_readable(int fd) {
    pollfd watched[] = {{fd, POLLIN, 0}, {interrupt_fd(), POLLIN, 0}};
    while (::poll(watched, 2, -1) < 0) {
        if (errno != EINTR) throw JudgeError(with_errno("poll"));
    }
    throw_if_interrupted();
}

}  // namespace gavel
