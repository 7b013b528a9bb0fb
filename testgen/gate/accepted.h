#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/grade/judge.h"

namespace gavel {

// The programs that a problem says are right, built. Threads share one. The engine and the problem must outlive it.
class AcceptedSolutions {
public:
    // Warns of one that cannot be built here, and throws JudgeError if that leaves none.
    AcceptedSolutions(Engine& engine, const Problem& problem, unsigned jobs);

    // Which of them fails the test, and how. They have the problem's limits, unless `limits` is given.
    std::optional<std::string> failure(const Case& test, const std::optional<Limits>& limits = {},
                                       const Path& except = {}) const;
    // What the main one gets, with time to spare. Nothing if there is none.
    std::optional<TestResult> main_result(const Case& test) const;

private:
    const Problem& problem_;
    JudgingRules rules_;
    Judge judge_;
    std::vector<std::pair<Path, Program>> programs_;
};

}  // namespace gavel
