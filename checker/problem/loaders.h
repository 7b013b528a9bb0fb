#pragma once

#include "checker/problem/load.h"

// One loader for each format. Each fills in a Problem whose name and root are set, and throws InputError.
namespace gavel {

void load_plain(Problem& problem, const Warn& warn, const LoadOptions& options);
void load_kattis(Problem& problem, const Warn& warn, const LoadOptions& options);
void load_polygon(Problem& problem, const Warn& warn, const LoadOptions& options);

}  // namespace gavel
