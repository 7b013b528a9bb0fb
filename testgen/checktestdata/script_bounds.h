#pragma once

#include <string_view>
#include <vector>

#include "testgen/checktestdata/checktestdata.h"
#include "testgen/spec/reader.h"

namespace gavel::ctd {

// The constant bounds of the script's numbers, and whether the input reaches each. None if the input is invalid.
std::vector<spec::Bound> bounds_met(const Script& script, std::string_view input);

}  // namespace gavel::ctd
