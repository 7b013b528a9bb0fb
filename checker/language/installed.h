#pragma once

#include <string>
#include <vector>

#include "checker/support/file.h"

// What is installed on the host is a part of every key, so that no build or result outlives a change to it.
namespace gavel {

// Changes when one of these files does, or when an entry of one of these folders comes or goes.
std::string stamp_of(const std::vector<Path>& paths);
// Changes when any file under these folders does. An answer that took long is kept for a moment.
std::string stamp_of_trees(const std::vector<Path>& folders);
// Whether the folder has a module whose name is in `imports`.
bool has_module_of(const Path& folder, const std::string& imports);

}  // namespace gavel
