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
    std::vector<Path> tools;
    std::vector<Path> libraries;  // where the user's own runs find installed modules; some may not exist
    Words library_environment;    // makes the runtime look in those
};

// Whether every program can read it.
bool is_system_path(const Path& path);
// The paths that fit a pattern with * and ~.
std::vector<Path> paths_matching(const std::string& pattern);

// `mounts` with what the language's row of the table adds to them.
std::vector<Path> with_extra_mounts(std::vector<Path> mounts, const Language& language);

// Throws MissingToolchain if the script's #! line names a program that is not there.
void require_interpreter(std::string_view script);

// The programs that the language's commands need, as the table names them.
Words tools_named_by(const Language& language);

// Throws MissingToolchain.
Toolchain find_toolchain(const Language& language);

}  // namespace gavel
