#include "testgen/stress/stress.h"

#include <algorithm>

#include "testgen/stress/checkpoint.h"

namespace gavel {
namespace {

constexpr int confirming_runs = 2;

SearchOptions search_options(const StressOptions& options) {
    return {
        .duration = options.duration, .keep_going = options.keep_going, .worst = options.worst, .warn = options.warn};
}

void search_from_tally(const Rig& rig, RangeRunner& runner, const StressOptions& options, StressResult& result,
                       Checkpoint* checkpoint) {
    const std::uint64_t possible = rig.generated() == nullptr ? reference::board_count : UINT64_MAX;
    SearchOptions searching = search_options(options);
    searching.end = result.resumed + std::min(options.cases.value_or(UINT64_MAX), possible - result.resumed);
    const std::uint64_t total = options.cases || options.exhaustive ? searching.end : 0;
    const Clock::time_point started = Clock::now();
    searching.on_progress = [&](const Tally& tally) {
        result.elapsed = since(started);
        options.on_progress(StressPhase::searching, tally.cases, total, tally.first_failure ? tally.failures() : 0);
        // A search that stops at a failure must find it again if it is resumed.
        if (checkpoint != nullptr && (options.keep_going || !tally.first_failure)) checkpoint->save_if_due(tally);
    };
    search(runner, rig.source(), searching, result.tally);
    result.exhausted = result.tally.cases == possible;
}

void search_exhaustively(const Rig& rig, RangeRunner& runner, const StressOptions& options, StressResult& result) {
    Checkpoint checkpoint(rig, search_options(options));
    if (auto earlier = options.restart ? std::nullopt : checkpoint.load()) result.tally = std::move(*earlier);
    result.resumed = result.tally.cases;
    const auto leave_checkpoint = [&] {
        const bool over = result.exhausted || (result.tally.first_failure && !options.keep_going);
        over ? checkpoint.remove() : checkpoint.save(result.tally);
        result.resumable = !over;
    };
    try {
        search_from_tally(rig, runner, options, result, &checkpoint);
    } catch (...) {
        leave_checkpoint();
        throw;
    }
    leave_checkpoint();
}

// Runs the trial's case again, and takes the new evidence if the verdict is the same.
bool repeats(const Rig& rig, Trial& trial, int runs) {
    for (int run = 0; run < runs; ++run) {
        Trial again = rig.run(trial.test, trial.number);
        if (again.result.verdict != trial.result.verdict) return false;
        trial = std::move(again);
    }
    return true;
}

void examine(const Rig& rig, const StressOptions& options, Finding& finding) {
    const bool slow = finding.original.result.verdict == Verdict::TLE;
    finding.flaky = !repeats(rig, finding.original, slow ? 1 : confirming_runs);
    finding.shrunk.smallest = finding.original;
    if (finding.flaky || !options.shrink_time) return;
    const auto on_progress = [&](std::uint64_t tries) { options.on_progress(StressPhase::shrinking, tries, 0, 0); };
    shrink(rig, {*options.shrink_time, options.jobs, options.warn, on_progress}, finding.shrunk);
    const bool changed = finding.shrunk.smallest.test.input.fd() != finding.original.test.input.fd();
    if (!changed || repeats(rig, finding.shrunk.smallest, 1)) return;
    options.warn("a smaller input failed once and not again, so the input is as it was found");
    finding.shrunk.smallest = finding.original;
}

// The highest of many timings is mostly noise, so each candidate counts with the least of a few runs on its own.
Trial costliest_of(const Rig& rig, const std::vector<Trial>& candidates, Cost cost) {
    std::vector<Trial> measured;
    for (Trial trial : candidates) {
        for (int run = 0; run < confirming_runs; ++run) {
            Trial again = rig.run(trial.test, trial.number);
            if (again.result.verdict != Verdict::AC) return again;
            trial.result.cpu = std::min(trial.result.cpu, again.result.cpu);
            trial.result.memory = std::min(trial.result.memory, again.result.memory);
        }
        keep_if_costly(measured, trial, cost);
    }
    return measured.front();
}

void conclude(const Rig& rig, const StressOptions& options, StressResult& result) {
    if (result.finding) return examine(rig, options, *result.finding);
    if (!options.worst || result.tally.costliest.empty()) return;
    const Trial worst = costliest_of(rig, result.tally.costliest, *options.worst);
    if (worst.result.verdict == Verdict::AC) {
        result.worst = worst;
    } else {
        result.finding = {worst, {worst}, true};
    }
}

// Returns false if the step was cut short.
template <typename Step>
bool completes(StressResult& result, Step step) {
    try {
        step();
        return true;
    } catch (const Interrupted&) {
        result.interrupted = true;
    } catch (const JudgeError& error) {
        result.fault = error.what();
    }
    return false;
}

}  // namespace

StressResult stress(const Rig& rig, RangeRunner& runner, const StressOptions& options) {
    StressResult result{.tally = Tally::empty_for(rig.source())};
    const bool searched = completes(result, [&] {
        if (options.exhaustive) return search_exhaustively(rig, runner, options, result);
        search_from_tally(rig, runner, options, result, nullptr);
    });
    if (const std::optional<Trial>& failure = result.tally.first_failure) result.finding = {*failure, {*failure}};
    if (searched) completes(result, [&] { conclude(rig, options, result); });
    return result;
}

}  // namespace gavel
