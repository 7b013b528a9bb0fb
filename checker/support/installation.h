#pragma once

#include <string_view>

#include "checker/support/file.h"

namespace gavel {

std::string_view version();

// These are found from the running program's own place, so an installation can be moved.
Path helper_executable();
Path data_folder();  // holds languages.yaml and problems/

// $XDG_CACHE_HOME/gavel, or `part` under it; made if it is missing. Throws JudgeError.
Path cache_folder(std::string_view part = "");
// $XDG_CONFIG_HOME/gavel, which may not exist.
Path config_folder();
// Empty if the user has none.
Path home_folder();

}  // namespace gavel
