#pragma once

#include <string>

#include "testgen/infer/write_spec.h"

namespace gavel::infer {

// "2e5" for 200000.
std::string short_number(Integer value);
// "n", "n-1".
std::string offset_from(const std::string& name, Integer offset);

// Words the ranges of items, such as "l..n", from the facts.
class Bounds {
public:
    // `names` has the name of each earlier item that a bound may use, and is empty for the others.
    Bounds(const Facts& facts, const Words& names, Fit fit) : facts_(facts), names_(names), fit_(fit) {}

    std::string of_integer(std::size_t slot) const;
    std::string of_real(std::size_t slot) const;
    std::string of_length(std::size_t slot) const;
    // The greatest value, when `seen` was the greatest seen.
    Integer ceiling(Integer seen) const;
    // The earlier item that a word's length always equals.
    const Relation* length_source(std::size_t slot) const;

private:
    Range constants(const ItemFacts& item) const;
    bool is_plausible(const ItemFacts& item, const Relation& relation, bool is_tight) const;
    bool pairs_with(const Relation& relation) const;
    std::string lower(const ItemFacts& item, Integer least) const;
    std::string upper(const ItemFacts& item, Integer most) const;

    const Facts& facts_;
    const Words& names_;
    Fit fit_;
};

}  // namespace gavel::infer
