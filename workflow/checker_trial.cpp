#include "workflow/checker_trial.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/call/reader.h"
#include "checker/grade/stored_results.h"
#include "checker/problem/asserts_file.h"

namespace gavel {
namespace {

std::string how_it_is_called(const Problem& problem) {
    if (has_kattis_checker(problem))
        return "It is run as `check INPUT ANSWER FEEDBACK/ < OUTPUT`, and must exit with 42 to accept and 43 to reject";
    return "It is run as `check INPUT OUTPUT ANSWER`, and must exit with 0 to accept and 1 to reject";
}

// A function's checker only ever sees a value.
Junk junk_for(const JudgingRules& rules) {
    if (!rules.function) return nonsense_words();
    return {"a result of nonsense words", stored_text(Value::of_string("}{ junk ?! -9999x")) + '\n'};
}

// What a right program would give the checker. An answer that is no value stays as it is.
Blob answer_as_output(const JudgingRules& rules, const Case& test) {
    if (!rules.function) return test.answer;
    try {
        return Blob::of(stored_text(read_answer(test.answer.text(), signature_of(*rules.function))) + '\n');
    } catch (const InputError&) {
        return test.answer;
    }
}

}  // namespace

Junk nonsense_words() {
    return {"an output of nonsense words", "}{ junk ?! -99999999999999999999999999x\n"};
}

bool rewards(const TestResult& result) {
    return result.verdict == Verdict::AC && result.score.value_or(1) != 0 && result.multiplier.value_or(1) != 0;
}

bool has_kattis_checker(const Problem& problem) {
    return !problem.rules.checkers.empty() && problem.rules.checkers.front().protocol == Protocol::kattis;
}

bool has_blank_answer(const Case& test) {
    return trim(test.answer.head(kibibytes(4))).empty();
}

CheckerTrial try_checker(Workspace& workspace, const ProblemOptions& on, const Problem& problem, std::uint64_t count,
                         const std::function<Case(std::size_t)>& case_at) {
    constexpr std::uint64_t most_tried = 3;  // one test alone may have room for any output
    const JudgingRules& rules = problem.rules;
    if (rules.checkers.empty() || rules.converses() || (!on.overrides.checker && !problem.format.loose_tests))
        return {};
    std::optional<Judge> judge;
    try {
        judge.emplace(workspace.engine(), rules);
    } catch (const MissingToolchain&) {
        return {};  // only workers can judge, then
    }
    const std::string name = rules.checkers.front().source.path.filename();
    const Junk junk = junk_for(rules);
    bool took_junk = false;
    CheckerTrial trial;
    for (std::size_t at = 0; at < std::min(count, most_tried); ++at) {
        const Case test = case_at(at);
        if (!test.answered || asserts_test_of(rules, test)) continue;
        const CaseHashes hashes = hashes_of(test);
        const auto ask = [&](const std::string& key, const Blob& output, Verdict expected) {
            return remembered_check(workspace.store(), *judge, hashes, key, expected,
                                    [&] { return judge->check(test, output); });
        };
        const TestResult on_junk = ask(junk.name, Blob::of(junk.output), Verdict::WA);
        if (rewards(on_junk)) {
            if (trial.doubt) return {};
            took_junk = true;
            continue;
        }
        // A Kattis checker rejects only on purpose, but testlib's statuses are also those of a usage error.
        if (took_junk || on_junk.verdict != Verdict::WA || has_kattis_checker(problem)) return {};
        if (has_blank_answer(test) && !contains(lower_case(on_junk.message), "usage")) return {};
        const Blob right = answer_as_output(rules, test);
        const TestResult on_answer = ask(hashes.answer, right, Verdict::AC);
        if (on_answer.verdict != Verdict::WA || on_answer.message != on_junk.message) return {};
        trial.doubt = fmt::format(
            "the checker {} accepted no output, and rejects a test's own answer just as it does junk: {}\n{}", name,
            on_answer.message, how_it_is_called(problem));
    }
    if (!took_junk) return trial;
    throw JudgeError(fmt::format("the checker {} accepts the junk {} as an output, so it would pass any program\n{}",
                                 name, in_quotes(trim(junk.output)), how_it_is_called(problem)));
}

CheckerTrial try_checker(Workspace& workspace, const ProblemOptions& on, const Problem& problem) {
    return try_checker(workspace, on, problem, problem.tests.size(),
                       [&](std::size_t test) { return open_case(problem.rules, problem.tests[test]); });
}

}  // namespace gavel
