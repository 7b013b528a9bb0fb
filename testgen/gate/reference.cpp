#include "testgen/gate/reference.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include "checker/problem/asserts_file.h"
#include "testgen/tools/build_reference.h"
#include "testgen/tools/generator.h"

namespace gavel {
namespace {

// Those whose files are there, and then the asserts, which have no size.
std::vector<std::size_t> smallest_first(const Problem& problem) {
    std::vector<std::pair<std::uintmax_t, std::size_t>> sized;
    for (std::size_t at = 0; at < problem.tests.size(); ++at) {
        const Test& test = problem.tests[at];
        if (test.in_memory && asserts_test_of(problem.rules, *test.in_memory)) sized.emplace_back(UINTMAX_MAX, at);
        const bool lacks_answer = test.answer.empty() && (problem.answers_missing || !problem.rules.interactor);
        if (!problem.missing_inputs.contains(at) && !lacks_answer) sized.emplace_back(fs::file_size(test.input), at);
    }
    std::ranges::sort(sized);
    std::vector<std::size_t> tests;
    tests.reserve(sized.size());
    for (const auto& each : sized) tests.push_back(each.second);
    return tests;
}

std::optional<std::string> first_failure_of(Engine& engine, Problem problem, const Source& reference, Store& store,
                                            unsigned jobs, const std::vector<std::size_t>& tests, bool crashes_count) {
    constexpr int most_broken_limits = 3;  // each costs a whole limit, and the tests only get larger
    if (tests.empty()) return std::nullopt;
    problem.rules.sanitize = false;
    const auto ran_out = [](const TestResult& result) {
        return result.verdict == Verdict::TLE || result.verdict == Verdict::MLE;
    };
    const auto fails = [&](const TestResult& result) {
        return crashes_count ? result.verdict != Verdict::AC && !ran_out(result) : result.verdict == Verdict::WA;
    };
    std::vector<std::optional<TestResult>> failures(problem.tests.size());
    std::atomic<int> broken_limits{0};
    std::atomic<bool> has_failed{false};
    Job job{.program = build_reference(engine, problem.rules, reference),
            .limits = making_limits,
            .tests = tests,
            .trust = [&](const TestResult& known, const Test&) { return !fails(known); },
            .wanted = [&](std::size_t) { return !has_failed && broken_limits < most_broken_limits; },
            .on_result =
                [&](std::size_t test, const TestResult& result) {
                    if (ran_out(result)) ++broken_limits;
                    if (!fails(result)) return;
                    failures[test] = result;
                    has_failed = true;
                }};
    job.limits.cpu = limits_for(problem.rules, job.program.language).cpu;
    Runner(engine, problem, &store, jobs).run(job);
    for (const std::size_t test : tests) {
        const std::optional<TestResult>& failure = failures[test];
        if (!failure) continue;
        const std::string what = fmt::format("the reference {} gets {} on the stored test {}: {}", job.program.name,
                                             to_string(failure->verdict), problem.tests[test].name, failure->message);
        if (failure->verdict == Verdict::JE) throw JudgeError(what);
        return what + ". Mend one of them";
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> reference_fails_tests(Engine& engine, const Problem& problem, const Source& reference,
                                                 Store& store, unsigned jobs,
                                                 const std::function<bool(const Test&)>& excused) {
    std::vector<std::size_t> tests = smallest_first(problem);
    if (excused) std::erase_if(tests, [&](std::size_t test) { return excused(problem.tests[test]); });
    return first_failure_of(engine, problem, reference, store, jobs, tests, true);
}

std::optional<std::string> reference_fails_samples(Engine& engine, const Problem& problem, const Source& reference,
                                                   Store& store, unsigned jobs) {
    constexpr std::size_t in_place_of_samples = 3;
    std::vector<std::size_t> tests = smallest_first(problem);
    const auto is_secret = [&](std::size_t test) { return !problem.tests[test].sample; };
    if (std::ranges::all_of(tests, is_secret)) {
        tests.resize(std::min(tests.size(), in_place_of_samples));
    } else {
        std::erase_if(tests, is_secret);
    }
    return first_failure_of(engine, problem, reference, store, jobs, tests, false);
}

}  // namespace gavel
