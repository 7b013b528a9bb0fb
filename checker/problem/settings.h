#pragma once

#include <map>
#include <optional>
#include <string>

#include "checker/support/error.h"
#include "checker/support/file.h"
#include "checker/support/units.h"

namespace gavel {

// Limits that take the place of the problem's for one language.
struct Allowance {
    std::optional<Duration> time;
    std::optional<Bytes> memory;
};

// gavel.yaml: what Gavel needs to know and no problem format has a place for.
struct Settings {
    std::map<std::string, Allowance, std::less<>> allowances;  // by the language table's name
    std::string reference;                                     // the built-in solver, if any
};

// The defaults if `root` has no gavel.yaml. Throws InputError.
Settings load_settings(const Path& root, const Warn& warn);

}  // namespace gavel
