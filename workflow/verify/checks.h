#pragma once

#include <functional>
#include <memory>

#include "checker/grade/grader.h"
#include "checker/grade/runner.h"
#include "testgen/tools/validators.h"
#include "workflow/verify/verify.h"

// The checks of verify(). Each fills in one result, and may throw JudgeError or InputError to fail it.
namespace gavel::checks {

struct Subject {
    Engine& engine;
    const Problem& problem;
    const VerifyOptions& options;
    const Events& events;
    Store& store;
    std::vector<std::size_t> tests;  // those that were chosen
    std::vector<CaseHashes> hashes;  // of all tests
    std::unique_ptr<InputValidators> validators;
    std::unique_ptr<Judge> judge;
    std::unique_ptr<Runner> runner;  // on the prepared problem, which differs only in its time limit
    Grader grader;
    std::vector<ExampleRun> example_runs;

    bool has_all_tests() const { return tests.size() == problem.tests.size(); }
    // The checker's word on the output that has this key.
    TestResult check(const CaseHashes& test, const std::string& output, Verdict expected,
                     const std::function<TestResult()>& ask) const {
        return remembered_check(store, *judge, test, output, expected, ask);
    }
    // Calls `work` for 0 to count - 1 in parallel, and shows the progress.
    void for_each(std::string_view step, std::size_t count, const std::function<void(std::size_t)>& work) const;
    // The same, gathering the texts that are not empty in order.
    Words gather(std::string_view step, std::size_t count, const std::function<std::string(std::size_t)>& work) const;
    std::vector<const ValidatorTest*> validator_tests(ValidatorTest::Kind kind) const;
};

// Bytes that no problem takes as input or output.
std::string binary_junk();

void generators_repeat(const Subject& subject, CheckResult& result);
void inputs_valid(const Subject& subject, CheckResult& result);
Words unreached_bounds(const Subject& subject);
void invalid_inputs_rejected(const Subject& subject, CheckResult& result);
void tests_distinct(const Subject& subject, CheckResult& result);
void answers_vary(const Subject& subject, CheckResult& result);
void answers_match_reference(const Subject& subject, CheckResult& result);

void answers_accepted(const Subject& subject, CheckResult& result);
void junk_rejected(const Subject& subject, CheckResult& result);

std::vector<ExampleRun> run_examples(const Subject& subject, const std::vector<Example>& examples);
void verdicts_expected(const Subject& subject, CheckResult& result);
void time_margins(const Subject& subject, CheckResult& result);
TimeWindow measure_window(const Subject& subject);
void memory_margins(const Subject& subject, CheckResult& result);

}  // namespace gavel::checks
