#pragma once

#include "checker/problem/starter.h"
#include "workflow/workspace.h"

namespace gavel {

struct NewOptions {
    ProblemOptions on;  // its problem is the folder to make
    Starter starter;    // with no title, it has the folder's name
};

struct NewResult {
    std::string problem;
    Words written;    // paths within the folder
    Words generated;  // none if this machine cannot run the plan, which is a warning
};

// Writes a package and generates its tests. Throws InputError unless the folder is new or empty.
NewResult new_package(const NewOptions& options, const Events& events);

}  // namespace gavel
