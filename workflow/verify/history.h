#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/problem/problem.h"
#include "checker/problem/verdict.h"

namespace gavel {

struct ExampleRun;

// How a submission differs from the last time that it was verified.
struct VerdictChange {
    struct Standing {
        Verdict verdict = Verdict::AC;
        std::optional<double> score;

        bool operator==(const Standing&) const = default;
    };

    struct OnTest {
        std::string test;
        std::optional<Verdict> before;  // none for a new test, which is listed only if it is failed
        Verdict now = Verdict::AC;
    };

    std::string submission;
    std::optional<Standing> before;  // none for a new submission
    Standing now;
    std::vector<OnTest> tests;
};

GAVEL_FIELDS(VerdictChange::Standing, verdict, score)

// Compares the runs with the verdicts that the store has for the problem at `place`, and then keeps theirs. A test is
// known by its folder and its input, so renumbering changes nothing. `whole` says that no test was left out.
std::vector<VerdictChange> update_history(const Path& place, const Problem& problem, const Words& input_hashes,
                                          const std::vector<ExampleRun>& runs, bool whole, const Warn& warn);

}  // namespace gavel
