#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/call/signature.h"
#include "checker/sandbox/bundle.h"
#include "checker/support/text.h"

namespace gavel {

struct Starter {
    enum class Kind : std::uint8_t { one_answer, checker, interactive };

    std::string title;
    Kind kind = Kind::one_answer;
    bool subtasks = false;
    std::optional<Signature> function;
};

// The hand-written files of a small Kattis 2025-09 package, with a fresh UUID. Its plan makes the rest.
std::vector<NamedFile> starter_package(const Starter& starter);

// The same for `starter.function`, whose arguments `spec` gives; `sample_rule` keeps them short. Its solution is
// still to be written.
std::vector<NamedFile> function_package(const Starter& starter, const std::string& spec,
                                        const std::string& sample_rule);

// A UUID made of the first 32 of these hexadecimal digits.
std::string uuid_from(std::string hex);

}  // namespace gavel
