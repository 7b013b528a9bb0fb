#pragma once

#include <vector>

#include "checker/grade/batch/results.h"
#include "checker/language/engine.h"

namespace gavel {

// Gives `hints` to each failed submission that made one of the usual stumbles; `submissions` are the batch's, in its
// order. A hint changes no verdict, and quotes nothing of a test. Call it before explaining failures, as a hint takes
// the place of an explanation. Throws only Interrupted.
void add_hints(Engine& engine, const Problem& problem, const std::vector<Submission>& submissions, BatchResult& batch,
               unsigned jobs);

}  // namespace gavel
