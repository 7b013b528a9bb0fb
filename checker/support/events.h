#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "checker/support/error.h"

namespace gavel {

enum class Stage : std::uint8_t { grading, explaining, generating, checking, searching, shrinking, verifying };

struct ProgressEvent {
    Stage stage = Stage::grading;
    std::uint64_t done = 0;
    std::uint64_t total = 0;  // 0 if it is not known
    std::string detail;
};

// Hears how many of some work's parts are done. It may be called from any thread.
using OnPart = std::function<void(std::size_t done, std::size_t total)>;

// How long work tells of itself while it runs. Both may be called from any thread.
struct Events {
    Warn warn = [](const std::string&) {};
    std::function<void(const ProgressEvent&)> progress = [](const ProgressEvent&) {};
};

}  // namespace gavel
