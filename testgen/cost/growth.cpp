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

std::string_view order_by_time(const Points& points) {
    constexpr std::uint64_t least_telling_time = 15'000;
    const auto first = std::ranges::find_if(points, [](const auto& point) { return point.work >= least_telling_time; });
    if (std::distance(first, points.end()) < 3) return "";
    constexpr std::string_view powers[] = {"constant", "#", "#²", "#³", "#⁴", "exponential"};
    return powers[std::lround(std::clamp(power_between(*first, points.back()), 0.0, 5.0))];
}

// An input of one size can happen to be easy, as when no edge leaves the first vertex.
Points without_dips(const Points& all) {
    Points points;
    for (const GrowthCurve::Point& point : all) {
        if (points.empty() || point.work >= points.back().work - points.back().work / 4) points.push_back(point);
    }
    return points;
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
    return usual_orders[std::ranges::find_if(misfits, [&](double error) { return error <= allowed; }) - misfits.begin()]
        .name;
}

}  // namespace

std::string order_of_growth(const Points& points, std::string_view size, bool counted) {
    return replace_all(std::string(counted ? order_by_count(without_dips(points)) : order_by_time(points)), "#", size);
}

}  // namespace gavel
