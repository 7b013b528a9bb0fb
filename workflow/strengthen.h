#pragma once

#include "testgen/strength/strength.h"
#include "workflow/workspace.h"

namespace gavel {

struct StrengthenJob {
    ProblemOptions on;
    SubmissionOptions submission;
    Words submissions;                        // files, folders and archives of more suspects
    CaseSources sources;                      // what they leave out comes from the problem
    std::optional<std::uint64_t> seed;        // if not set, each run on a problem takes the next
    std::optional<std::size_t> most_mutants;  // if set, they are all tried, however long that takes
    std::uint64_t most_cases = UINT64_MAX;
    Duration duration = std::chrono::seconds(60);
    std::optional<Path> save;  // for the inputs that are found, which otherwise go to the cache
    bool add = false;
    // Called before any program runs, to refuse what could not be done at the end.
    std::function<void(const Problem&, const Languages&)> check_outputs = [](const Problem&, const Languages&) {};
};

struct StrengthReport : Strength {
    std::shared_ptr<const Problem> problem = std::make_shared<const Problem>();
};

// Throws InputError. A fault on our side and an interruption come back in the report, with all that was found.
StrengthReport strengthen_tests(const StrengthenJob& job, const Events& events);

}  // namespace gavel
