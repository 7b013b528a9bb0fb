#include "testgen/stress/stress_test.h"

#include <fmt/core.h>

#include "checker/support/deadline.h"
#include "testgen/inputs/wording.h"

namespace gavel {

TestResult StressJudge::judge(const Program& program, Limits limits, const Case& test, Blob& output,
                              std::string* errors) const {
    if (is_checked(test)) return judge_.judge(program, limits, test, &output, errors);
    // The output limit grows with the answer, and there is none to tell how far.
    if (!rules_.output_limit_final) limits.output = making_limits.output;
    TestResult result = lenient_.judge(program, limits, test, &output, errors);
    if (result.verdict != Verdict::WA || rules_.converses() || rules_.function) return result;
    return {Verdict::AC, result.cpu, result.wall, result.memory, result.borderline};
}

StressTest::StressTest(Engine& engine, const JudgingRules& rules, Cases cases, Program solution)
    : engine_(engine),
      solution_(std::move(solution)),
      limits_(limits_for(rules, solution_.language)),
      judge_(engine, rules),
      cases_(std::move(cases)) {}

CaseResult StressTest::run(const Case& test, std::uint64_t number) const {
    CaseResult tried;
    outlast_deadlines([&] { tried = run_until_deadline(test, number); });
    return tried;
}

CaseResult StressTest::run_until_deadline(const Case& test, std::uint64_t number) const {
    // The input is taken as invalid, so nothing that the solution does with it is a failure.
    if (cases_.guesses && !test.answered) return {number, test, {.verdict = Verdict::AC}};
    Blob output;
    TestResult result = judge_.judge(solution_, limits_, test, output);
    if (result.verdict == Verdict::JE)
        throw JudgeError(fmt::format("{}: {}", origin_text(cases_, number), result.message));
    result.full_message.clear();  // it may be a megabyte
    if (result.verdict == Verdict::AC) return {number, test, std::move(result)};
    CaseResult failure{number, test, std::move(result), output};
    note_failure(failure);
    return failure;
}

std::optional<CaseResult> StressTest::earliest_failure() const {
    const std::lock_guard lock(mutex_);
    return earliest_failure_;
}

void StressTest::note_failure(const CaseResult& failure) const {
    const std::lock_guard lock(mutex_);
    if (!earliest_failure_ || failure.number < earliest_failure_->number) earliest_failure_ = failure;
}

}  // namespace gavel
