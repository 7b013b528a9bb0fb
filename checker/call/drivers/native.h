#pragma once

#include <string>

#include "checker/call/drivers/declarations.h"

namespace gavel {

// Builds a C or C++ submission with `before` ahead of the file that has the function, and `after` behind it. The
// compiler takes `after`, which is one line, for the line of the declaration. With no declaration, the submission is
// left to its compile error.
SourceFiles with_native_driver(const SourceFiles& source, const Declaration* declaration, const std::string& before,
                               const std::string& after);

}  // namespace gavel
