#pragma once

#include <exception>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gavel {

// Bad usage or unreadable input. The message names the file, the place and the cause.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// A fault on the judge's side: sandbox, toolchain, checker, generator or reference.
class JudgeError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The user asked us to stop. Not a runtime_error, so that handlers for faults let it through.
class Interrupted : public std::exception {
public:
    const char* what() const noexcept override { return "interrupted"; }
};

// Where library code sends a warning. It may be called from any thread.
using Warn = std::function<void(const std::string&)>;

// "<what>: <errno in words>".
std::string with_errno(std::string_view what);

// Runs `action`, and puts "<context>: " before the message of an InputError or JudgeError that it throws.
template <typename Action>
auto in_context(std::string_view context, Action&& action) {
    try {
        return action();
    } catch (const InputError& error) {
        throw InputError(std::string(context) + ": " + error.what());
    } catch (const JudgeError& error) {
        throw JudgeError(std::string(context) + ": " + error.what());
    }
}

}  // namespace gavel
