#pragma once

#include "checker/call/signature.h"
#include "checker/language/source.h"

namespace gavel {

// The submission as a program that serves calls of the function; see wire.h. Throws InputError if its language has no
// driver or cannot take this signature, which build_submission() shows as a compile error.
SourceFiles with_driver(const SourceFiles& source, const Signature& signature);

// The rows of the table in driver.cpp.
SourceFiles with_python_driver(const SourceFiles& source, const Signature& signature);
SourceFiles with_cpp_driver(const SourceFiles& source, const Signature& signature);
SourceFiles with_c_driver(const SourceFiles& source, const Signature& signature);
SourceFiles with_java_driver(const SourceFiles& source, const Signature& signature);
SourceFiles with_javascript_driver(const SourceFiles& source, const Signature& signature);

}  // namespace gavel
