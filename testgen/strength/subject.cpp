#include "testgen/strength/subject.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/support/manifest.h"

namespace gavel {

std::map<std::string, std::string> unreached_by_group(const std::vector<BoundReport>& bounds) {
    std::map<std::string, std::string> texts;
    for (const BoundReport& bound : bounds) {
        if (!bound.reached) texts[bound.group] += (texts[bound.group].empty() ? "" : ", ") + bound.text();
    }
    return texts;
}

bool Strength::has_open_gaps() const {
    return std::ranges::any_of(gaps, [](const Counterexample& gap) { return gap.added.empty(); }) ||
           std::ranges::any_of(bounds, [](const BoundReport& bound) { return !bound.reached && bound.added.empty(); });
}

namespace strength {
namespace {

void count_status(Status status, SuspectCounts& counts) {
    ++(status == Status::untried ? counts.untried : counts.tried);
    if (status == Status::caught) ++counts.caught;
    if (status == Status::stopped) ++counts.stopped;
    if (status == Status::not_built) ++counts.not_built;
    if (status == Status::gap) ++counts.gaps;
    counts.undecided = counts.tried - counts.caught - counts.not_built - counts.gaps;
}

MutatedSource marked_source(const Solution& solution, const Subject& subject) {
    MutatedSource source{solution.path, solution.text()};
    for (const Suspect& suspect : subject.suspects) {
        const Status status = suspect.status;
        if (suspect.solution != &solution || status == Status::untried || status == Status::not_built) continue;
        MutatedSource::Line& line = source.lines[line_at(source.text, suspect.mutation()->edits.front().begin)];
        if (status == Status::caught) {
            ++line.caught;
        } else if (status != Status::gap) {
            line.undecided.push_back(suspect.mutation()->change + (status == Status::stopped ? " (slow)" : ""));
        }
    }
    for (std::size_t site = 0; site < solution.sites().size(); ++site) {
        const auto misses = [&](const auto& run) { return run.second.trace.misses(site); };
        if (solution.baselines.size() == subject.runner.problem().tests.size() &&
            std::ranges::all_of(solution.baselines, misses))
            source.lines[line_at(source.text, solution.sites()[site].begin)].missed = true;
    }
    return source;
}

void note_undecided(Subject& subject) {
    constexpr std::uint64_t enough_cases = 30;
    const Strength& found = subject.found;
    if (found.mutants.tried + found.submissions.tried == found.mutants.not_built + found.submissions.not_built)
        subject.note_unchecked("whether a wrong program passes, as no mutant and no submission was tried");
    std::size_t hardly_tried = 0;
    for (const Suspect& suspect : subject.suspects) {
        if (suspect.status != Status::survived || (suspect.solution != nullptr && suspect.solution->fails_a_test))
            continue;
        if (suspect.cases < enough_cases) ++hardly_tried;
        if (!suspect.expectations.empty())
            subject.note_unchecked(suspect.name +
                                   ", which should fail: the tests let it through, and so did the search");
    }
    if (hardly_tried > 0 && found.no_inputs.empty()) {
        subject.note_unchecked(
            fmt::format("{} that the tests let through: the search was too short to tell, with under {} cases each",
                        plural(hardly_tried, "program"), enough_cases));
    }
}

// Solutions can agree by chance on an input that the statement forbids, and one solution always agrees with itself.
Words grounds_of(const Subject& subject) {
    const Strength& found = subject.found;
    Words names;
    for (const Solution& solution : subject.solutions) {
        if (!solution.fails_a_test) names.push_back(solution.name);
    }
    Words grounds;
    if (names.size() == 1) grounds.push_back(names.front() + " alone: no second solution checks its answers");
    if (names.size() > 1) grounds.push_back(fmt::format("{} solutions that agree on each input", names.size()));
    if (found.set_aside == 0) return grounds;
    const bool are_many = found.set_aside >= 10 && found.set_aside * 10 >= found.cases;
    grounds.push_back(are_many ? "a validator that may be far too loose, as the holes are many: mend it, or read each "
                                 "input against the statement"
                               : "a validator that may have a hole: read each input against the statement");
    return grounds;
}

}  // namespace

void Subject::note_unchecked(const std::string& what) {
    const std::lock_guard lock(mutex);
    if (std::ranges::count(found.unchecked, what) == 0) found.unchecked.push_back(what);
}

bool Subject::note_failure(Counterexample failed) {
    const std::string input = fingerprint(failed.failure.test.input);
    const std::lock_guard lock(mutex);
    set_aside.insert(input);
    for (Counterexample& known : found.disagreements) {
        if (known.program != failed.program || known.failure.result.verdict != failed.failure.result.verdict) continue;
        if (known.on_stored_test || known.failure.test.input.size() <= failed.failure.test.input.size()) return false;
        known = std::move(failed);
        return true;
    }
    found.disagreements.push_back(std::move(failed));
    return true;
}

bool Subject::is_set_aside(const Blob& input) {
    std::unique_lock lock(mutex);
    if (set_aside.empty()) return false;
    lock.unlock();
    const std::string wanted = fingerprint(input);
    lock.lock();
    return set_aside.contains(wanted);
}

void Subject::summarise(bool is_guess) {
    found.answers_in_doubt = answers_in_doubt;
    for (const auto& [reason, count] : unanswered)
        note_unchecked(fmt::format("{} with no answer: {}", plural(count, "input"), replace_all(reason, "\n", " ")));
    for (Suspect& suspect : suspects) {
        const bool is_mutant = suspect.solution != nullptr;
        if (is_mutant && suspect.solution->fails_a_test) continue;
        if (suspect.status == Status::gap) (is_guess ? found.guesses : found.gaps).push_back(suspect.gap);
        if (suspect.status == Status::gap && is_guess) suspect.status = Status::unjudged;
        const Status status = suspect.status;
        count_status(status, is_mutant ? found.mutants : found.submissions);
        if (!is_mutant && (status == Status::survived || status == Status::unjudged))
            found.undecided_submissions.push_back(suspect.name);
    }
    std::ranges::stable_sort(is_guess ? found.guesses : found.gaps, {}, [](const Counterexample& gap) {
        return std::tuple(gap.mutation.has_value(), gap.program, gap.mutation ? gap.mutation->line() : 0);
    });
    for (const Solution& solution : solutions) {
        MutatedSource source = marked_source(solution, *this);
        if (!solution.fails_a_test && !source.lines.empty()) found.sources.push_back(std::move(source));
    }
    found.set_aside = answers_in_doubt ? 0 : set_aside.size();
    if (!found.gaps.empty() || !found.added.empty()) found.rests_on = grounds_of(*this);
    if (!found.interrupted && !found.fault && !found.answers_in_doubt) note_undecided(*this);
}

}  // namespace strength
}  // namespace gavel
