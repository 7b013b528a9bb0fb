#pragma once

#include <mutex>
#include <optional>

#include "checker/cache/result_codec.h"
#include "testgen/cost/counter.h"
#include "testgen/inputs/cases.h"

namespace gavel {

// One case, and what the solution made of it.
struct CaseResult {
    std::uint64_t number = 0;
    Case test;
    TestResult result;
    Blob output;  // kept only for a failure
};

// Without its files: a checkpoint makes them again from the number, and a worker sends them in pieces.
template <typename Self, typename Visit>
std::enable_if_t<std::same_as<const Self, const CaseResult>> for_each_field(Self& self, Visit visit) {
    visit_by_name("number, answered, result", visit, self.number, self.test.answered, self.result);
}

// A stored test may state an exit status or files in place of an answer.
inline bool is_checked(const Case& test) {
    return test.answered || (test.options && test.options->has_effects());
}

// A Judge for cases that may have no answer. On those it looks for crashes and broken limits alone.
class StressJudge {
public:
    StressJudge(Engine& engine, const JudgingRules& rules)
        : rules_(rules), judge_(engine, rules), lenient_(engine, without_checkers(rules)) {}

    TestResult judge(const Program& program, Limits limits, const Case& test, Blob& output,
                     std::string* errors = nullptr) const;
    std::string key(const Program& program, const Limits& limits) const { return judge_.key(program, limits); }
    const JudgingRules& rules() const { return rules_; }

private:
    JudgingRules rules_;
    Judge judge_;
    Judge lenient_;
};

// A solution with all that is needed to try cases on it, built. Threads share one. The engine must outlive it.
class StressTest {
public:
    // Throws JudgeError if a checker does not compile.
    StressTest(Engine& engine, const JudgingRules& rules, Cases cases, Program solution);

    // Throws JudgeError for a fault on our side, so the verdict is never JE. A run that has begun goes on past any
    // deadline, as it may be the one that fails.
    CaseResult run(const Case& test, std::uint64_t number) const;
    // The same, but a deadline ends it. For when a failure is in hand.
    CaseResult run_until_deadline(const Case& test, std::uint64_t number) const;

    // Of all runs so far, which a search that is cut off may not have counted. One on another machine must be noted.
    std::optional<CaseResult> earliest_failure() const;
    void note_failure(const CaseResult& failure) const;

    // Builds the solution's source again, as Counter::build() does.
    std::unique_ptr<const Counter> counter_for(const SourceFiles& source) const {
        return Counter::build(engine_, judge_.rules(), source);
    }

    const JudgingRules& rules() const { return judge_.rules(); }
    const Limits& limits() const { return limits_; }
    const Cases& cases() const { return cases_; }
    const InputDomain& inputs() const { return *cases_.inputs; }
    // A hash of all that decides a verdict beside the case.
    std::string key() const { return judge_.key(solution_, limits_); }

private:
    Engine& engine_;
    Program solution_;
    Limits limits_;
    StressJudge judge_;
    Cases cases_;
    mutable std::mutex mutex_;
    mutable std::optional<CaseResult> earliest_failure_;
};

}  // namespace gavel
