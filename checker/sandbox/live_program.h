#pragma once

#include <optional>
#include <string>

#include "checker/sandbox/helper_link.h"

namespace gavel {

// A program that has been started with a pipe for its input and one for its output. Our ends never block.
struct LiveProgram {
    LiveProgram(HelperLink& link, const RunRequest& request, Deadline deadline);

    // Puts as much of `unread` into its pipe as fits.
    void deliver();
    // Adds some of what it has said to `heard`, and returns how many bytes that is.
    std::size_t listen(std::string& heard);
    void stop();

    HelperLink& helper;
    Fd to;
    Fd from;
    std::string unread;  // said to it, and not yet in its pipe
    Bytes said;
    Clock::time_point fell_silent{};
    Clock::time_point last_active{};  // when it last took something in or said something
    std::optional<RunResult> result;
    bool stopped = false;
};

}  // namespace gavel
