#pragma once

#include <cstdint>
#include <optional>

#include "checker/compare/tokens.h"

// The part of the comparison that must be fast. It finds where two files part, and leaves the words to tokens.cpp.
namespace gavel {

struct Mismatch {
    // Where the tokens that differ start. If only what follows them differs, where that starts.
    std::uint64_t output_offset = 0;
    std::uint64_t answer_offset = 0;
};

std::optional<Mismatch> find_mismatch(const Blob& output, const Blob& answer, const CompareOptions& options);

}  // namespace gavel
