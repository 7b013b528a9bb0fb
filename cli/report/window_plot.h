#pragma once

#include <string>

#include "cli/console.h"
#include "workflow/verify/window.h"

namespace gavel::cli {

std::string window_plot(const TimeWindow& window, const TimeRule& rule);
Json window_json(const TimeWindow& window);

}  // namespace gavel::cli
