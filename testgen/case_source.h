#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "checker/grade/judge.h"

namespace gavel {

// From a case's number, counted from 0, to its input and answer. The seed decides both. Threads share one.
class CaseSource {
public:
    virtual ~CaseSource() = default;

    // Throws JudgeError, naming the program and the seed, if the case cannot be made.
    virtual Case make(std::uint64_t number) const = 0;
    // Where the case comes from: "distance 15", "gen.py 17".
    virtual std::string origin(std::uint64_t number) const = 0;
    // The kinds of case that it draws from, and the kind of one.
    virtual Words classes() const = 0;
    virtual std::size_t class_of(std::uint64_t number) const = 0;
};

}  // namespace gavel
