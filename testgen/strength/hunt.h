#pragma once

#include "checker/support/events.h"
#include "testgen/strength/proof.h"

namespace gavel::strength {

// An input to try before any other, on every survivor.
struct Lead {
    Blob input;
    bool is_shrunk = false;
};

struct HuntOptions {
    std::vector<Cases> sources;  // they take turns
    std::vector<Lead> leads;
    bool can_validate = false;  // any input, and not only those that the sources make
    Duration time{};
    std::uint64_t most_cases = UINT64_MAX;  // beside the leads
    std::uint64_t seed = 1;
    unsigned jobs = 1;
    Events events;
    std::function<void(const Case&)> on_gap;  // from any thread
};

struct HuntTally {
    std::atomic<std::uint64_t> cases{0};  // that had an answer
    std::string obstacle;                 // why there were none, if so
};

// Looks for inputs on which the survivors among the suspects fail, or the solutions disagree, and hands them to the
// prover. Each case is made and answered once for all of them. It ends early when there is nothing left to look for.
void hunt(const Judge& judge, Prover& prover, std::deque<Solution>& solutions, std::deque<Suspect>& suspects,
          const HuntOptions& options, HuntTally& tally);

}  // namespace gavel::strength
