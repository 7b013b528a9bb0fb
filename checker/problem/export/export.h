#pragma once

#include <cstddef>

#include "checker/language/languages.h"
#include "checker/problem/problem.h"

namespace gavel {

enum class ExportFormat { legacy, kattis_2025_09 };

// Writes a prepared problem of any format as a Kattis package that needs no other file, and returns how many files it
// holds. What would change a verdict or a score there is an InputError; any other loss is a warning.
std::size_t export_problem(const Problem& problem, const Languages& languages, ExportFormat format, const Path& zip,
                           const Warn& warn);

}  // namespace gavel
