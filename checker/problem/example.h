#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "checker/language/source.h"
#include "checker/problem/verdict.h"

namespace gavel {

using Verdicts = std::set<Verdict>;

struct ScoreRange {
    double least = 0;
    double most = 0;
};

// What an example submission must do on some of the tests.
struct Expectation {
    std::string tests;   // a pattern for matches_glob(); empty for all
    Verdicts permitted;  // every test gets one of these; any, if empty
    Verdicts required;   // some test gets one of these, unless it is empty
    std::optional<ScoreRange> score;
    bool partial = false;      // passes by the problem's rules, with a score short of the best
    std::string message;       // a part of what the checker says on some test
    bool lower_bound = false;  // its slowest run must be well inside the time limit
    bool upper_bound = false;  // its slowest run must be well past it
    bool of_group = false;     // `tests` names a group, whose own verdict must be one of any that are `required`

    bool covers(std::string_view test) const;
};

// A submission that comes with the problem.
struct Example {
    std::string name;  // "accepted/fast.cpp"
    Source source;
    std::vector<Expectation> expectations;
    bool is_main = false;  // the package says that it makes the answers

    // Whether it must pass every test.
    bool is_solution() const;
};

// Whether the pattern matches the path or a folder above it. `*` stays within a name, and {a,b} gives choices.
// Throws InputError for a pattern with unbalanced braces, `**`, `[`, or more than 1,000 choices.
bool matches_glob(std::string_view pattern, std::string_view path);

}  // namespace gavel
