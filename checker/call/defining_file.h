#pragma once

#include <string>

#include "checker/language/source.h"

namespace gavel {

// The file that a Python or JavaScript driver loads: the main one, unless that lacks the function and another defines
// it. Throws InputError if several others do, and the main file does not name just one of them.
std::string defining_file(const SourceFiles& source, const std::string& function);

}  // namespace gavel
