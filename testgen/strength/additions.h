#pragma once

#include "testgen/strength/proof.h"
#include "testgen/strength/witnesses.h"

namespace gavel::strength {

// A test that is to be added, and what it closes.
struct Addition {
    Case test;
    const Place* place = nullptr;
    std::vector<std::size_t> proofs;
    std::vector<std::size_t> bounds;
};

// A few tests that close all the proved gaps and all the bounds that have a witness. Every solution passes them; if
// one does not, the prover has a dissent afterwards.
std::vector<Addition> choose_additions(Prover& prover, const Cases& cases, const Places& places,
                                       const BoundReader& reader, const std::vector<Bound>& bounds,
                                       const std::vector<Witness>& witnesses, unsigned jobs);

// Writes it under a new name, with the reason in a file beside it, and returns the input's path.
Path write_addition(const Problem& problem, const Addition& addition, const std::string& reason);

}  // namespace gavel::strength
