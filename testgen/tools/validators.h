#pragma once

#include <memory>
#include <optional>
#include <string>

#include "checker/language/engine.h"
#include "checker/problem/problem.h"

namespace gavel {

class Memo;

// Those of a spec's groups whose rules hold for a test: the ones that its folders name, and its group in the problem.
Words spec_groups_of(const Test& test, const std::string& its_group, Words groups);

// A problem's input validators, built, and its spec. Threads share one. The engine and the problem must outlive it.
class InputValidators {
public:
    // Throws JudgeError if one does not compile, and InputError for a bad spec or Checktestdata script.
    // One that cannot run on this host is left out and listed in skipped(). `memo` keeps the overviews.
    InputValidators(Engine& engine, const Problem& problem, Memo* memo = nullptr);
    // One program that reads an input on stdin, and exits with 0 or 42 if it is valid, or one script.
    InputValidators(Engine& engine, const Source& validator);
    // A script, and then the others, which may be null.
    InputValidators(Engine& engine, const SpecText& script, std::shared_ptr<const InputValidators> others);
    ~InputValidators();

    bool empty() const;
    // Whether an input that passes is known to be valid: there is a validator, and none was skipped.
    bool is_complete() const { return !empty() && skipped().empty(); }
    const Words& skipped() const;  // "name: reason"
    // Why the input is invalid, or nothing if every validator accepts it. `test` gives the validators' arguments; with
    // none they get those of the secret tests. Throws JudgeError if a validator breaks a limit.
    std::optional<std::string> reject(const Blob& input, const Test* test = nullptr) const;
    // What testlib validators write with --testOverviewLogFileName: the bounds and features that a valid input reaches.
    // Empty if there is no such validator, or it writes none. Throws as reject() does.
    std::string overview(const Blob& input, const Test& test) const;
    // A hash of all that decides what reject() says of this test, beside the input.
    std::string key(const Test& test) const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace gavel
