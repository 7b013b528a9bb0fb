#pragma once

#include <functional>
#include <optional>
#include <string>

#include "workflow/workspace.h"

namespace gavel {

// An output that no problem takes.
struct Junk {
    std::string name;
    std::string output;
};

Junk nonsense_words();
// A scoring checker may accept an output and give it nothing.
bool rewards(const TestResult& result);
bool has_kattis_checker(const Problem& problem);
bool has_blank_answer(const Case& test);

struct CheckerTrial {
    // Set if it rejects the answers just as it does junk. They may be only hints, so this is the judge's error only if
    // it goes on to accept no output at all.
    std::optional<std::string> doubt;
};

// Tries a checker that `verify` does not look after, that of a plain folder or of --checker, on the first of `count`
// cases. Throws JudgeError if it accepts junk on each.
CheckerTrial try_checker(Workspace& workspace, const ProblemOptions& on, const Problem& problem, std::uint64_t count,
                         const std::function<Case(std::size_t)>& case_at);
// On the problem's tests.
CheckerTrial try_checker(Workspace& workspace, const ProblemOptions& on, const Problem& problem);

}  // namespace gavel
