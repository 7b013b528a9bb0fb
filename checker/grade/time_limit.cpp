#include "checker/grade/time_limit.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "checker/grade/build_submission.h"
#include "checker/grade/runner.h"
#include "checker/support/hash.h"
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

struct ExampleTiming {
    Duration slowest{};
    std::optional<std::size_t> first_crash;  // a test
};

// A crash may have been cured, as by installing a library. One that comes again vouches for the example's others.
std::vector<ExampleTiming> time_examples(const Runner& runner, const std::vector<TimedExample>& examples,
                                         std::vector<Job> jobs, const OnPart& on_run) {
    std::vector<ExampleTiming> timings(examples.size());
    std::mutex mutex;
    std::size_t runs = 0;
    std::size_t done = 0;
    for (const Job& job : jobs) runs += job.tests.size();
    runner.run(jobs.size(), [&](std::size_t at) {
        const Trust expected = trust_expected_of(*examples[at].example);
        jobs[at].trust = [&, at, expected](const TestResult& known, const Test& test) {
            const std::lock_guard lock(mutex);
            return expected(known, test) || (timings[at].first_crash && known.verdict != Verdict::TLE);
        };
        jobs[at].on_result = [&, at](std::size_t test, const TestResult& result) {
            const std::optional<Duration> time = time_that_counts(result, examples[at], runner.problem().tests[test]);
            const std::lock_guard lock(mutex);
            on_run(++done, runs);
            ExampleTiming& timing = timings[at];
            timing.slowest = std::max(timing.slowest, time.value_or(Duration{}));
            if (!time) timing.first_crash = std::min(timing.first_crash.value_or(test), test);
        };
        return jobs[at];
    });
    return timings;
}

}  // namespace

Duration least_time_limit(const TimeRule& rule, Duration slowest) {
    const auto steps = (scaled(slowest, rule.headroom) + rule.step - Duration(1)) / rule.step;
    return rule.step * std::max<Duration::rep>(steps, 1);
}

std::optional<Duration> inferred_time_limit(Engine& engine, const Problem& problem, Store& store, unsigned threads,
                                            const OnPart& on_run) {
    if (problem.time_limit_stated || !problem.time_rule.infer || problem.tests.empty()) return std::nullopt;
    const std::vector<TimedExample> examples = build_timed_examples(engine, problem, threads);
    if (examples.empty()) return std::nullopt;
    const Runner runner(engine, problem, &store, threads);
    std::vector<Job> jobs;
    Hasher runs;
    for (const TimedExample& timed : examples) {
        Job& job = jobs.emplace_back(runner.job_for(timed.program));
        job.limits.cpu = longest_timed_run;
        std::erase_if(job.tests, [&](std::size_t test) { return !timed.bounds(problem.tests[test]); });
        runs.add(runner.judge().key(job.program, job.limits));
        for (const std::size_t test : job.tests) runs.add(encode(runner.hashes(test)));
    }
    const auto key = store_key<Duration>("slowest example", host_name(), runs.hex());
    std::optional<Duration> slowest = store.find(key);
    if (!slowest) {
        const std::vector<ExampleTiming> timings = time_examples(runner, examples, std::move(jobs), on_run);
        slowest = std::ranges::max(timings, {}, &ExampleTiming::slowest).slowest;
        bool is_settled = true;
        for (std::size_t at = 0; at < timings.size(); ++at) {
            if (!timings[at].first_crash) continue;
            is_settled = false;
            engine.warn(fmt::format("{} crashes on {}; the time limit is inferred without the runs that crash",
                                    examples[at].example->name, problem.tests[*timings[at].first_crash].name));
        }
        if (is_settled) store.save(key, *slowest);
    }
    return *slowest == Duration{} ? std::nullopt : std::optional(least_time_limit(problem.time_rule, *slowest));
}

}  // namespace gavel
