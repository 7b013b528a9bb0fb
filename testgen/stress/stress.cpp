#include "testgen/stress/stress.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "checker/support/deadline.h"
#include "checker/support/interrupt.h"
#include "testgen/stress/evidence.h"
#include "testgen/stress/guide.h"
#include "testgen/stress/worst.h"

namespace gavel {
namespace {

constexpr int confirming_runs = 2;
constexpr std::uint64_t enough_to_tell = 20;  // cases, that a tool does not work; the first are the smallest

// Returns whether it warned.
bool warn_of_repeats(const Tally& tally, const Warn& warn) {
    const std::uint64_t watched = std::min(tally.cases, most_fingerprints);
    if (tally.generated.empty() || 2 * tally.generated.size() > watched) return false;
    warn(fmt::format(
        "the generator made identical inputs: only {} for {}; does it use the seed, which is its first argument?",
        plural(tally.generated.size(), "different one"), plural(watched, "seed")));
    return true;
}

void resume(const Checkpoint& checkpoint, const Cases& cases, StressResult& result) {
    Tally earlier = checkpoint.store.find(checkpoint.key).value_or(Tally());
    for_each_kept_case(earlier, [&](CaseResult& kept) { kept.test = cases.make(kept.number); });
    result.resumed = earlier.cases;
    result.tally = std::move(earlier);
}

void count_classes(const Cases& cases, std::uint64_t number, bool tried, bool failed, StressResult& result) {
    ClassTally& tally = result.classes[cases.inputs->origin(number).input_class];
    tally.tried += tried ? 1 : 0;
    tally.failed += failed ? 1 : 0;
}

// Workers, checkpoints and lists need each case to follow from its number alone.
bool goes_by_rounds(const StressTest& tester, bool has_workers, const StressOptions& options) {
    return !has_workers && !options.exhaustive && !options.worst && !tester.inputs().count();
}

// The costliest inputs are all of full size, so a sound brute force may answer none.
bool expects_answers(const StressTest& tester, const StressOptions& options) {
    return tester.cases().reach && !options.worst;
}

// When the runs of tools are cancelled. Even the shortest search has time for a case.
Clock::time_point cut_off_time(const StressOptions& options, Clock::time_point started) {
    if (!options.duration) return Clock::time_point::max();
    return started + std::max<Duration>(*options.duration, std::chrono::seconds(1));
}

// What the rounds leave for the end of the search.
struct RoundNotes {
    GuessCounts guesses;
    std::vector<std::uint64_t> large_draws;
};

// The largest case whose reference was still running at the end. It is slow just where the solution may be too.
class CutCase {
public:
    void note(const Blob& input, std::uint64_t draw, bool is_varied) {
        const std::lock_guard lock(mutex_);
        if (input.size() <= input_.size()) return;
        input_ = input;
        draw_ = draw;
        is_varied_ = is_varied;
    }

    // It has no answer, so it counts only if it fails.
    void try_on(const StressTest& tester, const decltype(RoundOptions::on_case)& count) const {
        if (input_.size() == Bytes()) return;
        const RangeResult tried{tally_of_case(tester, {input_, {}, tester.cases().options, false}, draw_,
                                              {"the duration ended before the reference answered"})};
        if (tried.tally.first_failure) count(tried, draw_, is_varied_);
    }

private:
    std::mutex mutex_;
    Blob input_;
    std::uint64_t draw_ = 0;
    bool is_varied_ = false;
};

void search_cases(const StressTest& tester, std::unique_ptr<RangeRunner> workers, const StressOptions& options,
                  const std::optional<Checkpoint>& checkpoint, StressResult& result, RoundNotes& notes) {
    if (checkpoint && !options.restart) resume(*checkpoint, tester.cases(), result);
    const std::uint64_t possible = tester.inputs().count().value_or(UINT64_MAX);
    const std::uint64_t end = result.resumed + std::min(options.cases.value_or(UINT64_MAX), possible - result.resumed);
    const std::uint64_t total = options.cases || options.exhaustive ? end : 0;
    const Clock::time_point started = Clock::now();
    Clock::time_point saved = started;
    bool warned = false;
    Tally& tally = result.tally;
    const auto count = [&](const RangeResult& range) {
        tally.add(range.tally, options.worst);
        result.elapsed = since(started);
        result.exhausted = tally.cases == possible;
        // A search that stops at a failure must find it again if it is run again.
        result.resumable = checkpoint && !result.exhausted && (options.keep_going || !tally.first_failure);
        options.events.progress(
            {Stage::searching, tally.cases, total, tally.first_failure ? plural(tally.failed.size(), "failure") : ""});
        if (range.fault) throw JudgeError(*range.fault);
        if (tally.cases >= enough_to_tell) {
            if (expects_answers(tester, options)) require_a_checked_case(tally);
            if (!warned && tally.generated.size() == 1) warned = warn_of_repeats(tally, options.events.warn);
        }
        if (!checkpoint || !result.resumable || since(saved) < std::chrono::seconds(1)) return;
        checkpoint->store.save(checkpoint->key, tally);
        saved = Clock::now();
    };
    RangeSearch ranges{[&](std::uint64_t first, std::uint64_t size, const Wanted& wanted) {
        const CaseRange asked{first, size, options.keep_going, options.worst};
        const Wanted is_awaited = [&](std::uint64_t number) { return wanted(number) && !interrupted(); };
        RangeResult range = workers ? RangeResult() : run_range(tester, asked, wanted);
        if (workers) {
            // Nothing here tells which program a worker is running, so the whole range is awaited.
            outlast_deadlines([&] {
                range = workers->run(asked, is_awaited);
                if (range.tally.first_failure) tester.note_failure(*range.tally.first_failure);
                throw_if_interrupted();
            });
        }
        const bool is_last = range.fault || (range.tally.first_failure && !options.keep_going);
        return RangeSearch::Tried{is_last ? first + size : end, [&count, range = std::move(range)] { count(range); }};
    }};
    const auto count_case = [&](const RangeResult& tried, std::uint64_t draw, bool is_varied) {
        const std::optional<CaseResult>& failure = tried.tally.first_failure;
        if (failure && !result.finding) result.finding = {*failure, {*failure}, false, tally.cases, is_varied};
        count_classes(tester.cases(), draw, !tried.fault, failure.has_value(), result);
        if (tester.cases().guesses) notes.guesses.add(tester.cases(), tried.tally, draw, is_varied);
        const bool is_largest = tried.tally.largest_answered.first > tally.largest_answered.first;
        if (!is_varied && !tried.fault && !tester.inputs().comes_from_a_program() &&
            (is_largest || tester.inputs().origin(draw).full_size))
            notes.large_draws.push_back(draw);
        count(tried);
    };
    if (workers) {
        ranges.range_size = [&] { return workers->range_size(); };
        ranges.capacity = [&] { return workers->capacity(); };
    }
    const SearchLimits limits{tally.cases, end, time_for_cases(tester, options),
                              workers ? workers->lanes() : options.jobs};
    CutCase cut;
    const auto on_cut = std::bind_front(&CutCase::note, &cut);
    result.was_cut = !finishes_by(cut_off_time(options, started), [&] {
        if (!goes_by_rounds(tester, workers != nullptr, options)) return search_ranges(limits, ranges);
        search_in_rounds(tester, {options.seed, options.source, limits, options.keep_going, count_case, on_cut},
                         result.guidance);
        if (tally.first_failure || options.source == nullptr) return;
        trace_large_cases(tester, *options.source, notes.large_draws, result.guidance);
    });
    if (!tester.earliest_failure()) cut.try_on(tester, count_case);
    result.elapsed = since(started);  // with the tracing that followed the last case
    if (!warned) warn_of_repeats(tally, options.events.warn);
    result.out_of_time = tally.cases < end && (!tally.first_failure || options.keep_going);
}

// For a search whose cases were the draws, in order.
void read_tally(const Cases& cases, StressResult& result) {
    const Tally& tally = result.tally;
    for (std::uint64_t number = 0; number < tally.cases; ++number) count_classes(cases, number, true, false, result);
    for (const std::uint64_t number : tally.failed) count_classes(cases, number, false, true, result);
    if (tally.first_failure) result.finding = {*tally.first_failure, {*tally.first_failure}};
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
    const ShrinkOptions shrinking{*options.shrink_time, options.jobs, options.events,
                                  options.shape_of ? options.shape_of(finding.original.test.input) : nullptr};
    if (!finishes_by(Clock::now() + shrinking.time, [&] { shrink(tester, shrinking, finding.shrunk); }))
        finding.shrunk.out_of_time = true;
    const bool changed = !is_same_input(finding.shrunk.smallest.test.input, finding.original.test.input);
    if (!changed || repeats(tester, finding.shrunk.smallest, 1)) return;
    options.events.warn("a smaller input failed once and not again, so the input is as it was found");
    finding.shrunk.smallest = finding.original;
}

// A failure that was seen is a finding, though the clock ended the search before its turn came.
void take_uncounted(const StressTest& tester, StressResult& result) {
    const std::optional<CaseResult> failure = tester.earliest_failure();
    if (result.finding || !failure) return;
    result.finding = {*failure, {*failure}, false, result.tally.cases};
    result.tally.add(Tally::of(*failure), std::nullopt);
    result.worst.reset();
    result.out_of_time = result.resumable = false;
}

// More time is no help if it all goes on inputs that the validator rejects.
[[noreturn]] void refuse_for_lack_of_time(const InputDomain& inputs, const std::string& shortfall) {
    const Rejections draws = inputs.rejections();
    if (draws.rejected == 0 || draws.rejected < draws.drawn)
        throw JudgeError("too little was checked: " + shortfall + "; give a longer --duration");
    throw JudgeError(fmt::format("too little was checked: the validator rejected every input, {} in all ({})",
                                 format_count(draws.drawn), draws.first_reason));
}

void require_evidence(const StressTest& tester, const StressOptions& options, const RoundNotes& notes,
                      const StressResult& result) {
    if (result.out_of_time && result.tally.cases == result.resumed)
        refuse_for_lack_of_time(tester.inputs(), "no case was finished in time");
    if (!expects_answers(tester, options)) return;
    require_a_checked_case(result.tally);
    tester.cases().guesses ? notes.guesses.require_enough(result.tally) : require_enough_answers(result.tally);
}

void check_in_place_of_large_cases(const StressTest& tester, const StressOptions& options, Clock::time_point end,
                                   StressResult& result) {
    if (result.finding || !tester.cases().reach || result.tally.unanswered.empty()) return;
    if (finishes_by(end, [&] { check_small_cases(tester, options.small_cases(), options, result); })) return;
    if (tester.earliest_failure() || has_enough_answers(result.tally)) return;
    throw JudgeError(fmt::format("too little was checked: only {} before the time was up; give a longer --duration",
                                 plural(result.tally.answered() + result.small_answers, "answer")));
}

void conclude(const StressTest& tester, StressOptions options, const RoundNotes& notes, Clock::time_point started,
              StressResult& result) {
    take_uncounted(tester, result);
    if (options.worst && result.tally.cases > 0) {
        const Clock::time_point end = cut_off_time(options, started);
        check_in_place_of_large_cases(tester, options, end, result);
        find_worst(tester, options, end, result);
        take_uncounted(tester, result);
        result.elapsed = since(started);
        if (options.duration && options.shrink_time)
            options.shrink_time = std::min(*options.shrink_time, *options.duration - result.elapsed);
    }
    if (!result.finding) require_evidence(tester, options, notes, result);
    if (result.finding && !result.finding->flaky) examine(tester, options, *result.finding);
}

}  // namespace

bool completes(StressResult& result, const std::function<void()>& step) {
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

StressResult stress(const StressTest& tester, std::unique_ptr<RangeRunner> workers, const StressOptions& options,
                    const std::optional<Checkpoint>& checkpoint) {
    const Clock::time_point started = Clock::now();
    StressResult result;
    for (const std::string& name : tester.cases().classes) result.classes.push_back({name});
    const bool by_rounds = goes_by_rounds(tester, workers != nullptr, options);
    RoundNotes notes;
    const bool searched =
        completes(result, [&] { search_cases(tester, std::move(workers), options, checkpoint, result, notes); });
    if (checkpoint && result.tally.cases > result.resumed) {
        const Uninterrupted to_the_end;
        completes(result, [&] {
            result.resumable ? checkpoint->store.save(checkpoint->key, result.tally)
                             : checkpoint->store.forget(checkpoint->key);
        });
    }
    if (!by_rounds) read_tally(tester.cases(), result);
    if (searched) completes(result, [&] { conclude(tester, options, notes, started, result); });
    return result;
}

}  // namespace gavel
