#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/problem/problem.h"

namespace gavel {

// The time limits that separate the submissions that must be in time from those that must not.
struct TimeWindow {
    struct Bar {
        std::string submission;
        std::string tests;     // the pattern, if it is held to its time on only some of them
        Duration time{};       // of its slowest run
        bool stopped = false;  // it was still running at that time
    };

    Duration limit{};        // the present one
    Duration reach{};        // how long a run could take
    std::vector<Bar> right;  // both from the fastest to the slowest
    std::vector<Bar> slow;
    // With the problem's margins on both sides. There is no such limit if `least` is above `most`.
    Duration least{};
    std::optional<Duration> most;  // none if nothing must be slow
    std::optional<Duration> suggested;
};

// How many times the limit a run may take while the window is measured.
constexpr int window_reach = 4;

// Sorts the bars, and fills in what follows from them.
void settle_window(TimeWindow& window, const TimeRule& rule);

}  // namespace gavel
