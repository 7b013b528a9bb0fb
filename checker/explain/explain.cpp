#include "checker/explain/explain.h"

#include <algorithm>

#include "checker/explain/sanitizer_report.h"
#include "checker/grade/build_submission.h"

namespace gavel {
namespace {

Explanation investigate(Engine& engine, const JudgingRules& rules, const Judge& judge, const SourceFiles& files,
                        const Case& test) {
    const Build build = build_with_sanitizers(engine, rules, files);
    if (!build.program) throw JudgeError("the source no longer compiles");
    Limits limits = limits_for(rules, files.language);
    if (!rules.sanitize) limits = with_room_for_sanitizers(limits);
    limits.cpu = std::max<Duration>(limits.cpu, std::chrono::seconds(10));

    std::string errors;
    const TestResult result = judge.judge(*build.program, limits, test, nullptr, &errors);
    if (result.verdict == Verdict::JE) throw JudgeError(result.message);
    Explanation explanation = read_sanitizer_report(errors, files);
    if (!explanation.sentence.empty()) return explanation;
    if (contains(errors, "Sanitizer")) throw JudgeError(std::string(trim(errors).substr(0, 300)));
    const std::string nothing = "the sanitizers found no bad memory access and no undefined behaviour";
    if (result.verdict == Verdict::WA) return {.sentence = nothing};
    if (result.verdict != Verdict::AC) return {.sentence = nothing + "; the program " + result.message};
    return {.sentence =
                nothing + ", but this build passes the test: look for a variable that is read before it is set"};
}

template <typename Investigate>
Explanation or_why_not(Investigate look) {
    try {
        return look();
    } catch (const std::runtime_error& error) {
        return {.sentence = std::string("the sanitizers could not be run: ") + error.what()};
    }
}

}  // namespace

const TestRecord* explainable_failure(const SubmissionResult& result, bool crashes_only) {
    if (!is_c_or_cpp(result.language) || !result.hints.empty()) return nullptr;
    const auto failure = std::ranges::find_if(result.tests, [&](const TestRecord& record) {
        return record.verdict == Verdict::RTE || (record.verdict == Verdict::WA && !crashes_only);
    });
    return failure != result.tests.end() ? &*failure : nullptr;
}

Explanation explain_case(Engine& engine, const JudgingRules& rules, const Judge& judge, const SourceFiles& source,
                         const Case& test) {
    return or_why_not([&] { return investigate(engine, rules, judge, source, test); });
}

Explanation explain_failure(Engine& engine, const Problem& problem, const Judge& judge, const Source& source,
                            const TestRecord& failure) {
    Explanation explanation = or_why_not([&] {
        return investigate(engine, problem.rules, judge, read_source(source, engine.languages),
                           open_case(problem.rules, problem.tests[failure.test]));
    });
    explanation.test = failure.test;
    return explanation;
}

}  // namespace gavel
