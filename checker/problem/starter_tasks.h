#pragma once

#include <string>
#include <vector>

#include "checker/problem/starter.h"

namespace gavel {

// What differs between the problems that `gavel new` writes.
struct StarterTask {
    std::string statement;
    std::string spec;
    Words steps;  // of the plan, each without its braces
    // With subtasks: the small one's rule in words and for the spec, and its own steps.
    std::string small_in_words;
    std::string small_rule;
    Words small_steps;
    std::string solution;
    NamedFile wrong;  // right on the small subtask
    std::vector<NamedFile> others;
};

StarterTask starter_task(Starter::Kind kind);

}  // namespace gavel
