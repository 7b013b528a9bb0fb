#include "checker/support/interrupt.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "checker/support/error.h"
#include "checker/support/job_scopes.h"

namespace gavel {
namespace {

std::atomic<bool> interrupt_flag{false};

thread_local unsigned uninterrupted = 0;

int signal_fd() {
    static const int fd = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return fd;
}

}  // namespace

Cancellation::Cancellation() : event_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (!event_) throw JudgeError(with_errno("eventfd"));
}

void Cancellation::cancel() {
    cancelled_ = true;
    ::eventfd_write(event_.get(), 1);
}

CancelScope::CancelScope(const Cancellation& cancellation)
    : cancellation_(cancellation), outer_(job_scopes.current), events_(::epoll_create1(EPOLL_CLOEXEC)) {
    for (const int fd : {cancellation.event_.get(), interrupt_fd()}) {
        epoll_event readable{.events = EPOLLIN};
        if (::epoll_ctl(events_.get(), EPOLL_CTL_ADD, fd, &readable) != 0) throw JudgeError(with_errno("epoll"));
    }
    job_scopes.current = this;
}

CancelScope::~CancelScope() {
    job_scopes.current = outer_;
}

std::function<void()> as_part_of_this_job(std::function<void()> work) {
    return [scopes = job_scopes, work = std::move(work)] {
        job_scopes = scopes;
        work();
    };
}

int interrupt_fd() {
    return job_scopes.current != nullptr ? job_scopes.current->fd() : signal_fd();
}

void request_interrupt() {
    const int saved = errno;
    interrupt_flag = true;
    ::eventfd_write(signal_fd(), 1);
    errno = saved;
}

void catch_interrupts() {
    signal_fd();
    struct sigaction action {};
    action.sa_handler = [](int) { request_interrupt(); };
    action.sa_flags = SA_RESTART;
    ::sigaction(SIGINT, &action, nullptr);
    ::sigaction(SIGTERM, &action, nullptr);
    struct sigaction hangup {};
    ::sigaction(SIGHUP, nullptr, &hangup);
    if (hangup.sa_handler != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);  // nohup still works
}

Uninterrupted::Uninterrupted() {
    ++uninterrupted;
}

Uninterrupted::~Uninterrupted() {
    --uninterrupted;
}

bool interrupted() {
    return uninterrupted == 0 && (interrupt_flag || (job_scopes.current != nullptr && job_scopes.current->cancelled()));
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
