#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "checker/call/reader.h"
#include "checker/call/wire.h"
#include "checker/problem/verdict.h"

// What a function's reply earns, and the words for it. Each message follows the call, as in "f(3) returned 2".
namespace gavel {

// Hints look for these in a message.
constexpr std::string_view cannot_be_called = "could not be called";
constexpr std::string_view no_such_function = "there is no function named";
constexpr std::string_view wrong_argument_count = "wrong number of arguments";
constexpr std::string_view only_prints = "prints, but returns nothing";

struct CallVerdict {
    Verdict verdict = Verdict::AC;  // so far: the result is still to be compared
    std::string message;
    std::optional<Value> result;  // with "-> a", that argument
};

// For a program that kept to its limits and did not crash.
CallVerdict judge_reply(Reply reply, const Signature& signature);

// Whether the message says that the function is missing or takes other arguments, so that no values would do.
bool says_no_call_fits(std::string_view message);

// Why the result is wrong; nothing if it is right. Throws InputError if the flags are not those of the comparison.
std::optional<std::string> wrong_result(const Value& result, const Value& expected, const Signature& signature,
                                        const Words& flags, bool printed);
// "returned 2", or "left a as [2, 1]".
std::string result_in_words(const Value& result, const Signature& signature);

}  // namespace gavel
