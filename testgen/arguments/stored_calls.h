#pragma once

#include <vector>

#include "testgen/arguments/spec_calls.h"
#include "testgen/infer/draft.h"

// What the stored calls of a function say of its arguments.
namespace gavel::arguments {

// A spec that accepts them all, with the ranges as seen. Throws InputError if one does not fit the signature.
infer::Draft draft_spec(const std::vector<infer::StoredInput>& calls, const Signature& signature);
// Where they always have tuples, as a Python function may count on that. A call that cannot be read is left out.
TupleDepths tuples_in(const std::vector<infer::StoredInput>& calls, const Signature& signature);

}  // namespace gavel::arguments
