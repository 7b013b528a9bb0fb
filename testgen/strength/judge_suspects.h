#pragma once

#include "testgen/strength/test_set.h"

namespace gavel::strength {

// Runs the submissions on the stored tests, however long that takes. Then it adds the solutions' mutants to the
// suspects, and runs `most_mutants`, or else all that earlier runs judged and as many more as there is time for.
void judge_suspects(Subject& subject, TestSet& tests, std::optional<std::size_t> most_mutants, Duration time);

}  // namespace gavel::strength
