#pragma once

#include <deque>
#include <set>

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
    std::atomic<bool> answers_in_doubt{false};  // a solution fails a stored test
    std::mutex mutex;
    std::set<std::string> set_aside;                  // the fingerprints of the inputs on which a solution has failed
    std::map<std::string, std::uint64_t> unanswered;  // how many inputs of the search, by the reason

    bool is_valid(const Blob& input) const { return places.home_of(input) != nullptr; }
    void note_unchecked(const std::string& what);
    // Sets the input aside, and keeps the smallest failure of each solution and verdict. False if this is not the one.
    bool note_failure(Counterexample failed);
    // Such an input proves no gap and never becomes a test, even if a later run passes it.
    bool is_set_aside(const Blob& input);
    // Counts the suspects, and tells what is left open about them. With `is_guess`, no gap counts as one.
    void summarise(bool is_guess);
};

}  // namespace gavel::strength
