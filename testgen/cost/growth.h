#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gavel {

// The work on one family of inputs, as they grow.
struct GrowthCurve {
    struct Point {
        std::int64_t size = 0;
        std::uint64_t work = 0;  // without what the program does on any input
    };

    std::vector<Point> points;  // the smallest first
    std::string order;          // "n log n"; empty if the points are too few or too erratic to tell
    // If CPU time outgrows the counted work, the order is that of these times, in microseconds. Otherwise none.
    std::vector<Point> times;
};

struct Growth {
    std::string size;      // its name in the spec: "n", "len(s)"
    bool counted = false;  // otherwise the work is CPU time, in microseconds
    GrowthCurve worst;     // may have no points
    GrowthCurve random;
};

// The simplest usual order that the points follow, in terms of `size`, or nothing. Times are too noisy to show a
// logarithm, so they get a whole power.
std::string order_of_growth(const std::vector<GrowthCurve::Point>& points, std::string_view size, bool counted);

// Whether the times plainly grow faster than the counts, so that the work is where it is not counted. Both are at the
// same three sizes, and `start_up` has been taken off each time.
bool outgrows(const std::vector<GrowthCurve::Point>& times, const std::vector<GrowthCurve::Point>& counts,
              std::uint64_t start_up);
// The whole power that such times follow.
std::string order_of_times(const std::vector<GrowthCurve::Point>& times, std::string_view size);

}  // namespace gavel
