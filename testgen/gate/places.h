#pragma once

#include "testgen/tools/validators.h"

namespace gavel {

// A group of tests that a new one could join.
struct Place {
    std::string name;  // "secret/small"
    Path folder;       // empty if the problem takes no new tests
    Test like;         // has the group and the options of a new test there
    std::vector<std::size_t> tests;
    // The validators hold it to rules of its own. Otherwise its constraints are only in the statement, if it has any.
    bool has_own_rules = false;
};

// Where a problem's new tests can go. The problem and the validators must outlive it.
class Places {
public:
    Places(const Problem& problem, const InputValidators& validators);

    const std::vector<Place>& all() const { return places_; }
    // The one that allows the most, as far as can be told.
    const Place& widest() const { return places_[widest_]; }
    bool allows(const Place& place, const Blob& input) const { return !validators_.reject(input, &place.like); }
    // The first whose own rules the input meets, or else the widest. Null if it is valid in none.
    const Place* home_of(const Blob& input) const;

private:
    const InputValidators& validators_;
    std::vector<Place> places_;
    std::size_t widest_ = 0;
};

}  // namespace gavel
