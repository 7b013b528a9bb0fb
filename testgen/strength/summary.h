#pragma once

#include "testgen/strength/additions.h"
#include "testgen/strength/strength.h"

// From the state of the search to what is reported.
namespace gavel::strength {

// Fills in the counts, the sources and the undecided submissions. With `is_guess`, no gap counts as one.
void count_suspects(const std::deque<Solution>& solutions, const std::deque<Suspect>& suspects, const TestSet& tests,
                    bool is_guess, Strength& strength);
// What the search has left open about them, once they are counted.
Words unchecked_suspects(const std::deque<Suspect>& suspects, const Strength& strength);
Counterexample gap_of(const Proof& proof);
BoundReport report_of(const Bound& bound);
// One line on why the test exists.
std::string reason_for(const Addition& addition, const Strength& strength);

}  // namespace gavel::strength
