#pragma once

#include <map>

#include "testgen/checktestdata/checktestdata.h"
#include "testgen/gate/places.h"
#include "testgen/spec/spec.h"
#include "testgen/strength/strength.h"

namespace gavel::strength {

struct Bound : BoundReport {
    const Place* place = nullptr;  // whose rules set it; null for those of the whole problem

    bool is_like(const Bound& other) const { return name == other.name && is_upper == other.is_upper; }
};

struct TestedBounds {
    std::vector<Bound> bounds;
    std::vector<std::size_t> needed_tests;  // between them they reach all that are reached
    Words unchecked;                        // why the bounds of the problem or of a group are left out
};

// Tells which bounds an input reaches: by a spec, or else a Checktestdata script, or else a testlib validator.
// What it is given must outlive it.
class BoundReader {
public:
    // `spec` is in place of the problem's own.
    BoundReader(const Problem& problem, const InputValidators& validators, const Places& places,
                std::optional<SpecText> spec);

    // Each bound of the problem, then those of each group with rules of its own, and whether a stored test reaches it.
    TestedBounds of_tests(unsigned jobs) const;
    // Those of the place, or of the whole problem, as this input alone leaves them. If the spec cannot read it there
    // are none, and `fault` says why.
    std::vector<Bound> of_input(const Blob& input, const Place* place, std::string* fault = nullptr) const;
    // The spec that they come from, narrowed to the place. Nothing if they come from a validator.
    std::optional<spec::Spec> spec_for(const Place* place, const Words& where) const;

private:
    bool asks_validator() const { return !text_ && !script_; }

    const Problem& problem_;
    const InputValidators& validators_;
    const Places& places_;
    std::optional<SpecText> text_;
    std::map<const Place*, spec::Spec> specs_;
    std::shared_ptr<const ctd::Script> script_;  // if it allows inputs that no spec made of it can read
};

// A line for the whole problem and for each group that has any: "no test of secret/small reaches n = 1, n = 100".
Words describe_unreached_bounds(const Problem& problem, const InputValidators& validators, unsigned jobs);

}  // namespace gavel::strength
