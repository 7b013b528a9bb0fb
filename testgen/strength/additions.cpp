#include "testgen/strength/additions.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "checker/support/manifest.h"
#include "checker/support/parallel.h"

namespace gavel::strength {
namespace {

// A test that may be added, and what it closes.
struct Addition : NewTest {
    std::vector<Suspect*> gaps;
    std::vector<std::size_t> bounds;
    std::string objection;
};

// Its group may have other arguments for the checker than those of the search, so all is judged anew.
Addition weigh(Subject& subject, Prover& prover, const Gate& gate, const Cases& cases, const PlacedInput& candidate) {
    Addition addition{{.place = candidate.place}};
    const std::optional<Case> agreed = prover.agreed_case(cases, candidate.input, *candidate.place);
    if (agreed) addition.test = *agreed;
    addition.objection =
        agreed ? gate.objection(*agreed, *addition.place).value_or("") : "a solution or the reference fails the input";
    if (!addition.objection.empty()) return addition;
    const std::string input = fingerprint(candidate.input);
    for (Suspect& suspect : subject.suspects) {
        if (suspect.status != Status::gap) continue;
        const CaseResult& failure = suspect.gap.failure;
        // A time-out was proved with a margin on its own input, in that input's place. Another run would only add
        // noise.
        const bool closes =
            failure.result.verdict == Verdict::TLE
                ? fingerprint(failure.test.input) == input && subject.places.home_of(candidate.input) == addition.place
                : prover.closes(suspect, addition.test, *addition.place);
        if (closes) addition.gaps.push_back(&suspect);
    }
    return addition;
}

// One line on why the test exists.
std::string reason_for(const Addition& addition, const std::vector<Bound>& bounds) {
    Words parts;
    if (!addition.gaps.empty()) {
        const Counterexample& gap = addition.gaps.front()->gap;
        std::string& caught = parts.emplace_back("catches " + Path(gap.program).filename().string());
        if (gap.mutation) {
            Words lines;
            for (const ChangedLine& line : gap.mutation->lines) lines.push_back(std::to_string(line.number));
            caught += fmt::format(" with a mistake in line{} {} ({})", lines.size() > 1 ? "s" : "", join(lines, ", "),
                                  gap.mutation->change);
        }
        if (addition.gaps.size() > 1) caught += " and " + plural(addition.gaps.size() - 1, "more wrong program");
    }
    Words reached;
    for (const std::size_t bound : addition.bounds) {
        if (std::ranges::count(reached, bounds[bound].text()) == 0) reached.push_back(bounds[bound].text());
    }
    if (!reached.empty()) parts.push_back("reaches " + join(reached, ", "));
    return printable_line(join(parts, "; "));
}

// Each time the one that closes the most of what is left, and of those the first.
std::vector<Addition> fewest_that_close_all(std::vector<Addition> left, const std::vector<Bound>& bounds) {
    std::vector<Addition> chosen;
    const auto worth = [](const Addition& each) { return each.gaps.size() + each.bounds.size(); };
    while (std::ranges::any_of(left, worth)) {
        Addition& best = chosen.emplace_back(*std::ranges::max_element(left, {}, worth));
        best.description = reason_for(best, bounds);
        for (Addition& other : left) {
            for (Suspect* const gap : best.gaps) std::erase(other.gaps, gap);
            for (const std::size_t bound : best.bounds) std::erase(other.bounds, bound);
        }
    }
    return chosen;
}

}  // namespace

void add_missing_tests(Subject& subject, Prover& prover, const Gate& gate, const Cases& cases,
                       const BoundReader& reader, std::vector<Bound>& bounds, std::vector<PlacedInput> candidates) {
    std::set<std::string> seen;
    for (const Suspect& suspect : subject.suspects) {
        const Blob& input = suspect.gap.failure.test.input;
        if (suspect.status == Status::gap && seen.insert(fingerprint(input)).second)
            candidates.push_back({input, subject.places.home_of(input)});
    }
    std::ranges::stable_sort(candidates, {}, [](const PlacedInput& each) { return each.input.size(); });
    std::vector<Addition> all(candidates.size());
    parallel_for(subject.runner.threads(), candidates.size(), [&](std::size_t at) {
        all[at] = weigh(subject, prover, gate, cases, candidates[at]);
        if (all[at].objection.empty()) all[at].bounds = reader.reached_by(candidates[at], bounds);
    });
    for (const Addition& each : all) {
        if (subject.found.not_added.empty()) subject.found.not_added = each.objection;
    }
    const std::vector<Addition> chosen = fewest_that_close_all(std::move(all), bounds);
    if (chosen.empty()) return;
    try {
        const std::vector<Path> inputs = gate.add("strengthen", {chosen.begin(), chosen.end()});
        for (std::size_t at = 0; at < inputs.size(); ++at) {
            subject.found.added.push_back({inputs[at], chosen[at].description});
            for (Suspect* const suspect : chosen[at].gaps) suspect->gap.added = inputs[at];
            for (const std::size_t bound : chosen[at].bounds) bounds[bound].added = inputs[at];
        }
    } catch (const InputError& error) {
        subject.found.not_added = error.what();
    }
}

}  // namespace gavel::strength
