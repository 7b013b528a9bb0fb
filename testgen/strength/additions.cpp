#include "testgen/strength/additions.h"

#include <algorithm>
#include <set>

#include "checker/support/manifest.h"
#include "checker/support/parallel.h"

namespace gavel::strength {
namespace {

// Its group may have other arguments for the checker than those of the search, so all is judged anew.
Addition weigh(const Gate& gate, Prover& prover, const Cases& cases, const PlacedInput& candidate) {
    Addition addition{{.place = candidate.place}};
    try {
        addition.test = cases.answers->solve(candidate.input, candidate.place->like.options);
    } catch (const ReferenceFailed& failure) {
        addition.objection = failure.what();
        return addition;
    }
    addition.objection = addition.test.answered && prover.solutions_pass(cases, addition.test)
                             ? gate.objection(addition.test, *addition.place).value_or("")
                             : "a solution does not pass the input";
    if (!addition.objection.empty()) return addition;
    const std::string input = fingerprint(candidate.input);
    for (std::size_t at = 0; at < prover.proofs().size(); ++at) {
        const Proof& proof = prover.proofs()[at];
        const bool is_costly =
            proof.failure.result.verdict == Verdict::TLE && fingerprint(proof.failure.test.input) != input;
        if (!is_costly && prover.closes(*proof.suspect, addition.test, *addition.place)) addition.proofs.push_back(at);
    }
    return addition;
}

void erase_all(std::vector<std::size_t>& from, const std::vector<std::size_t>& closed) {
    std::erase_if(from, [&](std::size_t each) { return std::ranges::binary_search(closed, each); });
}

}  // namespace

Additions choose_additions(const Gate& gate, Prover& prover, const Cases& cases, const BoundarySearch& search,
                           const std::vector<Bound>& bounds, std::vector<PlacedInput> candidates, unsigned jobs) {
    std::set<std::string> seen;
    for (const Proof& proof : prover.proofs()) {
        const Blob& input = proof.failure.test.input;
        if (seen.insert(fingerprint(input)).second) candidates.push_back({input, search.places.home_of(input)});
    }
    std::ranges::stable_sort(candidates, {}, [](const PlacedInput& each) { return each.input.size(); });
    std::vector<Addition> left(candidates.size());
    parallel_for(jobs, candidates.size(), [&](std::size_t at) {
        left[at] = weigh(gate, prover, cases, candidates[at]);
        if (left[at].objection.empty()) left[at].bounds = bounds_reached_by(search.reader, candidates[at], bounds);
    });
    Additions additions;
    for (const Addition& each : left) {
        if (additions.objection.empty()) additions.objection = each.objection;
    }
    // Each time the one that closes the most of what is left, and of those the smallest.
    const auto worth = [](const Addition& each) { return each.proofs.size() + each.bounds.size(); };
    while (std::ranges::any_of(left, worth)) {
        const Addition& best = additions.chosen.emplace_back(*std::ranges::max_element(left, {}, worth));
        for (Addition& other : left) {
            erase_all(other.proofs, best.proofs);
            erase_all(other.bounds, best.bounds);
        }
    }
    return additions;
}

}  // namespace gavel::strength
