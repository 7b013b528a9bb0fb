#pragma once

#include <string>

#include "checker/support/units.h"
#include "testgen/shrink/candidates.h"

namespace gavel {

constexpr Bytes largest_shrunk_text = mebibytes(16);

// Offers ever smaller edits of `failing`, most of which will not be valid, until none is taken.
// Returns false, having offered none, if the text has too many tokens to be worked on.
bool shrink_text(const std::string& failing, const Candidates<std::string>& candidates);

}  // namespace gavel
