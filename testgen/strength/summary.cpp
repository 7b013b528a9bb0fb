#include "testgen/strength/summary.h"

#include <fmt/core.h>

#include <algorithm>

namespace gavel {

bool Strength::has_holes() const {
    return std::ranges::any_of(gaps, [](const Counterexample& gap) { return gap.added.empty(); }) ||
           std::ranges::any_of(bounds, [](const BoundReport& bound) { return !bound.reached && bound.added.empty(); });
}

namespace strength {
namespace {

std::string line_around(std::string_view text, std::size_t offset) {
    const std::size_t start = text.substr(0, offset).rfind('\n') + 1;
    return std::string(trim(text.substr(start, text.find('\n', start) - start)));
}

SourceChange change_of(const Suspect& mutant) {
    const std::string& text = mutant.solution->text();
    const Mutation& mutation = *mutant.mutation();
    const std::size_t offset = mutation.edits.front().begin;
    return {line_at(text, offset), mutation.change, line_around(text, offset),
            line_around(edited(text, mutation.edits), offset)};
}

void count_status(Status status, SuspectCounts& counts) {
    ++(status == Status::untried ? counts.untried : counts.tried);
    if (status == Status::caught || status == Status::stopped) ++counts.caught;
    if (status == Status::stopped) ++counts.stopped;
    if (status == Status::not_built) ++counts.not_built;
    if (status == Status::gap) ++counts.gaps;
    counts.undecided = counts.tried - counts.caught - counts.not_built - counts.gaps;
}

bool is_undecided(Status status) {
    return status == Status::survived || status == Status::unjudged;
}

}  // namespace

void count_suspects(const std::deque<Solution>& solutions, const std::deque<Suspect>& suspects, const TestSet& tests,
                    bool is_guess, Strength& strength) {
    std::map<const Solution*, MutatedSource> sources;
    for (const Suspect& suspect : suspects) {
        const Status status = is_guess && suspect.status == Status::gap ? Status::survived : suspect.status.load();
        if (suspect.solution == nullptr) {
            count_status(status, strength.submissions);
            if (is_undecided(status)) strength.undecided_submissions.push_back(suspect.name);
            continue;
        }
        if (suspect.solution->fails_a_test) continue;
        count_status(status, strength.mutants);
        if (status == Status::untried || status == Status::not_built) continue;
        const Mutation& mutation = *suspect.mutation();
        MutatedSource::Line& line =
            sources[suspect.solution].lines[line_at(suspect.solution->text(), mutation.edits.front().begin)];
        if (status == Status::caught || status == Status::stopped) {
            ++line.caught;
        } else {
            (status == Status::gap ? line.gaps : line.undecided).push_back(mutation.change);
        }
    }
    for (const Solution& solution : solutions) {
        if (!sources.contains(&solution)) continue;
        MutatedSource& source = strength.sources.emplace_back(
            MutatedSource{solution.path(), solution.text(), std::move(sources[&solution].lines)});
        const std::vector<bool> missed = tests.sites_missed(solution);
        for (std::size_t site = 0; site < missed.size(); ++site) {
            if (missed[site]) source.lines[line_at(source.text, solution.sites()[site].begin)].missed = true;
        }
    }
}

Words unchecked_suspects(const std::deque<Suspect>& suspects, const Strength& strength) {
    constexpr std::uint64_t enough_cases = 30;
    Words unchecked;
    if (strength.mutants.tried + strength.submissions.tried ==
        strength.mutants.not_built + strength.submissions.not_built)
        unchecked.emplace_back("whether a wrong program passes, as no mutant and no submission was tried");
    std::size_t hardly_tried = 0;
    for (const Suspect& suspect : suspects) {
        if (suspect.status != Status::survived || (suspect.solution != nullptr && suspect.solution->fails_a_test))
            continue;
        if (suspect.cases < enough_cases) ++hardly_tried;
        if (!suspect.expectations.empty())
            unchecked.push_back(suspect.name + ", which should fail: the tests let it through, and so did the search");
    }
    if (hardly_tried > 0 && strength.no_inputs.empty()) {
        unchecked.push_back(
            fmt::format("{} that the tests let through: the search was too short to tell, with under {} cases each",
                        plural(hardly_tried, "program"), enough_cases));
    }
    return unchecked;
}

Counterexample gap_of(const Proof& proof) {
    const Suspect& suspect = *proof.suspect;
    return {suspect.name,
            proof.failure,
            {},
            suspect.solution != nullptr ? std::optional(change_of(suspect)) : std::nullopt,
            !suspect.failed_tests.empty()};
}

BoundReport report_of(const Bound& bound) {
    return {bound.name,   bound.place != nullptr ? bound.place->name : "", bound.is_upper, bound.value, describe(bound),
            bound.reached};
}

std::string reason_for(const Addition& addition, const Strength& strength) {
    Words parts;
    if (!addition.proofs.empty()) {
        const Counterexample& gap = strength.gaps[addition.proofs.front()];
        std::string caught = "catches " + Path(gap.program).filename().string();
        if (gap.mutation)
            caught += fmt::format(" with a mistake in line {} ({})", gap.mutation->line, gap.mutation->change);
        if (addition.proofs.size() > 1) caught += " and " + plural(addition.proofs.size() - 1, "more wrong program");
        parts.push_back(caught);
    }
    Words reached;
    for (const std::size_t bound : addition.bounds) {
        if (std::ranges::count(reached, strength.bounds[bound].text) == 0)
            reached.push_back(strength.bounds[bound].text);
    }
    if (!reached.empty()) parts.push_back("reaches " + join(reached, ", "));
    return printable_line(join(parts, "; "));
}

}  // namespace strength
}  // namespace gavel
