#pragma once

#include "testgen/strength/bounds.h"
#include "testgen/strength/proof.h"

namespace gavel::strength {

struct GapSearchOptions {
    std::vector<Cases> sources;  // they take turns
    // These two are tried first, and on every survivor.
    std::vector<Blob> saved_inputs;
    std::vector<PlacedInput> boundary_inputs;
    bool can_validate = false;  // any input, and not only those that the sources make
    Duration time{};
    std::uint64_t most_cases = UINT64_MAX;    // that are drawn or varied
    std::function<void(const Case&)> on_gap;  // from any thread
};

// Looks for inputs on which the survivors among the suspects fail, or a solution does, and hands them to the prover.
// Each case is made and answered once for all of them. An input that proves a gap is tried on every survivor, even when
// the time is up. Returns why no more cases could be made, if so.
std::string search_for_gaps(Subject& subject, Prover& prover, const GapSearchOptions& options);

}  // namespace gavel::strength
