#pragma once

#include <memory>
#include <optional>

#include "checker/grade/judge.h"
#include "testgen/boards/boards.h"

namespace gavel {

// The one that gavel.yaml names, or else the package's main solution, or else its first accepted one. None if a
// built-in solver or a Kattis validator knows the answers.
std::optional<Source> reference_solution(const Problem& problem);

// For a case whose answer is not known yet. A checker needs one, unless it drives the passes.
JudgingRules without_checkers(JudgingRules rules);

class ReferenceFailed : public JudgeError {
public:
    ReferenceFailed(const std::string& message, bool limit) : JudgeError(message), broke_a_limit(limit) {}

    bool broke_a_limit;  // and did not crash or answer wrongly
};

// Throws InputError if the tests are asserts, beside which no input can stand.
void require_inputs_as_tests(const Problem& problem);

// Throws InputError if each test has settings of its own, as a new input would then be judged like none of them.
void require_a_usual_test(const Problem& problem);

// Whether a case needs a reference solution, and there is none.
bool nothing_knows_answers(const Problem& problem, bool has_reference);

// Makes the answer to an input. Threads share one. The engine must outlive it.
class AnswerMaker {
public:
    // Asks `solution` if there is one, or else `boards`. With neither, the problem's checker or interactor must know
    // the answers, and they are empty. If nothing knows them, cases stay unanswered. Throws JudgeError for a compile
    // error.
    AnswerMaker(Engine& engine, const Problem& problem, const std::optional<Source>& solution,
                std::shared_ptr<const Boards> boards, const Limits& limits);

    // Throws ReferenceFailed if the reference solution fails on the input. In an interactive problem the answer is what
    // a testlib interactor writes for the checker.
    Case solve(const Blob& input, const std::shared_ptr<const TestOptions>& options) const;
    // Of the reference solution's build, if there is one.
    std::string key() const { return solution_ ? solution_->key : ""; }

private:
    Blob run_solution(const Case& test) const;

    Engine& engine_;
    Judge judge_;
    bool converses_;
    bool is_function_;
    bool knows_answers_;
    std::optional<Program> solution_;
    std::shared_ptr<const Boards> boards_;
    Limits limits_;
};

}  // namespace gavel
