#pragma once

#include "testgen/plan/test_folder.h"
#include "workflow/workspace.h"

namespace gavel {

struct GenOptions {
    ProblemOptions on;
    std::optional<std::uint64_t> seed;   // in place of that in gavel.yaml
    std::optional<std::uint64_t> count;  // this many cases in place of the plan
    std::optional<Path> out;             // in place of the package's own folder
    bool check = false;                  // compare, and write nothing
    PlanSources sources;
    Words tests;  // patterns; the other tests stay as they are
};

struct GenResult {
    std::string problem;
    Path folder;
    std::uint64_t seed = 0;
    std::size_t cases = 0;
    Drift drift;  // how the folder differed from the plan
};

// Throws InputError, JudgeError and Interrupted, and the folder is then as it was.
GenResult generate(const GenOptions& options, const Events& events);

}  // namespace gavel
