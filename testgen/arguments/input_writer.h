#pragma once

#include <string>
#include <vector>

#include "testgen/arguments/binding.h"

namespace gavel::arguments {

struct WrittenInput {
    std::string text;
    spec::Values lengths;     // of each list and word
    bool lengths_fit = true;  // if not, some are for the spec's reader to check, as in a[n*m]
};

// The arguments as an input of the spec. Throws InputError if one has not the shape of its binding.
WrittenInput write_input(const spec::Spec& spec, const std::vector<Binding>& bindings, const Values& arguments);

}  // namespace gavel::arguments
