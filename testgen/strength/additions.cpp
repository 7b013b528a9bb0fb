#include "testgen/strength/additions.h"

#include <algorithm>
#include <set>

#include "checker/problem/export/yaml_text.h"
#include "checker/support/parallel.h"
#include "testgen/plan/manifest.h"
#include "testgen/stress/findings.h"

namespace gavel::strength {
namespace {

std::vector<Witness> candidates_from(const Prover& prover, const Places& places, std::vector<Witness> candidates) {
    std::set<std::string> seen;
    for (const Proof& proof : prover.proofs()) {
        const Blob& input = proof.failure.test.input;
        if (seen.insert(fingerprint(input)).second) candidates.push_back({input, places.home_of(input)});
    }
    std::ranges::stable_sort(candidates, {}, [](const Witness& each) { return each.input.size(); });
    return candidates;
}

// Its group may have other arguments for the checker than those of the hunt, so all is judged anew.
Addition weigh(Prover& prover, const Cases& cases, const Witness& candidate, const std::vector<bool>& reached) {
    Addition addition{.place = candidate.place};
    try {
        addition.test = cases.answers->solve(candidate.input, candidate.place->like.options);
    } catch (const ReferenceFailed&) {
        return addition;
    }
    if (!addition.test.answered || !prover.solutions_pass(addition.test)) return addition;
    for (std::size_t at = 0; at < reached.size(); ++at) {
        if (reached[at]) addition.bounds.push_back(at);
    }
    const std::string input = fingerprint(candidate.input);
    for (std::size_t at = 0; at < prover.proofs().size(); ++at) {
        const Proof& proof = prover.proofs()[at];
        const bool is_costly =
            proof.failure.result.verdict == Verdict::TLE && fingerprint(proof.failure.test.input) != input;
        if (!is_costly && prover.failure_of(*proof.suspect, addition.test)) addition.proofs.push_back(at);
    }
    return addition;
}

void erase_all(std::vector<std::size_t>& from, const std::vector<std::size_t>& closed) {
    std::erase_if(from, [&](std::size_t each) { return std::ranges::binary_search(closed, each); });
}

}  // namespace

std::vector<Addition> choose_additions(Prover& prover, const Cases& cases, const Places& places,
                                       const BoundReader& reader, const std::vector<Bound>& bounds,
                                       const std::vector<Witness>& witnesses, unsigned jobs) {
    const std::vector<Witness> candidates = candidates_from(prover, places, witnesses);
    std::vector<Addition> left(candidates.size());
    parallel_for(jobs, candidates.size(), [&](std::size_t at) {
        left[at] = weigh(prover, cases, candidates[at], bounds_reached_by(reader, candidates[at], bounds));
    });
    // Each time the one that closes the most of what is left, and of those the smallest.
    const auto worth = [](const Addition& each) { return each.proofs.size() + each.bounds.size(); };
    std::vector<Addition> chosen;
    while (std::ranges::any_of(left, worth)) {
        const Addition& best = chosen.emplace_back(*std::ranges::max_element(left, {}, worth));
        for (Addition& other : left) {
            erase_all(other.proofs, best.proofs);
            erase_all(other.bounds, best.bounds);
        }
    }
    return chosen;
}

Path write_addition(const Problem& problem, const Addition& addition, const std::string& reason) {
    Path input = save_case(addition.place->folder, "strengthen", addition.test);
    const std::string& format = problem.metadata.format;
    const bool in_yaml = format.starts_with("Kattis") && !format.starts_with("Kattis legacy");
    AtomicFile note(Path(input).replace_extension(in_yaml ? ".yaml" : ".desc"));
    note.write((in_yaml ? "description: " + yaml_string(reason) : reason) + '\n');
    note.commit_if_new();
    return input;
}

}  // namespace gavel::strength
