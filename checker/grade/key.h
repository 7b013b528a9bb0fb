#pragma once

#include <string>

#include "checker/language/engine.h"
#include "checker/problem/problem.h"
#include "checker/support/fields.h"

// The hashes of what a result rests on. Each is made from a struct's own list of fields.
namespace gavel {

// A checker counts by its build, and so with its toolchain. Throws JudgeError if one does not compile.
std::string key_of(const JudgingRules& rules, Engine& engine);
std::string key_of(const Limits& limits);
std::string key_of(const TestOptions& options);
// Of the options that a submission or a checker sees.
std::string hash_of_options(const TestOptions& options);

// A test by its contents, so that renaming or copying it costs no run.
struct CaseHashes {
    std::string input;
    std::string answer;  // empty if nothing knows it
    std::string options;
};

GAVEL_FIELDS(CaseHashes, input, answer, options)

CaseHashes hashes_of(const Case& test);

}  // namespace gavel
