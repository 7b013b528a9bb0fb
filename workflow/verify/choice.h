#pragma once

#include <cstddef>
#include <vector>

#include "workflow/workspace.h"

namespace gavel {

// The tests that match any of the patterns, or all if there are none. Throws InputError if a pattern matches nothing.
std::vector<std::size_t> choose_tests(const Problem& problem, const Words& patterns);

// The submissions that the user names, or all if there is no name. A name is the path of an example submission or of
// its folder, or its name in the report. Any other program must be accepted. Throws InputError.
std::vector<Example> choose_examples(const Workspace& workspace, const Words& names);

}  // namespace gavel
