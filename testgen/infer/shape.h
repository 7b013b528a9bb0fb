#pragma once

#include <functional>

#include "checker/problem/problem.h"
#include "checker/support/blob.h"

namespace gavel::infer {

using ShapeCheck = std::function<bool(const Blob& input)>;

// Says whether an input has the lines, the counts and the stated lengths of words that the stored tests have, and
// `original` too if it is given. A validator may check less than that. Null if they share no shape, or are calls.
ShapeCheck shape_of(const Problem& problem, const Blob* original = nullptr);

}  // namespace gavel::infer
