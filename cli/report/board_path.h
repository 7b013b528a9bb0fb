#pragma once

#include <string>

#include "checker/support/text.h"

namespace gavel::cli {

// The boards of a solution side by side, each with the cells that its move changed in bold.
std::string draw_board_path(const Words& boards);

}  // namespace gavel::cli
