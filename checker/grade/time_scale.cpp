#include <fmt/core.h>

#include <algorithm>

#include "checker/grade/build_submission.h"
#include "checker/grade/runner.h"
#include "checker/grade/time_limit.h"
#include "checker/support/hash.h"
#include "checker/support/parallel.h"

namespace gavel {
namespace {

constexpr TimeRule margin{.headroom = 1.5, .step = std::chrono::milliseconds(100)};
constexpr std::size_t slowest_tests = 3;
// Less drift than this is well within the margin, and is not worth judging again for.
constexpr double harmless_drift = 1.15;

// The solution cannot be timed here, so the limit stays as it is stated.
class Untimed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

Program build_known_solution(Engine& engine, const Problem& problem) {
    Source source = problem.submission_template;
    source.path = problem.root / problem.settings.known_to_pass->solution;
    const ExampleBuild build = build_example(engine, problem.rules, source);
    if (!build.program) throw Untimed(build.skipped.empty() ? "it does not compile" : build.skipped);
    return *build.program;
}

Job job_of_known_solution(const Runner& runner) {
    const Problem& problem = runner.problem();
    const KnownToPass& known = *problem.settings.known_to_pass;
    Job job = runner.job_for(build_known_solution(runner.engine(), problem));
    job.limits.cpu = longest_timed_run;
    std::erase_if(job.tests, [&](std::size_t test) {
        return !known.tests.empty() && std::ranges::none_of(known.tests, [&](const std::string& pattern) {
            return in_context(known.place, [&] { return matches_glob(pattern, problem.tests[test].name); });
        });
    });
    if (job.tests.empty()) throw Untimed("no test matches " + join(known.tests, " or "));
    return job;
}

using TestTime = std::pair<Duration, std::size_t>;

// The slowest first.
std::vector<TestTime> time_tests(const Runner& runner, const Job& job, std::vector<TestTime> times, unsigned threads) {
    parallel_for(threads, times.size(), [&](std::size_t at) {
        const TestResult result = runner.run_test(job, times[at].second);
        if (result.verdict != Verdict::AC) {
            throw Untimed(fmt::format("it gets {} on {}: {}", to_string(result.verdict),
                                      runner.problem().tests[times[at].second].name, result.message));
        }
        times[at].first = result.cpu;
    });
    std::ranges::sort(times, std::greater());
    return times;
}

// The slowest few tests are timed one at a time, and the slowest of them is the one to time afresh.
Duration known_time(const Runner& runner, const Job& job, Store& store, bool afresh) {
    Hasher runs;
    std::vector<TestTime> times;
    for (const std::size_t test : job.tests) {
        runs.add(encode(test, hashes_of(runner.problem().rules, runner.problem().tests[test], &store)));
        times.emplace_back(Duration{}, test);
    }
    const auto key =
        store_key<TestTime>("known time", host_name(), runner.judge().key(job.program, job.limits), runs.hex());
    const std::optional<TestTime> kept = store.find(key);
    if (kept && !afresh) return kept->first;
    if (kept) times = {*kept};
    if (times.size() > slowest_tests) times = time_tests(runner, job, times, runner.threads());
    times.resize(std::min(times.size(), slowest_tests));
    const TestTime slowest = time_tests(runner, job, times, 1).front();
    if (kept && slowest.first <= scaled(kept->first, harmless_drift)) return kept->first;
    store.save(key, slowest);
    return slowest.first;
}

}  // namespace

std::optional<double> needed_time_scale(Engine& engine, const Problem& problem, Store& store, unsigned threads,
                                        bool afresh) {
    const auto& known = problem.settings.known_to_pass;
    if (!known || problem.time_limit_final || problem.time_limit_inferred || problem.tests.empty()) return std::nullopt;
    try {
        const Runner runner(engine, problem, nullptr, threads);
        const Job job = job_of_known_solution(runner);
        const Duration time = known_time(runner, job, store, afresh);
        const Duration limit = limits_for(problem.rules, job.program.language).cpu;
        if (scaled(time, margin.headroom) <= limit) return std::nullopt;
        return in_seconds(least_time_limit(margin, time)) / in_seconds(limit);
    } catch (const Untimed& reason) {
        engine.warn(fmt::format("{}: the time limit is not fitted to this machine, as {} cannot be timed: {}",
                                known->place, known->solution.string(), reason.what()));
        return std::nullopt;
    }
}

}  // namespace gavel
