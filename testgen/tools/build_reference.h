#pragma once

#include "checker/language/engine.h"
#include "checker/problem/judging_rules.h"

namespace gavel {

// With a driver, if the rules judge a function. Throws JudgeError for a compile error.
Program build_reference(Engine& engine, const JudgingRules& rules, Source source);

}  // namespace gavel
