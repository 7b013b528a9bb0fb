#pragma once

#include "testgen/spec/maker.h"
#include "testgen/spec/shapes.h"

namespace gavel::spec {

// What one input is to be like.
struct Drawing {
    enum class Sizes : std::uint8_t {
        mixed,        // up to the cap, mostly near it
        largest,      // one large test, where the input holds several
        one_largest,  // the favourite is largest, and the sizes before it are least
        powers,       // at or next to a power of two
    };

    Integer size_cap = INT64_MAX;
    bool small_values = false;  // all within 10 of zero, or of the bound that is nearest to it
    Sizes sizes = Sizes::mixed;
    std::size_t favourite = 0;  // among the spec's sizes, counted round and round
    std::optional<Look> look;   // for every name; otherwise each draws its own
};

// As make_input(), with choices at random.
std::string draw_input(const Spec& spec, const Drawing& drawing, Random random, const Output& output = {});

}  // namespace gavel::spec
