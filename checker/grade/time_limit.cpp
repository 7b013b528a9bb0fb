#include "checker/grade/time_limit.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/grade/judge.h"
#include "checker/support/hash.h"
#include "checker/support/installation.h"
#include "checker/support/parallel.h"

namespace gavel {
namespace {

constexpr Duration longest_timed_run = std::chrono::seconds(60);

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
        std::string reason = "it does not compile";
        try {
            programs[index] = engine.build(example.source, problem.compile_limits).program;
        } catch (const MissingToolchain& error) {
            reason = error.what();
        } catch (const InputError& error) {
            reason = error.what();
        }
        if (!programs[index])
            engine.warn(fmt::format("the time limit is inferred without {}: {}", example.name, reason));
    });
    std::vector<TimedExample> timed;
    for (std::size_t index = 0; index < programs.size(); ++index) {
        if (!programs[index]) continue;
        const auto allowance = problem.settings.allowances.find(programs[index]->language);
        if (allowance != problem.settings.allowances.end() && allowance->second.time) continue;
        timed.push_back({&problem.examples[index], std::move(*programs[index])});
    }
    return timed;
}

std::string timing_key(const Problem& problem, const std::vector<TimedExample>& examples) {
    Hasher hasher;
    hasher.add("slowest run 1").add(problem.limits.memory.count);
    for (const TimedExample& timed : examples) {
        hasher.add(timed.program.key);
        for (const Expectation& expectation : timed.example->expectations) {
            if (expectation.lower_bound) hasher.add(expectation.tests);
        }
    }
    for (const Test& test : problem.tests) {
        hasher.add(test.name).add(Blob::open(test.input)).add(test.options->submission_arguments);
    }
    return hasher.hex();
}

std::optional<Duration> recall_time(const Path& file) {
    try {
        const auto most = static_cast<std::uint64_t>(longest_timed_run.count());
        return Duration(parse_count(read_file(file, kibibytes(1)), 0, most));
    } catch (const InputError&) {
        return std::nullopt;
    }
}

Duration measure_slowest(Engine& engine, const Problem& problem, const std::vector<TimedExample>& examples,
                         unsigned jobs) {
    const Judge judge(engine, problem);
    std::vector<Duration> slowest(problem.tests.size());
    for (const TimedExample& timed : examples) {
        Limits limits = limits_for(problem, timed.program.language);
        limits.cpu = longest_timed_run;
        parallel_for(jobs, slowest.size(), [&](std::size_t index) {
            const Test& test = problem.tests[index];
            if (!timed.bounds(test)) return;
            const TestResult result = judge.judge(timed.program, limits, test);
            if (result.verdict == Verdict::TLE) {
                throw JudgeError(
                    fmt::format("cannot infer a time limit: {} does not end on {} within {}; state a limit",
                                timed.example->name, test.name, format_duration(longest_timed_run)));
            }
            if (result.verdict == Verdict::JE) {
                throw JudgeError(fmt::format("cannot infer a time limit: {} on {}: {}", timed.example->name, test.name,
                                             result.message));
            }
            slowest[index] = std::max(slowest[index], result.cpu);
        });
    }
    return std::ranges::max(slowest);
}

}  // namespace

Duration least_time_limit(const TimeRule& rule, Duration slowest) {
    const auto steps = (scaled(slowest, rule.headroom) + rule.step - Duration(1)) / rule.step;
    return rule.step * std::max<Duration::rep>(steps, 1);
}

void infer_time_limit(Engine& engine, Problem& problem, unsigned jobs) {
    if (problem.time_limit_stated || !problem.time_rule.infer || problem.tests.empty()) return;
    const std::vector<TimedExample> examples = build_timed_examples(engine, problem, jobs);
    if (examples.empty()) return;
    const Path file = cache_folder("timings") / timing_key(problem, examples);
    std::optional<Duration> slowest = recall_time(file);
    if (!slowest) {
        slowest = measure_slowest(engine, problem, examples, jobs);
        write_file(file, fmt::format("{}\n", slowest->count()));
    }
    problem.limits.cpu = least_time_limit(problem.time_rule, *slowest);
    problem.time_limit_inferred = true;
}

}  // namespace gavel
