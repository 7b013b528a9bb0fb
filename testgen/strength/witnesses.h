#pragma once

#include "testgen/inputs/input_domain.h"
#include "testgen/strength/bounds.h"

namespace gavel::strength {

// A valid input that reaches a bound which no test does.
struct Witness {
    Blob input;
    const Place* place = nullptr;
};

struct WitnessSearch {
    const BoundReader& reader;
    const Places& places;
    const InputDomain* inputs = nullptr;  // for bounds that come from no spec
    std::uint64_t seed = 1;
    Clock::time_point deadline;
};

// Also takes out of `bounds` those that the other constraints keep every input from.
std::vector<Witness> find_witnesses(const WitnessSearch& search, std::vector<Bound>& bounds);

// Whether a test with this input, in that place, would reach each of the bounds.
std::vector<bool> bounds_reached_by(const BoundReader& reader, const Witness& witness,
                                    const std::vector<Bound>& bounds);

}  // namespace gavel::strength
