#pragma once

#include <string_view>
#include <vector>

#include "checker/sandbox/bundle.h"

namespace gavel {

constexpr std::string_view note_on_mcs =
    "This host's compiler, Mono's, knows only C# 7, without local functions. So right code in a newer C# may fail "
    "here.\n";

// Rewrites for Mono's compiler what today's project template writes: implicit and global usings, file-scoped
// namespaces, top-level statements and the marks of nullable references. Each line keeps its number. Returns whether
// anything changed.
bool fit_to_mcs(std::vector<NamedFile>& files);

}  // namespace gavel
