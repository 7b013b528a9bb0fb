#include "checker/sandbox/refusal.h"

#include <algorithm>
#include <initializer_list>

#include "checker/support/text.h"

namespace gavel {

Refusal refusal_shown_in(std::string_view errors, Isolation isolation) {
    const std::string text = lower_case(errors);
    const auto says = [&](std::initializer_list<std::string_view> phrases) {
        return std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(text, phrase); });
    };
    if (says({"too many open files"})) return Refusal::descriptor;
    if (isolation == Isolation::none) return Refusal::none;
    if (says({"function not implemented"})) return Refusal::system_call;
    if (isolation == Isolation::restricted) {
        if (says({"uv_os_get_passwd", "getpwuid()"})) return Refusal::user_list;
        return says({"permission denied", "accessdeniedexception"}) ? Refusal::restricted_path : Refusal::none;
    }
    if (says({"read-only file system"})) return Refusal::writing;
    return says({"resource temporarily unavailable", "can't start new thread", "unable to create native thread",
                 "failed to create new os thread"})
               ? Refusal::thread
               : Refusal::none;
}

std::string_view describe(Refusal refusal) {
    switch (refusal) {
        case Refusal::none:
            break;
        case Refusal::network:
            return "a network socket, which only --isolation none allows";
        case Refusal::system_call:
            return "a system call, which only --isolation none allows";
        case Refusal::shared_memory:
            return "shared memory, beyond anonymous maps of an eighth of its memory limit, which only --isolation none "
                   "allows";
        case Refusal::process:
            return "a new process, which --processes N allows";
        case Refusal::thread:
            return "one more thread or process; --processes N allows N processes and 64 more threads";
        case Refusal::descriptor:
            return "one more open file, which no flag allows";
        case Refusal::writing:
            return "a write outside its working folder and /tmp, which only --isolation none allows";
        case Refusal::restricted_path:
            return "a file: restricted isolation has no /tmp or /dev/shm, and "
                   "--isolation full has both";
        case Refusal::user_list:
            return "the host's list of users; --isolation full has one of its own";
    }
    return "nothing";
}

}  // namespace gavel
