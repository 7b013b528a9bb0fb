#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "checker/support/blob.h"
#include "testgen/spec/spec.h"

namespace gavel {

using IsValid = std::function<bool(const Blob& input)>;

// Tests that are too small give a draft that is too small. This returns its text with each constant limit moved out as
// far as the validators allow: to a round number, or to one of the `known` bounds. A limit that they do not check
// stays, as only the statement knows it. So does one that there is no time for. A cap that they put on a sum of values
// is added.
std::string widened_draft(const spec::Spec& draft, const IsValid& is_valid, const spec::Values& known,
                          std::uint64_t seed, Clock::time_point deadline);

}  // namespace gavel
