#pragma once

#include <deque>

#include "checker/support/events.h"
#include "testgen/strength/test_set.h"

namespace gavel::strength {

struct JudgingOptions {
    std::optional<std::size_t> most_mutants;  // if not set, all that earlier runs judged and some hundreds more
    Clock::time_point last_start;             // of a mutant; a submission is judged however long it takes
    Clock::time_point deadline;
    unsigned jobs = 1;
    Events events;
};

// Adds the solutions' mutants to the submissions in `suspects`, and runs as many on the stored tests as there is time
// for. The rest stay untried.
void judge_suspects(TestSet& tests, std::deque<Solution>& solutions, std::deque<Suspect>& suspects,
                    const JudgingOptions& options);

}  // namespace gavel::strength
