#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/grade/scoreboard.h"
#include "workflow/verify/history.h"
#include "workflow/verify/window.h"
#include "workflow/workspace.h"

namespace gavel {

struct CheckResult {
    enum class Status { passed, skipped, warning, failed };

    std::string name;
    std::string summary;  // what was tried
    Words errors;
    Words warnings;
    Words notes;               // worth knowing, but no fault, even with --strict
    Words skipped;             // what could not be tried, and why
    bool judge_fault = false;  // an error is a checker, validator or generator that crashed or did not compile

    Status status() const;
    void add_fault(std::string error);
};

std::string_view to_string(CheckResult::Status status);

// One example submission on the tests: a row of the grid.
struct ExampleRun {
    std::shared_ptr<const Example> example;
    std::string skipped;             // why it cannot run here
    std::optional<Program> program;  // none for a compile error
    Limits limits;
    std::vector<std::optional<TestResult>> cells;  // by test, without evidence; none where it was not run
    Outcome outcome;
    Words surprises;  // the expectations that it broke
    Words doubts;     // those that it met only by a lenient reading

    Duration slowest() const;
    Bytes largest() const;
    // The one test that fails it, if it passes all others.
    std::optional<std::size_t> only_failure() const;
};

struct VerifyOptions {
    ProblemOptions on;
    bool strict = false;     // warnings are errors
    bool all_tests = false;  // go on running a submission that has been too slow twice
    Words submissions;       // only these, unless there are none
    Words tests;             // patterns, in the same way
    bool window = false;     // measure the window of time limits
};

struct Verification {
    std::shared_ptr<const Problem> problem;
    Isolation isolation = Isolation::none;
    std::vector<CheckResult> checks;
    std::vector<ExampleRun> example_runs;
    std::vector<std::size_t> tests;      // those that were chosen
    std::vector<VerdictChange> changes;  // since the last run
    std::optional<TimeWindow> window;
    bool is_partial = false;  // the user chose some tests or submissions, or a check could not be made in full

    std::size_t count(CheckResult::Status status) const;
    bool judge_fault() const;
};

// Runs every check. A fault of the package is a result, but one that keeps it from being opened is an InputError.
Verification verify(const VerifyOptions& options, const Events& events);

}  // namespace gavel
