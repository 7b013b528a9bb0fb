#pragma once

#include <vector>

#include "cli/command.h"

namespace gavel::cli {

// Every command, in the order that the help lists them.
const std::vector<Command>& command_table();

}  // namespace gavel::cli
