#include "testgen/cost/growth.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "checker/support/text.h"

namespace gavel {
namespace {

using Points = std::vector<GrowthCurve::Point>;

struct Term {
    double power = 0;
    double logs = 0;

    double at(std::int64_t size) const {
        const auto n = static_cast<double>(size);
        return std::pow(n, power) * std::pow(std::log2(n + 1), logs);
    }
};

struct Order {
    std::string_view name;  // # stands for the size
    Term leading;
    Term lesser;       // that usually comes with it
    double doubt = 1;  // how many times better than the others it must fit
};

// A little n√n beside much n bends like n log n, and fits the scatter of its points about as well.
constexpr Order usual_orders[] = {
    {"constant", {0, 0}, {-1, 0}}, {"log #", {0, 1}, {0, 0}},    {"√#", {0.5, 0}, {0, 0}},       {"#", {1, 0}, {0, 0}},
    {"# log #", {1, 1}, {1, 0}},   {"# log² #", {1, 2}, {1, 1}}, {"#√#", {1.5, 0}, {1, 0}, 1.5}, {"#²", {2, 0}, {1, 0}},
    {"#² log #", {2, 1}, {2, 0}},  {"#³", {3, 0}, {2, 0}},       {"#⁴", {4, 0}, {3, 0}}};

// The relative error of the best sum of the order's two terms. The lesser may add much, but can take away only a
// little.
double misfit(const Order& order, const Points& points) {
    constexpr int steps = 100;
    // More where there is a logarithm: a sort that leaves runs of 16 alone does n log(n/16) steps.
    const double least_lesser = order.leading.logs == 1 ? -0.35 : -0.2;
    constexpr double most_lesser = 0.75;
    const std::int64_t last = points.back().size;
    double best = INFINITY;
    for (int step = 0; step <= 2 * steps; ++step) {
        // Its share at the last point, in steps that are finest near none.
        const double lesser = std::pow(static_cast<double>(step - steps) / steps, 5);
        if (lesser < least_lesser || lesser > most_lesser) continue;
        double sum = 0;
        double squares = 0;
        for (const auto& [size, work] : points) {
            const double model = (1 - lesser) * order.leading.at(size) / order.leading.at(last) +
                                 lesser * order.lesser.at(size) / order.lesser.at(last);
            const double error = std::log(static_cast<double>(work + 1) / std::max(model, 1e-300));
            sum += error;
            squares += error * error;
        }
        const auto count = static_cast<double>(points.size());
        best = std::min(best, std::sqrt(std::max(squares / count - sum * sum / count / count, 0.0)));
    }
    return best;
}

double power_between(const GrowthCurve::Point& first, const GrowthCurve::Point& last) {
    return std::log(static_cast<double>(last.work + 1) / static_cast<double>(first.work + 1)) /
           std::log(static_cast<double>(last.size) / static_cast<double>(first.size));
}

std::string_view whole_power(const GrowthCurve::Point& first, const GrowthCurve::Point& last) {
    constexpr std::string_view powers[] = {"constant", "#", "#²", "#³", "#⁴", "exponential"};
    return powers[std::lround(std::clamp(power_between(first, last), 0.0, 5.0))];
}

std::string_view order_by_time(const Points& points) {
    constexpr std::uint64_t least_telling_time = 15'000;
    const auto first = std::ranges::find_if(points, [](const auto& point) { return point.work >= least_telling_time; });
    if (std::distance(first, points.end()) < 3) return "";
    return whole_power(*first, points.back());
}

// An input of one size can happen to be easy, as when no edge leaves the first vertex.
Points without_dips(const Points& all) {
    Points points;
    for (const GrowthCurve::Point& point : all) {
        if (points.empty() || point.work >= points.back().work - points.back().work / 4) points.push_back(point);
    }
    return points;
}

// A pattern is not of quite one shape at each size: its random values are drawn anew, and its strides wrap round in
// other ways. That scatter can pass for a slow rise, so an order must plainly beat the simpler one before it. Either it
// fits far better, or the work leaves the simpler order behind even without the point at one end.
bool plainly_beats(const Order& order, const Order& simpler, const Points& points) {
    constexpr double far_better = 3;
    constexpr double plain_rise = 1.4;
    const auto share = [&](std::size_t at) {
        return static_cast<double>(points[at].work + 1) / simpler.leading.at(points[at].size);
    };
    const std::size_t last = points.size() - 1;
    return far_better * misfit(order, points) < misfit(simpler, points) ||
           std::min(share(last) / share(1), share(last - 1) / share(0)) > plain_rise;
}

// The others are too far from the order before them, or are a logarithm alone, which never rises much.
bool is_easily_mistaken(const Order& order) {
    return order.leading.power >= 3 || (order.leading.power > 0 && order.leading.logs > 0);
}

std::string_view order_by_count(const Points& points) {
    constexpr std::size_t fewest_points = 4;
    constexpr double steepest_power = 4.6;
    constexpr double close_enough = 0.03;
    constexpr double too_erratic = 0.7;
    if (points.size() < fewest_points) return "";
    if (power_between(points[points.size() - 3], points.back()) > steepest_power) return "exponential";
    std::vector<double> misfits;
    for (const Order& order : usual_orders) misfits.push_back(order.doubt * misfit(order, points));
    const double least = std::ranges::min(misfits);
    if (least > too_erratic) return "";
    const double allowed = std::max(close_enough, least + std::min(least / 2, close_enough));
    auto at = std::ranges::find_if(misfits, [&](double error) { return error <= allowed; }) - misfits.begin();
    while (is_easily_mistaken(usual_orders[at]) && !plainly_beats(usual_orders[at], usual_orders[at - 1], points)) --at;
    return usual_orders[at].name;
}

}  // namespace

std::string order_of_growth(const Points& points, std::string_view size, bool counted) {
    return replace_all(std::string(counted ? order_by_count(without_dips(points)) : order_by_time(points)), "#", size);
}

bool outgrows(const Points& times, const Points& counts, std::uint64_t start_up) {
    constexpr std::uint64_t least_top_time = 25'000;
    constexpr double few_steps = 100;
    const double noise = 1500 + static_cast<double>(start_up) / 10;
    // How many times more the time rises than the count.
    const auto excess = [&](std::size_t from, std::size_t to) {
        const double counted =
            (static_cast<double>(counts[to].work) + few_steps) / (static_cast<double>(counts[from].work) + few_steps);
        return static_cast<double>(times[to].work) / (static_cast<double>(times[from].work) + noise) /
               std::max(counted, 1.0);
    };
    // One slow run makes one step steep, so the other must be too, unless it is too short to tell.
    const bool is_steady =
        excess(1, 2) > 1.3 && (static_cast<double>(times[1].work) < 10 * noise || excess(0, 1) > 1.2);
    return times[2].work >= least_top_time && is_steady && excess(0, 2) > 2.3;
}

std::string order_of_times(const Points& times, std::string_view size) {
    constexpr std::uint64_t least_exact_time = 5000;
    return replace_all(std::string(whole_power(times[times[0].work < least_exact_time ? 1 : 0], times[2])), "#", size);
}

}  // namespace gavel
