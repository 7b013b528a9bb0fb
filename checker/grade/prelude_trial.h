#pragma once

#include "checker/language/engine.h"
#include "checker/problem/judging_rules.h"

namespace gavel {

// Runs the prelude alone, if there is one, so that no submission is blamed for it. Throws JudgeError if it fails.
void try_prelude(Engine& engine, const JudgingRules& rules);

}  // namespace gavel
