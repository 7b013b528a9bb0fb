#pragma once

#include "checker/language/engine.h"
#include "checker/problem/problem.h"
#include "checker/support/events.h"

namespace gavel {

class Memo;

// Makes the inputs and answers that a Polygon package only describes, in a temporary folder. Throws JudgeError.
// With a memo, the files are also kept in the cache, and taken from there.
void make_missing_tests(Engine& engine, Problem& problem, unsigned jobs, Memo* memo = nullptr,
                        const OnPart& on_test = {});

// One of those inputs. Throws JudgeError.
Blob make_missing_input(Engine& engine, const Problem& problem, std::size_t test);

}  // namespace gavel
