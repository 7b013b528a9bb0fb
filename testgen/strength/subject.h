#pragma once

#include <deque>

#include "checker/support/events.h"
#include "testgen/gate/places.h"
#include "testgen/strength/suspect.h"

namespace gavel::strength {

// What the steps of one run work on, and what they have found. Threads share one.
struct Subject {
    const Runner& runner;
    Store& store;
    const Places& places;
    const Events& events;
    Strength& found;
    std::deque<Solution> solutions;
    std::deque<Suspect> suspects;
    std::atomic<bool> answers_in_doubt{false};
    std::mutex mutex;

    bool is_valid(const Blob& input) const { return places.home_of(input) != nullptr; }
    void note_unchecked(const std::string& what);
    // Keeps the smallest failure of each solution and verdict. False if this is not the one.
    bool note_failure(Counterexample failed);
    // Counts the suspects, and tells what is left open about them. With `is_guess`, no gap counts as one.
    void summarise(bool is_guess);
};

}  // namespace gavel::strength
