#pragma once

#include <string>

#include "checker/call/signature.h"

namespace gavel::arguments {

// A spec to start from, with a line for each argument. Throws InputError for a type that no spec can give.
std::string first_spec(const Signature& signature);

// A rule under which each list and word of that spec is short enough to read.
std::string small_rule(const std::string& spec);

}  // namespace gavel::arguments
