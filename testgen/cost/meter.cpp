#include "testgen/cost/meter.h"

#include <algorithm>
#include <array>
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
    Case test;
    Duration cpu{};   // of the counting build
    Duration wall{};  // with the making of the input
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
        const Clock::time_point begun = Clock::now();
        if (begun >= latest) return work;
        finishes_by(latest, [&] {
            auto measured = meter.measure(pattern, {.size = scale, .in_proportion = true}, longest_plotted_run);
            if (!measured || !measured->counts || measured->counts->capped || !meter.is_valid(*measured)) return;
            work = SizedWork{scale,          std::move(measured->sizes), meter.net_work(*measured->counts),
                             measured->test, measured->counts->cpu,      since(begun)};
        });
        return work;
    };
    // The rest is for the least sizes, without which there may be no order.
    const Clock::time_point end_of_rise = part_of_the_way(end, 0.75);
    int first = 0;
    while (scale_at(first) > start) ++first;
    SizedWorks works;
    for (int below = first; below >= 0; --below) {
        if (!works.empty() && scale_at(below) == works.back().scale) continue;
        std::optional<SizedWork> next = measure(scale_at(below), end_of_rise);
        if (!next) break;
        const double rise = works.empty() || !meter.counts() ? 1 : next->work / works.back().work;
        works.push_back(std::move(*next));
        const SizedWork& last = works.back();
        if (last.work * rise > (meter.counts() ? 1 : 3) * longest_plotted_run * meter.work_per_second()) break;
        if (const Duration net = last.cpu - meter.start_up();
            in_seconds(net) > longest_plotted_run && meter.is_unexplained(net, last.work))
            break;
        if (works.size() > 1 && Clock::now() + scaled(last.wall, std::max(rise, ratio)) > end_of_rise) break;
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

// The times at the largest scale and at about a half and a quarter of it, if they outgrow the counts. The sizes of the
// points are scales.
std::vector<GrowthCurve::Point> uncounted_times(const Meter& meter, const SizedWorks& works, Clock::time_point end) {
    constexpr int most_rounds = 2;
    if (works.size() < 3 || !meter.is_unexplained(works.back().cpu - meter.start_up(), works.back().work)) return {};
    const auto half_of = [&](std::size_t at, std::size_t least) {
        const Integer half = works[at].scale / 2 + 1;
        for (--at; at > least && works[at].scale > half;) --at;
        return at;
    };
    const std::size_t middle = half_of(works.size() - 1, 1);
    // The first shows what the start of a run costs.
    const std::array runs{&works.front(), &works[half_of(middle, 0)], &works[middle], &works.back()};
    std::array<Duration, 4> least{};
    std::ranges::transform(runs, least.begin(), &SizedWork::cpu);
    Duration needed{};
    for (const SizedWork* const run : runs) needed += run->wall;

    // Noise and counting only add time, so the least is kept. Half a round would bend the curve.
    for (int round = 0; round < most_rounds && Clock::now() + needed < end; ++round) {
        finishes_by(end, [&] {
            std::array<Duration, 4> again = least;
            for (std::size_t at = 0; at < runs.size(); ++at) {
                const std::optional<Duration> cpu = meter.time(runs[at]->test);
                if (!cpu) return;
                again[at] = std::min(again[at], *cpu);
            }
            least = again;
        });
    }
    const Duration start_up = std::min(meter.start_up(), std::ranges::min(least));
    std::vector<GrowthCurve::Point> times;
    std::vector<GrowthCurve::Point> counts;
    for (std::size_t at = 1; at < runs.size(); ++at) {
        times.push_back({runs[at]->scale, static_cast<std::uint64_t>((least[at] - start_up).count())});
        counts.push_back({runs[at]->scale, static_cast<std::uint64_t>(runs[at]->work)});
    }
    if (!outgrows(times, counts, static_cast<std::uint64_t>(start_up.count()))) times.clear();
    return times;
}

// The search goes by counts, so the pattern that it holds for the costliest may be quick where random inputs are slow.
bool is_quicker(const SizedWorks& works, const SizedWorks& others) {
    return !works.empty() && std::ranges::any_of(others, [&](const SizedWork& other) {
        return other.scale <= works.back().scale && other.cpu > 2 * works.back().cpu;
    });
}

bool ends_too_soon(const Meter& meter, const SizedWorks& works, Integer full) {
    return meter.counts() && !works.empty() && works.back().scale < full &&
           works.back().work < meter.work_per_second() / 200 &&
           works.back().cpu < meter.start_up() + std::chrono::milliseconds(25);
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
        if (!measured || !measured->counts || measured->counts->capped) continue;
        start_up_ = least ? std::min(start_up_, measured->counts->cpu) : measured->counts->cpu;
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

bool Meter::is_unexplained(Duration cpu, double work) const {
    // Counting and misses of the cache make a step several times slower than usual.
    constexpr double slowest_step = 20;
    return counts() && cpu > std::chrono::milliseconds(20) && in_seconds(cpu) > slowest_step * work / work_per_second();
}

std::optional<Duration> Meter::time(const Case& test) const {
    const TestResult result = subject_.judge(test);
    return result.verdict == Verdict::AC ? std::optional(result.cpu) : std::nullopt;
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
        if (const auto cpu = time(measured->test)) measured->counts = Counts{static_cast<std::uint64_t>(cpu->count())};
    }
    return measured;
}

Growth measure_growth(const Meter& meter, const Patterns& patterns, const Pattern* worst, const Pattern& random,
                      Integer start, bool is_slow, Clock::time_point end) {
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
    const auto size_at = [&](Integer scale) {
        return patterns.sizes().most(*size, patterns.spec().ranges[*size].high, {.size = scale, .in_proportion = true});
    };
    const auto curve_of = [&](const SizedWorks& works, Clock::time_point latest) {
        GrowthCurve curve;
        for (const SizedWork& each : works) {
            const Integer most = size_at(each.scale);
            if (curve.points.empty() || most > curve.points.back().size)
                curve.points.push_back({most, static_cast<std::uint64_t>(each.work)});
        }
        curve.times = uncounted_times(meter, works, latest);
        curve.order = curve.times.empty() ? order_of_growth(curve.points, growth.size, growth.counted)
                                          : order_of_times(curve.times, growth.size);
        if (is_slow && ends_too_soon(meter, works, full)) curve.order.clear();
        for (GrowthCurve::Point& point : curve.times) point.size = size_at(point.size);
        return curve;
    };
    growth.worst = curve_of(worst_works, part_of_the_way(end, 0.5));
    growth.random = curve_of(random_works, end);
    if (!growth.random.times.empty() && growth.worst.times.empty() && is_quicker(worst_works, random_works))
        growth.worst = {};
    return growth;
}

}  // namespace gavel::growth
