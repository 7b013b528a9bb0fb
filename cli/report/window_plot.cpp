#include "cli/report/window_plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/report/json_forms.h"

namespace gavel::cli {
namespace {

constexpr std::size_t plot_width = 40;
constexpr std::size_t most_bars = 5;  // on each side of the window

std::size_t column_of(const TimeWindow& window, Duration time) {
    const double share = std::min(in_seconds(time) / in_seconds(window.reach), 1.0);
    return static_cast<std::size_t>(std::lround(share * plot_width));
}

Words bar_row(const TimeWindow& window, const TimeWindow::Bar& bar, Style style) {
    std::string line(column_of(window, bar.time) + 1, '=');
    if (bar.stopped) line.back() = '>';
    const std::size_t limit = column_of(window, window.limit);
    line.resize(std::max(line.size(), limit + 1), ' ');
    line[limit] = '|';
    return {printable_line(bar.tests.empty() ? bar.submission : bar.submission + " on " + bar.tests),
            (bar.stopped ? "> " : "") + format_duration(bar.time), styled(line, style)};
}

Words window_row(const TimeWindow& window) {
    const std::size_t first = column_of(window, window.least);
    const std::size_t last = column_of(window, window.most.value_or(window.reach));
    std::string line = std::string(first, ' ') + std::string(last - first + 1, '#');
    line[column_of(window, *window.suggested)] = '*';
    return {styled("window", Style::bold), "", styled(line, Style::bold)};
}

std::string window_advice(const TimeWindow& window, const TimeRule& rule) {
    if (window.right.empty()) return "No submission that must be in time has run, so there is no window.\n";
    const TimeWindow::Bar& right = window.right.back();
    if (right.stopped) {
        return fmt::format("{} does not end within {}; give a higher --time-limit to see the window.\n",
                           printable_line(right.submission), format_duration(right.time));
    }
    const std::string suggested = window.suggested ? styled(format_duration(*window.suggested), Style::bold) : "";
    if (!window.most) {
        return fmt::format("Suggested time limit: {}. It must be at least {}, and no slow submission bounds it.\n",
                           suggested, format_duration(window.least));
    }
    const TimeWindow::Bar& slow = window.slow.front();
    if (window.suggested) {
        return fmt::format(
            "Suggested time limit: {}. Any limit from {} to {}{} keeps both margins.\n{}", suggested,
            format_duration(window.least), slow.stopped ? "at least " : "", format_duration(*window.most),
            *window.suggested % rule.step == Duration{}
                ? ""
                : "It is finer than the problem's time resolution of " + format_duration(rule.step) + ".\n");
    }
    return fmt::format(
        "No time limit keeps both margins: it must be at least {} ({} times {}), and at most {} ({} divided by "
        "{}).\n{}\n",
        format_duration(window.least), rule.headroom, printable_line(right.submission), format_duration(*window.most),
        printable_line(slow.submission), rule.overrun,
        slow.stopped ? "That one was stopped, so a higher --time-limit may show a window."
                     : "Harder tests may open a window.");
}

Json bars_json(const std::vector<TimeWindow::Bar>& bars) {
    Json list = Json::array();
    for (const TimeWindow::Bar& bar : bars) {
        list.push_back({{"path", bar.submission},
                        {"tests", or_null(bar.tests)},
                        {"cpu_ms", in_milliseconds(bar.time)},
                        {"stopped", bar.stopped}});
    }
    return list;
}

}  // namespace

std::string window_plot(const TimeWindow& window, const TimeRule& rule) {
    const std::string end = format_duration(window.reach);
    std::vector<Words> rows{{"slowest run", "", fmt::format("{:{}}{}", "0", plot_width + 1 - end.size(), end)}};
    for (std::size_t at = window.right.size() - std::min(window.right.size(), most_bars); at < window.right.size();
         ++at)
        rows.push_back(bar_row(window, window.right[at], Style::good));
    if (window.suggested) rows.push_back(window_row(window));
    for (std::size_t at = 0; at < std::min(window.slow.size(), most_bars); ++at)
        rows.push_back(bar_row(window, window.slow[at], Style::bad));
    const std::string legend =
        fmt::format("  | is the limit of {}{}", format_duration(window.limit),
                    window.suggested ? ", # are the limits that work, and * is the suggestion." : ".");
    return "\n" + format_table(rows, "lrl", "  ") + styled(legend, Style::dim) + "\n\n" + window_advice(window, rule);
}

Json window_json(const TimeWindow& window) {
    const auto milliseconds = [](std::optional<Duration> time) { return time ? Json(in_milliseconds(*time)) : Json(); };
    return {{"least_ms", window.right.empty() ? Json() : milliseconds(window.least)},
            {"most_ms", milliseconds(window.most)},
            {"suggested_ms", milliseconds(window.suggested)},
            {"right", bars_json(window.right)},
            {"slow", bars_json(window.slow)}};
}

}  // namespace gavel::cli
