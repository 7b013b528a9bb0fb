#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "workflow/verify/verify.h"

namespace gavel {

struct ContestProblem {
    Path path;
    std::optional<Verification> verification;  // none if it could not be opened
    std::string error;                         // why not
    bool judge_fault = false;                  // of that error
};

// Verifies each problem, whatever becomes of the others, and calls `done` after each. Throws Interrupted.
std::vector<ContestProblem> verify_contest(const std::vector<Path>& problems, const VerifyOptions& options,
                                           const Events& events,
                                           const std::function<void(const ContestProblem&)>& done);

}  // namespace gavel
