#include "checker/grade/time_limit.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/grade/build_submission.h"
#include "checker/grade/cached_judge.h"
#include "checker/grade/timing.h"
#include "checker/support/parallel.h"

namespace gavel {
namespace {

struct TimedExample {
    const Example* example;
    Program program;

    bool bounds(const Test& test) const {
        return std::ranges::any_of(example->expectations, [&](const Expectation& expectation) {
            return expectation.lower_bound && expectation.covers(test.name);
        });
    }
};

std::vector<TimedExample> build_timed_examples(Engine& engine, const Problem& problem, unsigned jobs) {
    std::vector<std::optional<Program>> programs(problem.examples.size());
    parallel_for(jobs, programs.size(), [&](std::size_t index) {
        const Example& example = problem.examples[index];
        if (std::ranges::none_of(example.expectations, &Expectation::lower_bound)) return;
        const ExampleBuild build = build_example(engine, problem.rules, example.source);
        programs[index] = build.program;
        if (build.program) return;
        engine.warn(fmt::format("the time limit is inferred without {}: {}", example.name,
                                build.skipped.empty() ? "it does not compile" : build.skipped));
    });
    std::vector<TimedExample> timed;
    for (std::size_t index = 0; index < programs.size(); ++index) {
        if (!programs[index]) continue;
        const auto allowance = problem.rules.allowances.find(programs[index]->language);
        if (allowance != problem.rules.allowances.end() && allowance->second.time) continue;
        timed.push_back({&problem.examples[index], std::move(*programs[index])});
    }
    return timed;
}

Stopwatch stopwatch_for(const Judge& judge, const Problem& problem, const std::vector<TimedExample>& examples) {
    std::vector<Program> programs;
    std::vector<TimedRun> runs;
    for (const TimedExample& timed : examples) {
        for (std::size_t test = 0; test < problem.tests.size(); ++test) {
            if (timed.bounds(problem.tests[test])) runs.push_back({programs.size(), test});
        }
        programs.push_back(timed.program);
    }
    return {judge, problem, std::move(programs), std::move(runs)};
}

// Nothing for a run that the package did not expect to fail: it says nothing of how long the work takes.
std::optional<Duration> time_that_counts(const TestResult& result, const TimedExample& timed, const Test& test) {
    if (result.verdict == Verdict::TLE) {
        throw JudgeError(fmt::format("cannot infer a time limit: {} does not end on {} within {}; state a limit",
                                     timed.example->name, test.name, format_duration(longest_timed_run)));
    }
    if (result.verdict == Verdict::JE) {
        throw JudgeError(
            fmt::format("cannot infer a time limit: {} on {}: {}", timed.example->name, test.name, result.message));
    }
    const bool counts = result.verdict == Verdict::WA || may_get(*timed.example, result.verdict, test);
    return counts ? std::optional(result.cpu) : std::nullopt;
}

// Its runs to repeat are each example's first crash. Once that is cured, as by installing a library, it is stale.
Timing time_examples(const Judge& judge, const Problem& problem, const std::vector<TimedExample>& examples,
                     unsigned jobs, Memo& memo, const OnPart& on_run) {
    const Stopwatch stopwatch = stopwatch_for(judge, problem, examples);
    const CachedJudge cached(judge, memo);
    const std::optional<Timing> kept = memo.use() == Memo::Use::all ? stopwatch.recall() : std::nullopt;
    if (kept && kept->to_repeat.empty()) return *kept;
    const std::vector<CaseHashes> hashes = hash_tests(problem, jobs);
    const auto time = [&](const TimedRun& run) {
        const TimedExample& timed = examples[run.program];
        const Test& test = problem.tests[run.test];
        const Limits limits = timing_limits(problem, timed.program);
        return time_that_counts(cached.run(*timed.example, timed.program, limits, test, hashes[run.test]), timed, test);
    };
    if (kept && std::ranges::none_of(kept->to_repeat, [&](const TimedRun& run) { return time(run).has_value(); })) {
        return *kept;
    }
    const std::vector<TimedRun>& runs = stopwatch.runs();
    std::vector<std::optional<Duration>> times(runs.size());
    parallel_for(jobs, runs.size(), [&](std::size_t index) {
        if (on_run) on_run(index, runs.size());
        times[index] = time(runs[index]);
    });
    Timing timing;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        timing.slowest = std::max(timing.slowest, times[index].value_or(Duration{}));
        const bool noted = !timing.to_repeat.empty() && timing.to_repeat.back().program == runs[index].program;
        if (!times[index] && !noted) timing.to_repeat.push_back(runs[index]);
    }
    stopwatch.keep(timing);
    return timing;
}

}  // namespace

Duration least_time_limit(const TimeRule& rule, Duration slowest) {
    const auto steps = (scaled(slowest, rule.headroom) + rule.step - Duration(1)) / rule.step;
    return rule.step * std::max<Duration::rep>(steps, 1);
}

void infer_time_limit(Engine& engine, Problem& problem, unsigned jobs, Memo* memo, const OnPart& on_run) {
    if (problem.time_limit_stated || !problem.time_rule.infer || problem.tests.empty()) return;
    const std::vector<TimedExample> examples = build_timed_examples(engine, problem, jobs);
    if (examples.empty()) return;
    const Judge judge(engine, problem.rules);
    Memo own(engine.warn);
    const Timing timing = time_examples(judge, problem, examples, jobs, memo != nullptr ? *memo : own, on_run);
    for (const TimedRun& crash : timing.to_repeat) {
        engine.warn(fmt::format("{} crashes on {}; the time limit is inferred without the runs that crash",
                                examples[crash.program].example->name, problem.tests[crash.test].name));
    }
    if (timing.slowest == Duration{}) return;
    problem.rules.limits.cpu = least_time_limit(problem.time_rule, timing.slowest);
    problem.time_limit_inferred = true;
}

}  // namespace gavel
