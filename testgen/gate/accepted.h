#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/grade/runner.h"

namespace gavel {

// The programs that a problem says are right, built. Threads share one. All that it is given must outlive it.
class AcceptedSolutions {
public:
    // Warns of one that cannot be built here, and throws JudgeError if that leaves none.
    AcceptedSolutions(Engine& engine, const Problem& problem, Store* store, unsigned jobs);

    // Which of them fails the test, and how. They have the problem's limits, unless `limits` is given.
    std::optional<std::string> failure(const Case& test, const std::optional<Limits>& limits = {},
                                       const Path& except = {}) const;
    // What the main one gets, with time to spare. Nothing if there is none.
    std::optional<TestResult> main_result(const Case& test) const;

private:
    TestResult run(const Program& program, const Limits& limits, const Case& test) const;

    Engine& engine_;
    const Problem& problem_;
    Store* store_;
    JudgingRules rules_;
    std::vector<std::pair<Path, Program>> programs_;
};

}  // namespace gavel
