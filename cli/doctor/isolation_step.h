#pragma once

#include <string>

#include "checker/support/file.h"

namespace gavel::cli {

// The one thing to do on a host that lacks full isolation. A command comes last, on a line of its own.
// `root` holds the host's /proc and the marks of a container.
std::string step_to_full_isolation(const Path& root = "/");

// The AppArmor profile that comes with Gavel, for a helper at this place.
std::string apparmor_profile(const Path& helper);

}  // namespace gavel::cli
