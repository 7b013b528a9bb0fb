#pragma once

#include <functional>
#include <map>

#include "testgen/plan/plan.h"

namespace gavel {

// How a folder differs from the plan. Each list holds paths within the folder, in order.
struct Drift {
    Words missing;
    Words different;
    Words stale;         // generated once, and no longer planned
    Words unrepeatable;  // tests whose generator was caught giving two inputs for one call

    bool empty() const { return missing.empty() && different.empty() && stale.empty() && unrepeatable.empty(); }
    Words describe() const;  // a line for each file
};

// What is about to land.
struct StagedTests {
    struct Files {
        Path input;
        Path answer;
    };

    std::map<std::string, Files> changed;  // by the test's name: where its bytes are until then
    Words removed;                         // files
};

struct FolderJob {
    Path folder;
    unsigned jobs = 1;
    Warn warn;
    std::function<void(std::size_t done)> progress;   // may be empty; called from any thread
    std::function<void(const StagedTests&)> approve;  // may be empty; throws to leave the folder as it was
};

// Holds every case to its files, and writes nothing.
Drift check_tests(const Plan& plan, const FolderJob& job);

// Brings the folder in line with the plan, and returns what was out of line. Nothing changes until every case has been
// made. A hand-written file in the way is an InputError, and a generated one that was edited is kept under another
// name.
Drift write_tests(const Plan& plan, const FolderJob& job);

}  // namespace gavel
