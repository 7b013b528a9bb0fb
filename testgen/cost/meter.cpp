#include "testgen/cost/meter.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "checker/support/deadline.h"

namespace gavel::growth {
namespace {

constexpr double longest_plotted_run = 0.15;
constexpr std::size_t most_plotted = 8;

struct SizedWork {
    Integer scale = 0;
    spec::Values sizes;
    double work = 0;
};

using SizedWorks = std::deque<SizedWork>;

// Halving keeps a size in step with the powers of two, on which the work often turns.
double ratio_of_scales(Integer full) {
    return full >= 1000 ? 2 : full >= 100 ? std::sqrt(2.0) : 1.15;
}

Clock::time_point part_of_the_way(Clock::time_point end, double share) {
    const Clock::time_point now = Clock::now();
    return end == Clock::time_point::max() ? end : now + scaled(std::chrono::duration_cast<Duration>(end - now), share);
}

SizedWorks measure_scales(const Meter& meter, Integer full, const Pattern& pattern, Integer start,
                          Clock::time_point end) {
    const double ratio = ratio_of_scales(full);
    const auto scale_at = [&](int below_full) {
        if (below_full == 0) return full;
        return static_cast<Integer>(std::round(static_cast<double>(full) / std::pow(ratio, below_full)));
    };
    const auto measure = [&](Integer scale, Clock::time_point latest) {
        std::optional<SizedWork> work;
        finishes_by(latest, [&] {
            auto measured = meter.measure(pattern, {.size = scale, .in_proportion = true}, longest_plotted_run);
            if (measured && measured->counts && !measured->counts->capped && meter.is_valid(*measured))
                work = SizedWork{scale, std::move(measured->sizes), meter.net_work(*measured->counts)};
        });
        return work;
    };
    // The rest is for the least sizes, without which there may be no order.
    const Clock::time_point end_of_rise = part_of_the_way(end, 0.75);
    int first = 0;
    while (scale_at(first) > start) ++first;
    SizedWorks works;
    for (int below = first; below >= 0; --below) {
        const Clock::time_point begun = Clock::now();
        if (!works.empty() && scale_at(below) == works.back().scale) continue;
        std::optional<SizedWork> next = measure(scale_at(below), end_of_rise);
        if (!next) break;
        const double rise = works.empty() || !meter.counts() ? 1 : next->work / works.back().work;
        works.push_back(std::move(*next));
        if (works.back().work * rise > (meter.counts() ? 1 : 3) * longest_plotted_run * meter.work_per_second()) break;
        if (works.size() > 1 && Clock::now() + scaled(since(begun), std::max(rise, ratio)) > end_of_rise) break;
    }
    while (works.size() > most_plotted) works.pop_front();
    // The least sizes say little of the order.
    const Integer least = full >= 1000 ? 16 : 4;
    for (int below = first + 1; works.size() < (meter.counts() ? most_plotted - 2 : 4) && scale_at(below) >= least;
         ++below) {
        if (!works.empty() && scale_at(below) == works.front().scale) continue;
        if (std::optional<SizedWork> next = measure(scale_at(below), end)) works.push_front(std::move(*next));
    }
    return works;
}

// The first size that keeps pace with the scale.
std::optional<std::size_t> leading_size(const SizedWorks& works) {
    if (works.size() < 2) return std::nullopt;
    const SizedWork& first = works.front();
    const SizedWork& last = works.back();
    const double pace = static_cast<double>(last.scale) / static_cast<double>(first.scale);
    for (std::size_t node = 0; node < last.sizes.size(); ++node) {
        const auto from = static_cast<double>(first.sizes[node]);
        if (from > 0 && static_cast<double>(last.sizes[node]) > from * std::pow(pace, 0.8)) return node;
    }
    return std::nullopt;
}

}  // namespace

Meter::Meter(const GrowthSubject& subject, const Patterns& patterns) : subject_(subject), patterns_(patterns) {
    std::optional<std::uint64_t> least;
    for (std::uint64_t seed = 0; seed < 2; ++seed) {
        const auto measured = measure(patterns.uniform(seed), {.size = 1, .in_proportion = true}, longest_plotted_run);
        if (measured && measured->counts && !measured->counts->capped)
            least = std::min(least.value_or(UINT64_MAX), measured->counts->work);
    }
    fixed_work_ = least.value_or(0);
}

double Meter::work_per_second() const {
    return counts() ? static_cast<double>(subject_.counter->work_per_second()) : 1e6;
}

double Meter::net_work(const Counts& counts) const {
    return static_cast<double>(std::max(counts.work, fixed_work_ + 1) - fixed_work_);
}

std::optional<Measured> Meter::make(const Pattern& pattern, const Scale& scale) const {
    std::optional<PatternInput> input = input_of(patterns_, pattern, scale);
    if (!input) return std::nullopt;
    const Cases& cases = subject_.cases;
    return Measured{{cases.inputs->from_spec(Blob::of(input->text)), {}, cases.options, false},
                    std::move(input->sizes)};
}

std::optional<Measured> Meter::measure(const Pattern& pattern, const Scale& scale, double seconds) const {
    std::optional<Measured> measured = make(pattern, scale);
    if (!measured) return std::nullopt;
    if (counts()) {
        measured->counts = subject_.counter->count(
            measured->test, fixed_work_ + static_cast<std::uint64_t>(seconds * work_per_second()));
    } else if (is_valid(*measured)) {
        const TestResult result = subject_.judge(measured->test);
        if (result.verdict == Verdict::AC) measured->counts = Counts{static_cast<std::uint64_t>(result.cpu.count())};
    }
    return measured;
}

Growth measure_growth(const Meter& meter, const Patterns& patterns, const Pattern* worst, const Pattern& random,
                      Integer start, Clock::time_point end) {
    const Integer full = patterns.sizes().full();
    const Clock::time_point halfway = part_of_the_way(end, 0.5);
    const SizedWorks worst_works =
        worst != nullptr ? measure_scales(meter, full, *worst, start, halfway) : SizedWorks();
    const SizedWorks random_works = measure_scales(meter, full, random, start, end);
    const std::optional<std::size_t> size = leading_size(random_works.size() < 2 ? worst_works : random_works);
    Growth growth{"n", meter.counts()};
    if (!size) return growth;
    const spec::Node& node = patterns.spec().nodes[*size];
    if (!node.name.empty()) growth.size = node.kind == spec::Kind::word ? "len(" + node.name + ")" : node.name;
    // A pattern may keep this size low while others grow, so a point stands at the most that its scale allows.
    const auto curve_of = [&](const SizedWorks& works) {
        GrowthCurve curve;
        for (const SizedWork& each : works) {
            const Integer most = patterns.sizes().most(*size, patterns.spec().ranges[*size].high,
                                                       {.size = each.scale, .in_proportion = true});
            if (curve.points.empty() || most > curve.points.back().size)
                curve.points.push_back({most, static_cast<std::uint64_t>(each.work)});
        }
        curve.order = order_of_growth(curve.points, growth.size, growth.counted);
        return curve;
    };
    growth.worst = curve_of(worst_works);
    growth.random = curve_of(random_works);
    return growth;
}

}  // namespace gavel::growth
