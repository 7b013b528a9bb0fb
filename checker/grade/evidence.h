#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "checker/problem/verdict.h"
#include "checker/support/blob.h"

// The parts of a failed run that are kept. None is cut inside a character.
namespace gavel {

// The start of the file, or if the difference lies further in, the lines around it.
Excerpt excerpt_of(const Blob& file, std::optional<std::uint64_t> difference = std::nullopt);
std::string end_of_errors(std::string_view errors);

// The first line of a sanitizer's report in a program's standard error, with no addresses; empty if there is none.
std::string sanitizer_headline(std::string_view errors);

}  // namespace gavel
