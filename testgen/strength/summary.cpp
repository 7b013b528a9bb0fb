#include "testgen/strength/summary.h"

#include <fmt/core.h>

#include <algorithm>

namespace gavel {

bool Strength::has_holes() const {
    return std::ranges::any_of(gaps, [](const Gap& gap) { return gap.added.empty(); }) ||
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

void count_fate(Fate fate, SuspectCounts& counts) {
    ++(fate == Fate::untried ? counts.untried : counts.tried);
    if (fate == Fate::caught || fate == Fate::stopped) ++counts.caught;
    if (fate == Fate::stopped) ++counts.stopped;
    if (fate == Fate::not_built) ++counts.not_built;
    if (fate == Fate::gap) ++counts.gaps;
    counts.undecided = counts.tried - counts.caught - counts.not_built - counts.gaps;
}

bool is_undecided(Fate fate) {
    return fate == Fate::survived || fate == Fate::on_trial || fate == Fate::unjudged;
}

}  // namespace

void count_fates(const std::deque<Solution>& solutions, const std::deque<Suspect>& suspects, const TestSet& tests,
                 bool is_guess, Strength& strength) {
    std::map<const Solution*, MutatedSource> sources;
    for (const Suspect& suspect : suspects) {
        const Fate fate = is_guess && suspect.fate == Fate::gap ? Fate::survived : suspect.fate.load();
        if (suspect.solution == nullptr) {
            count_fate(fate, strength.submissions);
            if (is_undecided(fate)) strength.undecided_submissions.push_back(suspect.name);
            continue;
        }
        if (suspect.solution->fails_a_test) continue;
        count_fate(fate, strength.mutants);
        if (fate == Fate::untried || fate == Fate::not_built) continue;
        const Mutation& mutation = *suspect.mutation();
        MutatedSource::Line& line =
            sources[suspect.solution].lines[line_at(suspect.solution->text(), mutation.edits.front().begin)];
        if (fate == Fate::caught || fate == Fate::stopped) {
            ++line.caught;
        } else {
            (fate == Fate::gap ? line.gaps : line.undecided).push_back(mutation.change);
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

Gap gap_of(const Proof& proof) {
    const Suspect& suspect = *proof.suspect;
    return {suspect.name, suspect.solution != nullptr ? std::optional(change_of(suspect)) : std::nullopt,
            proof.failure};
}

BoundReport report_of(const Bound& bound) {
    return {bound.name,   bound.place != nullptr ? bound.place->name : "", bound.is_upper, bound.value, describe(bound),
            bound.reached};
}

std::string reason_for(const Addition& addition, const Strength& strength) {
    Words parts;
    if (!addition.proofs.empty()) {
        const Gap& gap = strength.gaps[addition.proofs.front()];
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
