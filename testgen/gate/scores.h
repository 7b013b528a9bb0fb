#pragma once

#include <functional>
#include <map>
#include <set>

#include "testgen/gate/accepted.h"

namespace gavel {

// Tests that are about to be written or removed, each by its input's path.
struct TestChanges {
    std::map<Path, std::function<Case()>> written;
    std::set<Path> removed;
};

// Throws InputError if the problem, as it would load after the changes, gives a right solution JE. With
// `same_full_scores`, also if a group would be worth more or less than it is.
void check_scores(Engine& engine, const Problem& problem, const AcceptedSolutions& solutions,
                  const TestChanges& changes, bool same_full_scores, unsigned jobs);

}  // namespace gavel
