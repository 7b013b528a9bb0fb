#pragma once

#include "testgen/gate/gate.h"
#include "testgen/strength/bounds.h"
#include "testgen/strength/proof.h"

namespace gavel::strength {

// Adds a few tests that pass the gate, and between them close as many gaps and reach as many bounds as can be.
// The inputs are those of the gaps, and the `candidates`.
void add_missing_tests(Subject& subject, Prover& prover, const Gate& gate, const Cases& cases,
                       const BoundReader& reader, std::vector<Bound>& bounds, std::vector<PlacedInput> candidates);

}  // namespace gavel::strength
