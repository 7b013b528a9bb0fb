#pragma once

#include "testgen/strength/proof.h"
#include "testgen/stress/input_search.h"

namespace gavel::strength {

struct GapSearchOptions {
    // Proving mutants wrong can take all of the time, so the submissions that should fail get searches of their own.
    // In any other they see only the inputs that are suggested or have proved a gap.
    bool for_let_through = false;
    bool can_validate = false;  // any input, and not only those that the sources make
    Duration time{};
    std::function<void(const Case&)> on_gap;  // from any thread
};

// Judges what the search offers on the survivors among the suspects and on the solutions, and hands failures to the
// prover. Each case is answered once for all of them. An input that proves a gap is tried on every survivor, even when
// the time is up. Returns why no more cases could be made, if so.
std::string search_for_gaps(Subject& subject, Prover& prover, InputSearch& inputs, const GapSearchOptions& options);

}  // namespace gavel::strength
