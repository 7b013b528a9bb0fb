#include "checker/sandbox/live_program.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace gavel {
namespace {

// Keeps one end in `ours`, and returns the other.
Fd make_pipe(Fd& ours, int our_end) {
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) throw JudgeError(with_errno("cannot make a pipe"));
    ours = Fd(ends[our_end]);
    ::fcntl(ours.get(), F_SETFL, O_NONBLOCK);
    ::fchmod(ours.get(), 0666);  // so that it can be reopened as /dev/stdin
    return Fd(ends[1 - our_end]);
}

}  // namespace

LiveProgram::LiveProgram(HelperLink& link, const RunRequest& request, Deadline deadline) : helper(link) {
    const Fd its_input = make_pipe(to, 1);
    const Fd its_output = make_pipe(from, 0);
    helper.start(request, deadline, its_input.get(), its_output.get());
}

void LiveProgram::deliver() {
    if (unread.empty()) return;
    const ssize_t size = to ? ::write(to.get(), unread.data(), unread.size()) : -1;
    if (size >= 0) {
        unread.erase(0, static_cast<std::size_t>(size));
        last_active = Clock::now();
    } else if (!to || (errno != EAGAIN && errno != EINTR)) {
        unread.clear();
        to.close();
    }
}

std::size_t LiveProgram::listen(std::string& heard) {
    if (!from) return 0;
    char chunk[1U << 16U];
    const ssize_t size = ::read(from.get(), chunk, sizeof chunk);
    if (size == 0) {
        from.close();
        fell_silent = Clock::now();
    }
    if (size <= 0) return 0;
    const auto count = static_cast<std::size_t>(size);
    heard.append(chunk, count);
    said.count += count;
    last_active = Clock::now();
    return count;
}

void LiveProgram::stop() {
    if (!result && !std::exchange(stopped, true)) helper.cue(protocol::Cue::stop);
}

}  // namespace gavel
