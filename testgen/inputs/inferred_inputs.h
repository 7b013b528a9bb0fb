#pragma once

#include "testgen/inputs/call_inputs.h"

namespace gavel {

// Inputs like a problem's stored ones: drawn from a spec that is drafted from those, or varied from them. `draft` gets
// that spec, if one is found. Throws InputError if no stored input can be used.
SharedInputs inferred_inputs(const Problem& problem, SpecInputs::Setting setting, const TupleDepths& tuples,
                             std::string& draft);

}  // namespace gavel
