#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "checker/support/blob.h"
#include "checker/support/text.h"

namespace gavel {

struct CompareOptions {
    bool case_sensitive = false;
    bool space_change_sensitive = false;
    std::optional<double> absolute_tolerance;
    std::optional<double> relative_tolerance;
};

// Reads the Kattis words, such as {"float_tolerance", "1e-6"}. Throws InputError.
CompareOptions parse_compare_flags(const Words& flags);

struct Difference {
    std::string message;              // "line 1: expected 31, got 29"
    std::uint64_t output_offset = 0;  // where the token that differs starts, or the size if there is none
    std::uint64_t answer_offset = 0;
};

// The first difference, or nothing if the output is right. Memory does not grow with the files.
std::optional<Difference> compare_tokens(const Blob& output, const Blob& answer, const CompareOptions& options);

}  // namespace gavel
