#pragma once

#include <string>

#include "checker/support/units.h"

namespace gavel {

// Fills in the placeholders that depend on the memory limit, such as {heap}.
std::string fitted_to(std::string word, Bytes memory);

}  // namespace gavel
