#include "checker/problem/function_tests.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/call/reader.h"
#include "checker/support/interrupt.h"

namespace gavel {
namespace {

// None unless every input is a call.
Words called_functions(const Problem& problem) {
    Words names;
    for (const Test& test : problem.tests) {
        throw_if_interrupted();
        std::optional<std::string> name;
        try {
            const Blob input = Blob::open(test.input);
            const bool is_long = input.size() > kibibytes(4);
            name = called_name(input.head(kibibytes(4)) + (is_long ? input.tail({16}) : ""));
        } catch (const InputError&) {  // whoever needs the file reports this
        }
        if (!name) return {};
        if (std::ranges::count(names, *name) == 0) names.push_back(*name);
    }
    return names;
}

}  // namespace

void check_function_tests(const Problem& problem, const Warn& warn) {
    const JudgingRules& rules = problem.rules;
    if (!rules.function) {
        // Only a warning, as a whole program may well read expressions.
        const std::string names = join(called_functions(problem), ",");
        if (names.empty() || !problem.submission_template.include_root.empty()) return;
        return warn(
            fmt::format("the inputs are calls, but whole programs are judged; to judge the function, add "
                        "--function {0}, or \"function: {0}\" to gavel.yaml",
                        names));
    }
    const Signature signature = signature_of(*rules.function);
    for (const Test& test : problem.tests) {
        throw_if_interrupted();
        if (test.in_memory || test.input.empty()) continue;
        const std::string input = read_file(test.input, most_value_text);
        in_context(test.input, [&] { read_call(input, signature); });
        if (test.answer.empty() || !rules.checkers.empty()) continue;  // a checker's answer may be anything
        const std::string answer = read_file(test.answer, most_value_text);
        in_context(test.answer, [&] { read_answer(answer, signature); });
    }
}

}  // namespace gavel
