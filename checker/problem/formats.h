#pragma once

#include "checker/problem/load.h"

namespace gavel {

// Fills in a Problem whose name and root are set. Throws InputError.
using Loader = void(Problem& problem, const Warn& warn, const LoadOptions& options);

// One row of the table of formats.
struct Format {
    std::string_view name;
    bool (*claims)(const Path& folder);
    Loader* load;  // null for a format that is refused
    FormatTraits traits;
};

// The first in the table that claims the folder. The last claims any.
const Format& format_of(const Path& folder);
// Whether a file of Gavel's or of a package format says that the folder is a problem.
bool is_package(const Path& folder);

// A copy of the options, with a change.
template <typename Change>
std::shared_ptr<const TestOptions> changed(const std::shared_ptr<const TestOptions>& options, const Change& change) {
    auto copy = std::make_shared<TestOptions>(options ? *options : TestOptions{});
    change(*copy);
    return copy;
}

Loader load_plain;
Loader load_kattis;
Loader load_polygon;

}  // namespace gavel
