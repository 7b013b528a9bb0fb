#pragma once

#include <string>

#include "checker/language/languages.h"
#include "checker/problem/problem.h"

namespace gavel {

// Which of the problem's rules on languages and size the source at `path` breaks; empty if none. Breaking one is CE.
std::string objection_to(const SourceFiles& source, const Path& path, const Problem& problem,
                         const Languages& languages);

}  // namespace gavel
