#pragma once

#include <string>

#include "cli/console.h"
#include "testgen/cost/growth.h"

namespace gavel::cli {

// A sentence and a plot; nothing if too little was measured. `is_shown_input` says that the worst curve is that of the
// input in the report.
std::string format_growth(const Growth& growth, bool is_shown_input, const std::string& language);
Json growth_to_json(const Growth& growth, bool is_shown_input);

}  // namespace gavel::cli
