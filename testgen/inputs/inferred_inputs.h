#pragma once

#include "testgen/inputs/call_inputs.h"

namespace gavel {

// Inputs like a problem's stored ones: drawn from a spec that is drafted from those, or varied from them. `draft` gets
// that spec, if one is found. With `widens`, later ones go as far as the validators allow. Throws InputError if no
// stored input can be used.
SharedInputs inferred_inputs(const Problem& problem, SpecInputs::Setting setting, const TupleDepths& tuples,
                             bool widens, std::string& draft);

}  // namespace gavel
