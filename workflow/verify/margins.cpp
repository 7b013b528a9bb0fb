// The checks that the limits keep their distance from what the example submissions need.
#include <fmt/core.h>

#include <algorithm>

#include "workflow/verify/checks.h"

namespace gavel::checks {
namespace {

constexpr double most_memory_share = 0.9;

// The slowest run that must be well inside the limit; zero if there is none.
Duration slowest_bounded_run(const Problem& problem, const ExampleRun& attempt) {
    Duration slowest{};
    for (const Expectation& expectation : attempt.example->expectations) {
        for (std::size_t test = 0; expectation.lower_bound && test < attempt.cells.size(); ++test) {
            const auto& cell = attempt.cells[test];
            if (cell && cell->cpu > slowest && expectation.covers(problem.tests[test].name)) slowest = cell->cpu;
        }
    }
    return slowest;
}

struct RaisedTime {
    std::optional<Duration> slowest;  // none once a run breaks the raised limit too, or prints without end
    std::size_t untried = 0;
};

// Its slowest run on the tests of an expectation. Of those that ran out of time or were not run, `most_runs` are tried
// under a raised limit, the largest first.
RaisedTime time_when_allowed(const Subject& subject, const ExampleRun& attempt, const Expectation& expectation,
                             double times_the_limit, std::size_t most_runs = SIZE_MAX) {
    const std::vector<Test>& tests = subject.problem.tests;
    Job job{*attempt.program, attempt.limits, {}, trust_expected_of(*attempt.example)};
    job.limits.cpu = scaled(job.limits.cpu, times_the_limit);
    Duration slowest{};
    for (std::size_t test = 0; test < attempt.cells.size(); ++test) {
        const auto& cell = attempt.cells[test];
        if (!expectation.covers(tests[test].name)) continue;
        if (cell && cell->verdict == Verdict::OLE) return {};
        if (cell && cell->verdict != Verdict::TLE) {
            slowest = std::max(slowest, cell->cpu);
        } else {
            job.tests.push_back(test);
        }
    }
    std::ranges::stable_sort(job.tests, std::greater(),
                             [&](std::size_t test) { return fs::file_size(tests[test].input); });
    const std::size_t runs = std::min(job.tests.size(), most_runs);
    for (std::size_t at = 0; at < runs; ++at) {
        subject.events.progress({Stage::verifying, at, runs, attempt.example->name + ", past the limit"});
        const TestResult result = subject.runner->run_test(job, job.tests[at]);
        if (result.verdict == Verdict::JE)
            throw JudgeError(
                fmt::format("{} on {}: {}", attempt.example->name, tests[job.tests[at]].name, result.message));
        if (result.verdict == Verdict::TLE || result.verdict == Verdict::OLE) return {};
        slowest = std::max(slowest, result.cpu);
    }
    return {slowest, job.tests.size() - runs};
}

void check_overrun(const Subject& subject, const ExampleRun& attempt, CheckResult& result) {
    constexpr std::size_t few_runs = 3;
    const VerifyOptions& options = subject.options;
    const double overrun = subject.problem.time_rule.overrun;
    // The window needs the longer runs anyway. Under --strict the warning is an error, so it must be sure.
    const double reach = options.window ? std::max<double>(window_reach, overrun) : overrun;
    const std::size_t most_runs = options.window || options.all_tests || options.strict ? SIZE_MAX : few_runs;
    for (const Expectation& expectation : attempt.example->expectations) {
        if (!expectation.upper_bound) continue;
        const RaisedTime time = time_when_allowed(subject, attempt, expectation, reach, most_runs);
        if (!time.slowest || *time.slowest > scaled(attempt.limits.cpu, overrun)) continue;
        const std::string rest = fmt::format(" on its largest tests; --all times the other {}", time.untried);
        result.warnings.push_back(
            fmt::format("{} is only just too slow: it should take {} times the limit of {}, but takes {}{}",
                        attempt.example->name, overrun, format_duration(attempt.limits.cpu),
                        format_duration(*time.slowest), time.untried > 0 ? rest : ""));
    }
}

double share_of(Duration part, Duration whole) {
    return in_seconds(part) / in_seconds(whole);
}

}  // namespace

void time_margins(const Subject& subject, CheckResult& result) {
    const double headroom = subject.problem.time_rule.headroom;
    double closest = -1;
    for (const ExampleRun& attempt : subject.example_runs) {
        if (!attempt.program || !attempt.surprises.empty() || attempt.outcome.verdict == Verdict::JE) continue;
        if (subject.has_all_tests()) check_overrun(subject, attempt, result);
        if (std::ranges::none_of(attempt.example->expectations, &Expectation::lower_bound)) continue;
        const Duration slowest = slowest_bounded_run(subject.problem, attempt);
        const std::string usage = fmt::format("{} takes {} of {}", attempt.example->name, format_duration(slowest),
                                              format_duration(attempt.limits.cpu));
        if (scaled(slowest, headroom) > attempt.limits.cpu) {
            result.warnings.push_back(fmt::format("{}; the limit should be at least {} times that", usage, headroom));
        }
        if (share_of(slowest, attempt.limits.cpu) > closest) {
            closest = share_of(slowest, attempt.limits.cpu);
            result.summary = "closest: " + usage;
        }
    }
    if (closest < 0) result.skipped.emplace_back("no solution ran as expected");
}

TimeWindow measure_window(const Subject& subject) {
    const Problem& problem = subject.runner->problem();
    const double reach = std::max<double>(window_reach, problem.time_rule.overrun);
    const Duration limit = limits_for(problem.rules, "").cpu;
    TimeWindow window{.limit = limit, .reach = scaled(limit, reach)};
    for (const ExampleRun& attempt : subject.example_runs) {
        // A language with an allowance has a limit of its own.
        if (!attempt.program || attempt.outcome.verdict == Verdict::JE || attempt.limits.cpu != limit) continue;
        for (const Expectation& expectation : attempt.example->expectations) {
            if (!expectation.lower_bound && !expectation.upper_bound) continue;
            const auto time = time_when_allowed(subject, attempt, expectation, reach).slowest;
            const TimeWindow::Bar bar{attempt.example->name, expectation.tests, time.value_or(window.reach), !time};
            std::vector<TimeWindow::Bar>& side = expectation.upper_bound ? window.slow : window.right;
            const bool listed =
                !side.empty() && side.back().submission == bar.submission && side.back().time >= bar.time;
            if (!listed || expectation.upper_bound) side.push_back(bar);
        }
    }
    settle_window(window, problem.time_rule);
    return window;
}

void memory_margins(const Subject& subject, CheckResult& result) {
    double closest = -1;
    for (const ExampleRun& attempt : subject.example_runs) {
        if (!attempt.program || attempt.outcome.verdict != Verdict::AC || !attempt.example->is_solution()) continue;
        const double share =
            static_cast<double>(attempt.largest().count) / static_cast<double>(attempt.limits.memory.count);
        const std::string usage = fmt::format("{} takes {} of {}", attempt.example->name,
                                              format_size(attempt.largest()), format_size(attempt.limits.memory));
        if (share > most_memory_share) {
            result.warnings.push_back(
                fmt::format("{}, which is over {:.0f}% of the limit", usage, most_memory_share * 100));
        }
        if (share > closest) {
            closest = share;
            result.summary = "closest: " + usage;
        }
    }
    if (closest < 0) result.skipped.emplace_back("no solution ran as expected");
}

}  // namespace gavel::checks
