#include "testgen/stress/worst.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "checker/support/deadline.h"
#include "testgen/cost/growth_search.h"
#include "testgen/stress/constants.h"

namespace gavel {
namespace {

using std::chrono::seconds;

constexpr int timing_runs = 3;

bool searches_growth(const StressTest& tester, const StressOptions& options) {
    return options.worst == Cost::time && !options.exhaustive && can_grow(tester.inputs());
}

class WorstSearch {
public:
    WorstSearch(const StressTest& tester, const StressOptions& options, Clock::time_point end, StressResult& result)
        : tester_(tester), options_(options), end_(end), result_(result) {}

    // The result holds the best so far at each step, as any may be cut off.
    void run() {
        if (!result_.finding && !result_.tally.costliest.empty()) result_.worst = result_.tally.costliest.front();
        if (searches_growth(tester_, options_)) return grow();
        finishes_by(end_, [&] { climb(); });
    }

private:
    void climb() {
        if (result_.finding || result_.tally.costliest.empty()) return;
        if (const CaseResult worst = costliest_of(result_.tally.costliest); worst.result.verdict == Verdict::AC) {
            conclude(climb_from(worst), false);
        } else {
            conclude(worst, true);
        }
    }

    Duration time_left() const { return std::chrono::duration_cast<Duration>(end_ - Clock::now()); }

    void conclude(const CaseResult& top, bool is_flaky) {
        if (top.result.verdict == Verdict::AC) {
            result_.worst = top;
        } else {
            result_.worst.reset();
            result_.finding = {top, {top}, is_flaky};
        }
    }

    // The highest of many timings is mostly noise, so each candidate counts with the least of a few runs on its own.
    CaseResult costliest_of(const std::vector<CaseResult>& candidates) const {
        Tally measured;
        for (CaseResult tried : candidates) {
            for (int run = 1; run < timing_runs && time_left() > tried.result.wall; ++run) {
                CaseResult again = tester_.run(tried.test, tried.number);
                if (again.result.verdict != Verdict::AC) return again;
                tried.result.cpu = std::min(tried.result.cpu, again.result.cpu);
                tried.result.memory = std::min(tried.result.memory, again.result.memory);
            }
            measured.add(Tally::of(tried), options_.worst);
        }
        return measured.costliest.front();
    }

    // Varies the costliest input, and goes on from each variant that costs clearly more. Stops at one that fails.
    CaseResult climb_from(CaseResult best) {
        constexpr std::uint64_t most_steps = 60;
        const auto is_costlier = [&](const CaseResult& other) {
            return options_.worst == Cost::time ? other.result.cpu > scaled(best.result.cpu, 1.05)
                                                : other.result.memory.kib() > best.result.memory.kib() + 256;
        };
        search({.end = most_steps, .duration = seconds(15)}, [&](std::uint64_t step) {
            result_.worst = best;
            if (time_left() <= best.result.wall) return false;
            const std::optional<Blob> input = tester_.inputs().vary(best.test.input, step);
            if (!input) return false;
            options_.events.progress({Stage::searching, step, most_steps, "climbing from the costliest"});
            CaseResult tried = tester_.run(tester_.cases().answer(*input, true), best.number);
            if (tried.result.verdict == Verdict::AC && is_costlier(tried)) tried = costliest_of({tried});
            if (tried.result.verdict != Verdict::AC || is_costlier(tried)) best = std::move(tried);
            return best.result.verdict == Verdict::AC;
        });
        return best;
    }

    void search_patterns(GrowthResult& found) const {
        constexpr std::uint64_t patterns_for_a_case = 20;
        constexpr std::uint64_t patterns_to_explain = 200;  // a time-out that is known already
        const std::unique_ptr<const Counter> counter = tester_.counter_for(*options_.source);
        GrowthOptions options{.seed = options_.seed,
                              .tries_full_size = !result_.finding,
                              .measures_growth = true,
                              .slowest_run = result_.finding ? tester_.limits().cpu : result_.tally.most_cpu,
                              .jobs = options_.jobs,
                              .events = options_.events};
        if (counter) {
            const SourceTokens tokens(*syntax_of(options_.source->language), counter->main_file().content);
            options.constants = constants_in(tokens).numbers;
        }
        if (options_.duration) {
            // The rest is for timing the best again.
            options.duration = scaled(std::max(time_left(), Duration()), 0.93);
        } else {
            options.most_patterns = patterns_for_a_case * result_.tally.cases;
        }
        if (result_.finding) {
            options.most_patterns = patterns_to_explain;
            options.duration = std::min<Duration>(options.duration.value_or(seconds(10)), seconds(10));
        }
        const auto judge = [&](const Case& test) { return tester_.run(test, result_.tally.cases).result; };
        search_growth({tester_.cases(), counter.get(), tester_.limits().cpu, judge}, options, found);
    }

    void grow() {
        if (result_.finding && result_.finding->original.result.verdict != Verdict::TLE) return;
        GrowthResult found;
        finishes_by(end_, [&] { search_patterns(found); });
        result_.out_of_time = false;  // the cases had only their share of it
        result_.patterns = found.patterns;
        result_.growth = std::move(found.growth);
        if (result_.finding) return;
        std::vector<CaseResult> candidates = result_.tally.costliest;
        candidates.resize(std::min<std::size_t>(candidates.size(), 2));
        if (found.costliest) {
            CaseResult grown{result_.tally.cases, found.costliest->test, std::move(found.costliest->result)};
            finishes_by(end_, [&] {
                const Case test = tester_.cases().answer(grown.test.input, true);
                // Its answer has not been checked yet.
                if (test.answered && grown.result.verdict == Verdict::AC) grown = tester_.run(test, grown.number);
                grown.test = test;
            });
            result_.by_pattern = true;
            if (grown.result.verdict != Verdict::AC) return conclude(grown, false);
            result_.tally.most_cpu = std::max(result_.tally.most_cpu, grown.result.cpu);
            result_.tally.most_memory = std::max(result_.tally.most_memory, grown.result.memory);
            candidates.insert(candidates.begin(), std::move(grown));
        }
        if (candidates.empty()) return;
        CaseResult top = std::ranges::max(candidates, {}, [](const CaseResult& each) { return each.result.cpu; });
        finishes_by(end_, [&] { top = costliest_of(candidates); });
        result_.by_pattern = top.number == result_.tally.cases;
        conclude(top, true);
    }

    const StressTest& tester_;
    const StressOptions& options_;
    Clock::time_point end_;
    StressResult& result_;
};

}  // namespace

std::optional<Duration> time_for_cases(const StressTest& tester, const StressOptions& options) {
    if (!options.duration || !options.worst) return options.duration;
    return scaled(*options.duration, searches_growth(tester, options) ? 0.25 : tester.inputs().grows() ? 0.6 : 0.9);
}

void find_worst(const StressTest& tester, const StressOptions& options, Clock::time_point end, StressResult& result) {
    WorstSearch(tester, options, end, result).run();
}

}  // namespace gavel
