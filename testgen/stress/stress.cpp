#include "testgen/stress/stress.h"

#include <algorithm>

#include "testgen/stress/checkpoint.h"

namespace gavel {
namespace {

constexpr int confirming_runs = 2;

void search_from_tally(const StressTest& tester, RangeRunner& runner, const StressOptions& options,
                       StressResult& result, Checkpoint* checkpoint) {
    constexpr std::uint64_t hopeless_after = 20;  // the first cases are the smallest
    const std::uint64_t possible = tester.inputs().count().value_or(UINT64_MAX);
    const std::uint64_t end = result.resumed + std::min(options.cases.value_or(UINT64_MAX), possible - result.resumed);
    const std::uint64_t total = options.cases || options.exhaustive ? end : 0;
    // The costliest inputs are all of full size, so a sound brute force may answer none.
    const bool expects_answers = tester.cases().reach && !options.worst;
    const Clock::time_point started = Clock::now();
    Tally& tally = result.tally;
    RepeatWatch repeats(options.events.warn);
    const auto count = [&](const RangeResult& range) {
        tally.add(range, tester.inputs(), options.worst);
        for (const std::string& input : range.inputs) repeats.add(input);
        result.elapsed = since(started);
        options.events.progress(
            {Stage::searching, tally.cases, total, tally.first_failure ? plural(tally.failures(), "failure") : ""});
        if (range.fault) throw JudgeError(*range.fault);
        if (expects_answers && tally.cases >= hopeless_after) require_a_checked_case(tally);
        // A search that stops at a failure must find it again if it is resumed.
        if (checkpoint != nullptr && (options.keep_going || !tally.first_failure)) checkpoint->save_if_due(tally);
    };
    const auto try_range = [&](std::uint64_t first, std::uint64_t size, const Wanted& wanted) {
        RangeResult range = runner.run({first, size, options.keep_going, options.worst}, wanted);
        const bool is_last = range.fault || (range.first_failure && !options.keep_going);
        return RangeSearch::Tried{is_last ? first + size : end, [&count, range = std::move(range)] { count(range); }};
    };
    search_ranges({tally.cases, end, options.duration, runner.lanes()},
                  {try_range, [&] { return runner.range_size(); }, [&] { return runner.capacity(); }});
    runner.close();
    repeats.report();
    if (expects_answers) require_a_checked_case(tally);
    result.exhausted = tally.cases == possible;
    result.out_of_time = tally.cases < end && (!tally.first_failure || options.keep_going);
}

void search_exhaustively(const StressTest& tester, RangeRunner& runner, const StressOptions& options,
                         StressResult& result) {
    Checkpoint checkpoint(tester, options);
    if (auto earlier = options.restart ? std::nullopt : checkpoint.load()) result.tally = std::move(*earlier);
    result.resumed = result.tally.cases;
    const auto leave_checkpoint = [&] {
        const bool over = result.exhausted || (result.tally.first_failure && !options.keep_going);
        over ? checkpoint.remove() : checkpoint.save(result.tally);
        result.resumable = !over;
    };
    try {
        search_from_tally(tester, runner, options, result, &checkpoint);
    } catch (...) {
        leave_checkpoint();
        throw;
    }
    leave_checkpoint();
}

// Runs the case again, and takes the new evidence if the verdict is the same.
bool repeats(const StressTest& tester, CaseResult& tried_case, int runs) {
    for (int run = 0; run < runs; ++run) {
        CaseResult again = tester.run(tried_case.test, tried_case.number);
        if (again.result.verdict != tried_case.result.verdict) return false;
        tried_case = std::move(again);
    }
    return true;
}

void examine(const StressTest& tester, const StressOptions& options, Finding& finding) {
    const bool slow = finding.original.result.verdict == Verdict::TLE;
    finding.flaky = !repeats(tester, finding.original, slow ? 1 : confirming_runs);
    finding.shrunk.smallest = finding.original;
    if (finding.flaky || !options.shrink_time) return;
    shrink(tester, {*options.shrink_time, options.jobs, options.events}, finding.shrunk);
    const bool changed = finding.shrunk.smallest.test.input.fd() != finding.original.test.input.fd();
    if (!changed || repeats(tester, finding.shrunk.smallest, 1)) return;
    options.events.warn("a smaller input failed once and not again, so the input is as it was found");
    finding.shrunk.smallest = finding.original;
}

// The highest of many timings is mostly noise, so each candidate counts with the least of a few runs on its own.
CaseResult costliest_of(const StressTest& tester, const std::vector<CaseResult>& candidates, Cost cost) {
    std::vector<CaseResult> measured;
    for (CaseResult tried_case : candidates) {
        for (int run = 0; run < confirming_runs; ++run) {
            CaseResult again = tester.run(tried_case.test, tried_case.number);
            if (again.result.verdict != Verdict::AC) return again;
            tried_case.result.cpu = std::min(tried_case.result.cpu, again.result.cpu);
            tried_case.result.memory = std::min(tried_case.result.memory, again.result.memory);
        }
        keep_if_costly(measured, tried_case, cost);
    }
    return measured.front();
}

// Varies the costliest input, and goes on from each variant that costs clearly more. Stops at one that fails.
CaseResult climb_from(const StressTest& tester, CaseResult best, const StressOptions& options) {
    constexpr std::uint64_t most_steps = 60;
    constexpr Duration longest_climb = std::chrono::seconds(15);
    const Cost cost = *options.worst;
    const auto is_costlier = [&](const CaseResult& other) {
        return cost == Cost::time ? other.result.cpu > scaled(best.result.cpu, 1.05)
                                  : other.result.memory.kib() > best.result.memory.kib() + 256;
    };
    search({.end = most_steps, .duration = longest_climb}, [&](std::uint64_t step) {
        const std::optional<Blob> input = tester.inputs().vary(best.test.input, step);
        if (!input) return false;
        options.events.progress({Stage::searching, step, most_steps, "climbing from the costliest"});
        CaseResult tried = tester.run(tester.cases().answer(*input, true), best.number);
        if (tried.result.verdict == Verdict::AC && is_costlier(tried)) tried = costliest_of(tester, {tried}, cost);
        if (tried.result.verdict != Verdict::AC || is_costlier(tried)) best = std::move(tried);
        return best.result.verdict == Verdict::AC;
    });
    return best;
}

void conclude(const StressTest& tester, const StressOptions& options, StressResult& result) {
    if (result.finding) return examine(tester, options, *result.finding);
    if (!options.worst || result.tally.costliest.empty()) return;
    const CaseResult worst = costliest_of(tester, result.tally.costliest, *options.worst);
    if (worst.result.verdict != Verdict::AC) {
        result.finding = {worst, {worst}, true};
    } else if (CaseResult top = climb_from(tester, worst, options); top.result.verdict == Verdict::AC) {
        result.worst = std::move(top);
    } else {
        result.finding = {top, {top}};
        examine(tester, options, *result.finding);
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

void require_a_checked_case(const Tally& tally) {
    if (tally.answered() > 0 || tally.first_failure) return;
    std::string message = "no answer was checked";
    for (const auto& [reason, cases] : tally.checked.unanswered)
        message += "\n" + plural(cases, "case") + ": " + reason;
    throw JudgeError(message);
}

StressResult stress(const StressTest& tester, RangeRunner& runner, const StressOptions& options) {
    StressResult result{.tally = Tally::empty_for(tester.inputs())};
    const bool searched = completes(result, [&] {
        if (options.exhaustive) return search_exhaustively(tester, runner, options, result);
        search_from_tally(tester, runner, options, result, nullptr);
    });
    if (const std::optional<CaseResult>& failure = result.tally.first_failure) result.finding = {*failure, {*failure}};
    if (searched) completes(result, [&] { conclude(tester, options, result); });
    return result;
}

}  // namespace gavel
