#pragma once

#include "checker/support/blob.h"
#include "testgen/inputs/random.h"
#include "testgen/strength/source_tokens.h"

// A mistake in `a >= 1000` shows only when a is about 1000, and random values seldom are.
namespace gavel::strength {

// The whole numbers from 2 up that stand in the source between the two offsets.
std::vector<std::int64_t> thresholds_in(const Tokens& tokens, std::size_t begin, std::size_t end);

// The input with one of its whole numbers replaced by a threshold, or by the number next to one. It may be invalid.
std::optional<Blob> with_threshold(const Blob& input, const std::vector<std::int64_t>& thresholds, Random& random);

}  // namespace gavel::strength
