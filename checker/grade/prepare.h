#pragma once

#include "checker/language/engine.h"
#include "checker/problem/problem.h"

namespace gavel {

// The part of opening a problem that runs programs: makes the tests and answers that the package only describes, and
// infers a time limit that neither it nor a flag states. Call it after apply_overrides(). Throws JudgeError.
void prepare_problem(Engine& engine, Problem& problem, unsigned jobs);

}  // namespace gavel
