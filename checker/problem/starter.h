#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checker/sandbox/bundle.h"
#include "checker/support/text.h"

namespace gavel {

struct Starter {
    enum class Kind : std::uint8_t { one_answer, checker, interactive };

    std::string title;
    Kind kind = Kind::one_answer;
    bool subtasks = false;
};

// The hand-written files of a small Kattis 2025-09 package, with a fresh UUID. Its plan makes the rest.
std::vector<NamedFile> starter_package(const Starter& starter);

// A UUID made of the first 32 of these hexadecimal digits.
std::string uuid_from(std::string hex);

}  // namespace gavel
