#pragma once

#include "workflow/grade.h"
#include "workflow/stress.h"

namespace gavel {

// What `gavel watch` does after each save.
struct WatchJob {
    StressJob stress;        // also names the problem and the solution for the tests before it
    Words tests;             // patterns, in place of the samples
    bool all_tests = false;  // go on past a failure
    bool may_stress = true;
};

// A run on an input that has no answer, so only a crash or a broken limit can fail it.
struct UnansweredRun {
    std::string name;
    CaseResult tried;  // has the output whatever the verdict
    std::string errors;
    bool is_finding = false;
    std::optional<Explanation> explanation;
};

struct WatchReport {
    BuiltSolution solution;             // its problem is null if that could not be opened
    std::optional<BatchResult> graded;  // of the solution alone, if any test has an answer
    std::vector<UnansweredRun> unanswered;
    std::optional<StressReport> stress;
    std::optional<std::string> error;  // bad input or a fault of ours, which says nothing of the solution
    // What the run was found to depend on, beside what the job names.
    std::vector<Path> programs;
    std::vector<Path> test_folders;

    // Of the first failure, or JE after an error. AC if there is none, and nothing if no answer was checked.
    std::optional<Verdict> verdict() const;
};

// Builds the solution, tries the saved findings and the samples, and goes on to stress it if they pass and there is
// something to stress it with. `before_stress` then gets the report so far. An interrupted run has none.
std::optional<WatchReport> run_watch(const WatchJob& job, const Events& events,
                                     const std::function<void(const WatchReport&)>& before_stress);

// Makes a test of the text, unless there is one. A package is left alone, and its samples go among the findings.
// Returns the input's path. Throws InputError.
Path add_pasted_sample(const WatchJob& job, const std::string& input, const std::optional<std::string>& answer);

}  // namespace gavel
