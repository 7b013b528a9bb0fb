#pragma once

#include "testgen/inputs/cases.h"

namespace gavel {

// One case, and what the solution made of it.
struct CaseResult {
    std::uint64_t number = 0;
    Case test;
    TestResult result;
    Blob output;  // kept only for a failure
};

// A Judge for cases that may have no answer. On those it looks for crashes and broken limits alone.
class StressJudge {
public:
    StressJudge(Engine& engine, const JudgingRules& rules)
        : rules_(rules), judge_(engine, rules), lenient_(engine, without_checkers(rules)) {}

    TestResult judge(const Program& program, Limits limits, const Case& test, Blob& output,
                     std::string* errors = nullptr) const;
    std::string key(const Program& program, const Limits& limits) const { return judge_.key(program, limits); }

private:
    JudgingRules rules_;
    Judge judge_;
    Judge lenient_;
};

// A solution with all that is needed to try cases on it, built. Threads share one. The engine must outlive it.
class StressTest {
public:
    // Throws JudgeError if a generator, reference, validator or checker does not compile.
    StressTest(Engine& engine, const Problem& problem, const CaseSources& sources, Program solution);
    // On cases that exist already. It has no key.
    StressTest(Engine& engine, const JudgingRules& rules, Cases cases, Program solution);

    // Throws JudgeError for a fault on our side, so the verdict is never JE.
    CaseResult run(const Case& test, std::uint64_t number) const;

    const Cases& cases() const { return cases_; }
    const InputDomain& inputs() const { return *cases_.inputs; }
    // A hash of all that decides the verdicts, where the inputs can be listed.
    const std::string& key() const { return key_; }

private:
    Program solution_;
    Limits limits_;
    StressJudge judge_;
    Cases cases_;
    std::string key_;
};

}  // namespace gavel
