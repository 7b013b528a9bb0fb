#include "workflow/verify/window.h"

#include <algorithm>
#include <cmath>

namespace gavel {
namespace {

// The roundest limit in the range that lies nearest its middle, where a machine may be as much faster as slower.
std::optional<Duration> round_limit(Duration least, std::optional<Duration> most, Duration step) {
    using namespace std::chrono_literals;
    for (const Duration unit : {step, Duration(500ms), Duration(100ms), Duration(10ms), Duration(1ms)}) {
        const auto first = std::max<Duration::rep>((least + unit - Duration(1)) / unit, 1);
        if (!most) return unit * first;
        if (unit > step || first > *most / unit) continue;
        const double middle = std::sqrt(in_seconds(least) * in_seconds(*most)) / in_seconds(unit);
        return unit * std::clamp<Duration::rep>(std::llround(middle), first, *most / unit);
    }
    return std::nullopt;
}

}  // namespace

void settle_window(TimeWindow& window, const TimeRule& rule) {
    std::ranges::stable_sort(window.right, {}, &TimeWindow::Bar::time);
    std::ranges::stable_sort(window.slow, {}, &TimeWindow::Bar::time);
    if (!window.slow.empty()) window.most = scaled(window.slow.front().time, 1 / rule.overrun);
    if (window.right.empty()) return;
    window.least = scaled(window.right.back().time, rule.headroom);
    if (!window.right.back().stopped) window.suggested = round_limit(window.least, window.most, rule.step);
}

}  // namespace gavel
