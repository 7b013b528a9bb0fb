#pragma once

#include <string_view>
#include <vector>

#include "checker/support/text.h"

namespace gavel {

// A package's submissions/ sorts programs into folders by verdict, and such a folder is nobody's own.
bool is_verdict_folder(std::string_view name);

// Whose each submission is, from the parts of its path. Moodle's, Canvas's and Blackboard's names are understood.
// Any other path is taken from below the folder that all share, down to the first part that is its alone.
Words name_students(const std::vector<Words>& paths);

}  // namespace gavel
