#include "testgen/plan/verify_checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/compare/tokens.h"
#include "testgen/plan/manifest.h"
#include "testgen/plan/test_folder.h"

namespace gavel {
namespace {

// Tells a generator that is not repeatable from tests that are only out of date.
Words find_unrepeatable(const Plan& plan, const std::string& file) {
    const auto test = std::ranges::find(plan.tests(), Path(file).replace_extension().string(), &PlannedTest::name);
    if (test == plan.tests().end() || test->written_whole != nullptr) return {};
    return fingerprint(plan.make_input(*test)) == fingerprint(plan.make_input(*test)) ? Words{} : Words{test->name};
}

}  // namespace

std::optional<Words> check_answers_against_reference(const Problem& problem) {
    const auto boards = Boards::of(problem);
    if (!boards) return std::nullopt;
    boards->prove();
    Words faults;
    for (const Test& test : problem.tests) {
        const Case stored = open_case(problem.rules, test);
        try {
            const Blob right = boards->answer_of(boards->parse(stored.input));
            if (const auto difference = compare_tokens(stored.answer, right, {})) {
                faults.push_back(
                    fmt::format("{}: the answer is not the reference's: {}", test.name, difference->message));
            }
        } catch (const InputError& error) {
            faults.push_back(fmt::format("{}: the reference cannot read the input: {}", test.name, error.what()));
        }
    }
    return faults;
}

std::optional<Words> check_plan_against_tests(Engine& engine, const Problem& problem, unsigned jobs, Store& store,
                                              const Words& tests, const OnPart& on_test) {
    if (!has_a_plan(problem)) return std::nullopt;
    const Plan plan(engine, problem, {.tests = tests, .makes_again = true}, store);
    const auto progress = [&](std::size_t done) {
        if (on_test) on_test(done, plan.tests().size());
    };
    Drift drift = check_tests(plan, {folder_of_tests(problem), jobs, [](const std::string&) {}, progress});
    if (drift.unrepeatable.empty() && !drift.different.empty())
        drift.unrepeatable = find_unrepeatable(plan, drift.different.front());
    if (!drift.unrepeatable.empty()) return Drift{.unrepeatable = {drift.unrepeatable.front()}}.describe();
    Words faults = drift.describe();
    for (std::string& fault : faults) fault += "; run gavel gen";
    return faults;
}

}  // namespace gavel
