#pragma once

#include "testgen/gate/gate.h"
#include "testgen/strength/boundary_inputs.h"
#include "testgen/strength/proof.h"

namespace gavel::strength {

// A test that is to be added, and what it closes.
struct Addition : NewTest {
    std::vector<std::size_t> proofs;
    std::vector<std::size_t> bounds;
    std::string objection;  // the gate's, if it closes nothing for that reason
};

struct Additions {
    std::vector<Addition> chosen;
    std::string objection;  // to some test that was left out
};

// A few tests that pass the gate, and between them close as many of the proved gaps and reach as many of the bounds as
// can be. If a solution fails one of the inputs, the prover has that failure afterwards.
Additions choose_additions(const Gate& gate, Prover& prover, const Cases& cases, const BoundarySearch& search,
                           const std::vector<Bound>& bounds, std::vector<PlacedInput> candidates, unsigned jobs);

}  // namespace gavel::strength
