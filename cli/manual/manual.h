#pragma once

#include <string>

namespace gavel::cli {

std::string manual_page();
std::string bash_completion();
std::string zsh_completion();

}  // namespace gavel::cli
