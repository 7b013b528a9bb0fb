#pragma once

#include "checker/cache/store.h"
#include "checker/language/engine.h"
#include "checker/problem/problem.h"
#include "checker/support/events.h"

namespace gavel {

// Makes the inputs and answers that a Polygon package only describes, in a temporary folder, or takes them from the
// cache. Throws JudgeError.
void make_missing_tests(Engine& engine, Problem& problem, unsigned jobs, Store& store, const OnPart& on_test);

// One of those inputs. Throws JudgeError.
Blob make_missing_input(Engine& engine, const Problem& problem, std::size_t test);

}  // namespace gavel
