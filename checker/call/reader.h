#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "checker/call/signature.h"

// Reads JSON and Python literals. Nothing is evaluated. All throw InputError, to which the caller adds the file's name.
namespace gavel {

struct Call {
    std::string name;
    Values arguments;
    Words keywords;  // the names of the last arguments
};

// "search(3, (1, 5))", with long arguments cut.
std::string shown(const Call& call);

// One value, which may take several lines.
Value read_value(std::string_view text);

// A test's input: a value on a line for each argument, or a call. They come back fitted() to the signature.
Call read_call(std::string_view text, const Signature& signature);
// Refuses a call that has keywords, if the signature is bare.
Values read_arguments(std::string_view text, const Signature& signature);
// A test's answer, fitted() to the signature's result.
Value read_answer(std::string_view text, const Signature& signature);
// The input that read_arguments() reads as these.
std::string arguments_text(const Values& arguments);

// The function's name, if the text has the shape of a call.
std::optional<std::string> called_name(std::string_view text);

}  // namespace gavel
