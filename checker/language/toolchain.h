#pragma once

#include <string>
#include <vector>

#include "checker/language/languages.h"

namespace gavel {

// A language's tools, as found on this host.
struct Toolchain {
    Words compile;  // the table's commands, with each tool's full path
    Words run;
    Words environment;
    std::vector<Path> mounts;  // what they need from outside the system's folders
    std::string identity;      // changes when a tool is replaced
};

// Throws MissingToolchain.
Toolchain find_toolchain(const Language& language);

}  // namespace gavel
