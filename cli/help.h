#pragma once

#include <string>

#include "cli/command.h"

namespace gavel::cli {

std::string overview_help();
std::string command_help(const Command& command);
// "-j, --jobs N"
std::string flag_synopsis(const Flag& flag);

}  // namespace gavel::cli
