#pragma once

#include <memory>
#include <vector>

#include "checker/call/signature.h"
#include "testgen/infer/draft.h"
#include "testgen/infer/notation.h"

namespace gavel::arguments {

// Writes calls like the stored ones as lines of tokens, so that they are guessed as any input is. Null if they have no
// draft, or do not show the type of each value, as when a list is always empty.
std::shared_ptr<const infer::Notation> notation_of(const std::vector<infer::StoredInput>& calls,
                                                   const Signature& signature);

}  // namespace gavel::arguments
