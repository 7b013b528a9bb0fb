#include "cli/report/growth_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "checker/language/source.h"
#include "cli/report/json_forms.h"

namespace gavel::cli {
namespace {

std::string growth_sentence(const Growth& growth, std::string_view worst) {
    const auto about = [](const std::string& order) {
        return order == "constant" || order == "exponential" ? order : "about " + order;
    };
    const std::string& steep = growth.worst.order;
    const std::string& usual = growth.random.order;
    const bool is_timed = !growth.counted || !growth.worst.times.empty() || !growth.random.times.empty();
    const std::string_view what = is_timed ? "Time" : "Work";
    if (steep.empty() && usual.empty()) return fmt::format("{} at each size, which does not tell how it grows:", what);
    if (steep.empty()) return fmt::format("{}: {} on random inputs", what, about(usual));
    if (usual.empty()) return fmt::format("{}: {} on {}", what, about(steep), worst);
    if (steep == usual) return fmt::format("{}: {}, on {} and on random ones", what, about(steep), worst);
    return fmt::format("{}: {} on {}; {} on random ones", what, about(steep), worst, usual);
}

std::string uncounted_note(const Growth& growth) {
    std::vector<Words> table;
    for (const GrowthCurve* const curve : {&growth.worst, &growth.random}) {
        if (curve->times.empty()) continue;
        Words& row = table.emplace_back(Words{curve == &growth.worst ? "worst" : "random"});
        for (const auto& [size, time] : curve->times) {
            row.push_back(fmt::format("{} at {} = {}", format_duration(Duration(static_cast<Duration::rep>(time))),
                                      printable_line(growth.size), format_count(static_cast<std::uint64_t>(size))));
        }
    }
    if (table.empty()) return "";
    return "The CPU time grows faster than the count below, so the rest is inside library calls:\n" +
           format_table(table, "lrrr", "  ") + '\n';
}

// A row for each size. Sizes and bars are both on a scale of logarithms, so a power is a straight edge.
std::string growth_plot(const Growth& growth) {
    constexpr double widest_bar = 36;
    struct Row {
        std::optional<std::uint64_t> random, worst;
    };
    std::map<std::int64_t, Row> rows;
    double least = INFINITY;
    double most = 0;
    const auto height = [](std::uint64_t work) { return std::log2(static_cast<double>(work + 1)); };
    for (const GrowthCurve* const curve : {&growth.random, &growth.worst}) {
        for (const auto& [size, work] : curve->points) {
            (curve == &growth.random ? rows[size].random : rows[size].worst) = work;
            least = std::min(least, height(work));
            most = std::max(most, height(work));
        }
    }
    const auto bar = [&](const std::optional<std::uint64_t>& work) -> std::size_t {
        if (!work) return 0;
        return 1 + static_cast<std::size_t>((height(*work) - least) / std::max(most - least, 4.0) * (widest_bar - 1));
    };
    const auto amount = [&](const std::optional<std::uint64_t>& work) {
        if (!work) return std::string();
        return growth.counted ? format_count(*work) : format_duration(Duration(static_cast<Duration::rep>(*work)));
    };
    std::vector<Words> table{{printable_line(growth.size), "random", "worst", "o random, # worst (log scale)"}};
    for (const auto& [size, row] : rows) {
        std::string bars(std::max(bar(row.random), bar(row.worst)), '.');
        if (row.random) bars[bar(row.random) - 1] = 'o';
        if (row.worst) bars[bar(row.worst) - 1] = '#';
        table.push_back({format_count(static_cast<std::uint64_t>(size)), amount(row.random), amount(row.worst), bars});
    }
    return format_table(table, "rrrl", "  ");
}

std::string_view what_is_counted(const Growth& growth, std::string_view language) {
    if (!growth.counted) return "The plot is of CPU time.";
    return is_c_or_cpp(language)
               ? "The plot counts basic blocks. Of the C library it counts only memmove, memcpy, memset and strlen."
               : "The plot counts the lines that ran, and nothing inside built-ins or libraries.";
}

Json growth_curve_json(const GrowthCurve& curve) {
    Json points = Json::array();
    for (const auto& [size, work] : curve.points) points.push_back({{"size", size}, {"work", work}});
    Json times = Json::array();
    for (const auto& [size, time] : curve.times) times.push_back({{"size", size}, {"microseconds", time}});
    return {{"order", or_null(curve.order)}, {"points", points}, {"times", times}};
}

}  // namespace

std::string format_growth(const Growth& growth, bool is_shown_input, const std::string& language) {
    if (growth.worst.points.size() < 2 && growth.random.points.size() < 2) return "";
    const std::string sentence = growth_sentence(growth, is_shown_input ? "this input" : "the costliest pattern");
    return fmt::format("\n{}\n{}{}{}\n", printable_line(sentence), uncounted_note(growth), growth_plot(growth),
                       what_is_counted(growth, language));
}

Json growth_to_json(const Growth& growth, bool is_shown_input) {
    return {{"size", growth.size},
            {"unit", growth.counted ? "steps" : "microseconds"},
            {"of_saved_input", is_shown_input},
            {"worst", growth_curve_json(growth.worst)},
            {"random", growth_curve_json(growth.random)}};
}

}  // namespace gavel::cli
