#pragma once

#include "testgen/inputs/input_domain.h"
#include "testgen/strength/bounds.h"

namespace gavel::strength {

// A valid input, and where it would go as a test.
struct PlacedInput {
    Blob input;
    const Place* place = nullptr;
};

struct BoundarySearch {
    const BoundReader& reader;
    const Places& places;
    const InputDomain* inputs = nullptr;  // for bounds that come from no spec
    std::uint64_t seed = 1;
    Clock::time_point deadline;
};

// Inputs that reach the bounds which no test does. It also takes out of `bounds` those that the other constraints keep
// every input from.
std::vector<PlacedInput> find_boundary_inputs(const BoundarySearch& search, std::vector<Bound>& bounds);

// The indexes of the unreached bounds that a test with this input, in that place, would reach.
std::vector<std::size_t> bounds_reached_by(const BoundReader& reader, const PlacedInput& placed,
                                           const std::vector<Bound>& bounds);

}  // namespace gavel::strength
