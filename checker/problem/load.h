#pragma once

#include <string>

#include "checker/problem/problem.h"

namespace gavel {

struct LoadOptions {
    bool require_tests = true;  // `gen`, `stress` and `solve` work on a package that has none yet
};

// Opens a bundled name, a folder or a zip of any format. Runs nothing. Throws InputError.
Problem load_problem(const std::string& name_or_path, const Warn& warn, const LoadOptions& options = {});

}  // namespace gavel
