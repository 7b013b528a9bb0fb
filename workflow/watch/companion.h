#pragma once

#include <string>
#include <string_view>

#include "checker/support/file.h"

// Problems as the Competitive Companion browser extension sends them.
namespace gavel {

constexpr Bytes largest_companion_post = mebibytes(16);

struct ReceivedProblem {
    std::string name;
    Path folder;
    std::size_t samples = 0;
    bool interactive = false;  // its samples are dialogues, and were not made tests
    std::string contest;       // the same for all the problems that were sent at once; may be empty
};

// Makes a plain folder of it under `parent`. If it was sent before, adds only what that folder lacks. Replaces no file.
// Throws InputError, which for a bad document names the field and comes before anything is written.
ReceivedProblem receive_problem(std::string_view json, const Path& parent);

}  // namespace gavel
