#include "checker/sandbox/child_process.h"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <mutex>
#include <utility>

// From Boost 1.88 the plain names mean version 2.
#if __has_include(<boost/process/v1/child.hpp>)
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/posix.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/posix.hpp>
namespace process = boost::process;
#endif

#include "checker/support/error.h"
#include "checker/support/interrupt.h"

namespace gavel {
namespace {

// Binding a descriptor onto its own number loses it, so the ones to bind are kept well above their targets.
Fd out_of_the_way(int fd) {
    Fd copy(::fcntl(fd, F_DUPFD_CLOEXEC, 10));
    if (!copy) throw JudgeError(with_errno("cannot duplicate a descriptor"));
    return copy;
}

}  // namespace

struct ChildProcess::State {
    process::child child;
};

ChildProcess::ChildProcess(const Path& executable, const Words& arguments, const Fd& channel, int channel_number) {
    const Fd bound = out_of_the_way(channel.get());
    const Fd null = out_of_the_way(Fd(::open("/dev/null", O_RDWR | O_CLOEXEC)).get());
    const auto stream = [&](int number) { return number == channel_number ? bound.get() : null.get(); };
    // A failed exec would leave a zombie.
    if (::access(executable.c_str(), X_OK) != 0) throw JudgeError(with_errno("cannot start " + executable.string()));
    // Boost's own pipe is not close-on-exec, so another thread's child must not be forked while it is open.
    static std::mutex launching;
    const std::lock_guard lock(launching);
    try {
        state_ = std::make_unique<State>(State{process::child(
            process::exe = executable.string(), process::args = arguments, process::posix::fd.bind(0, stream(0)),
            process::posix::fd.bind(1, stream(1)), process::posix::fd.bind(2, stream(2)),
            process::posix::fd.bind(channel_number, bound.get()))});
    } catch (const std::system_error& error) {
        throw JudgeError("cannot start " + executable.string() + ": " + error.code().message());
    }
}

ChildProcess::~ChildProcess() {
    std::error_code ignored;
    if (!state_->child.running(ignored)) return;
    ::kill(state_->child.id(), SIGKILL);
    state_->child.wait(ignored);
}

int ChildProcess::wait() {
    std::error_code error;
    state_->child.wait(error);
    return error ? -1 : state_->child.exit_code();
}

std::string output_of(const Path& executable, const Words& arguments) {
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) throw JudgeError(with_errno("cannot make a pipe"));
    const Fd reading(ends[0]);
    ChildProcess child(executable, arguments, Fd(ends[1]), STDOUT_FILENO);
    std::string output;
    for (char chunk[4096]; output.size() < 16 * sizeof chunk;) {
        pollfd watched[] = {{reading.get(), POLLIN, 0}, {interrupt_fd(), POLLIN, 0}};
        if (::poll(watched, 2, 60'000) == 0) break;
        throw_if_interrupted();
        if (watched[0].revents == 0) continue;
        const ssize_t size = ::read(reading.get(), chunk, sizeof chunk);
        if (size == 0 && child.wait() == 0) return output;
        if (size <= 0) break;
        output.append(chunk, static_cast<std::size_t>(size));
    }
    throw JudgeError(executable.string() + " " + join(arguments, " ") + " failed");
}

}  // namespace gavel
