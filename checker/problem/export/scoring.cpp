// Writes the groups in each version's own words, where these give the same scores.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checker/problem/export/draft.h"

namespace gavel::exporting {
namespace {

struct GroupShape {
    std::size_t tests = 0;  // its own
    double worth = 0;       // of each
    std::vector<std::size_t> inner;

    bool empty() const { return tests == 0 && inner.empty(); }
};

std::vector<GroupShape> shapes_of(const Draft& draft) {
    const Problem& problem = draft.problem;
    std::vector<GroupShape> shapes(problem.groups.size());
    for (const Test& test : problem.tests) {
        GroupShape& shape = shapes[test.group];
        if (shape.tests++ > 0 && shape.worth != test.worth) {
            draft.refuse("tests of different worth in one group, as in " + problem.groups[test.group].name);
        }
        shape.worth = test.worth;
    }
    for (std::size_t index = 1; index < shapes.size(); ++index) {
        if (!shapes[index].empty() || problem.groups[index].name == "secret" ||
            std::ranges::any_of(problem.groups, [&](const Group& group) { return group.parent == index; })) {
            shapes[problem.groups[index].parent].inner.push_back(index);
        }
    }
    return shapes;
}

std::string legacy_flags(const Problem& problem, const Group& group) {
    constexpr std::string_view aggregations[] = {"sum", "avg", "min", "max", "min"};
    if (group.grader_flags) return join(*group.grader_flags, " ");
    std::string passing = group.worst_error ? "worst_error" : "first_error";
    if (group.passing == Passing::any_member) passing += " accept_if_any_accepted";
    if (group.passing == Passing::always) passing = "always_accept";
    const bool ignores_sample =
        group.name.empty() && std::ranges::any_of(problem.groups, [](const Group& one) { return !one.counts; });
    return fmt::format("{} {}{}", aggregations[static_cast<std::size_t>(group.aggregation)], passing,
                       ignores_sample ? " ignore_sample" : "");
}

Document legacy_group(const Draft& draft, const Group& group, const GroupShape& shape) {
    const Problem& problem = draft.problem;
    const bool all_or_nothing = group.aggregation == Aggregation::all_or_nothing;
    const bool checker_scores = std::ranges::any_of(
        problem.groups, [](const Group& one) { return one.checker_score == CheckerScore::required; });
    if (!group.prerequisites.empty()) draft.refuse("a group that depends on another, as " + group.name + " does");
    if (all_or_nothing && !shape.inner.empty()) draft.refuse("a pass-fail group of groups, such as " + group.name);
    if (shape.tests > 0 && problem.rules.has_own_judge() &&
        (group.checker_score == CheckerScore::bounded ||
         checker_scores != (group.checker_score == CheckerScore::required))) {
        draft.refuse("a checker that may score some tests and not others, as in " + group.name);
    }
    Document settings{{"on_reject", group.stop_at_failure ? "break" : "continue"},
                      {"grader_flags", legacy_flags(problem, group)}};
    if (problem.grader) settings["grading"] = group.grader_flags ? "custom" : "default";
    if (!problem.rules.scored) return settings;
    const double worth = !group.scores ? 0 : all_or_nothing ? group.max_score.value_or(0) : shape.worth;
    settings["accept_score"] = worth;
    settings["reject_score"] = group.failure_score;
    settings["range"] = fmt::format("{} {}", group.lowest_score, group.highest_score);
    return settings;
}

// A legacy judge gives a score only to what it accepts, where the other formats keep what the passed tests earn.
void accept_partial_scores(Draft& draft) {
    std::vector<Group>& groups = draft.problem.groups;
    const bool has_legacy_rules = groups.front().checker_score != CheckerScore::ignored;
    if (!draft.problem.rules.scored || has_legacy_rules) return;
    for (Group& group : groups) {
        if (!group.scores) group.counts = false;
        if (group.scores && !group.name.empty() && group.aggregation == Aggregation::sum) {
            group.passing = Passing::any_member;
        }
    }
    draft.passing_changed = true;
}

void add_legacy_scoring(Draft& draft, const std::vector<GroupShape>& shapes) {
    if (draft.problem.format.domjudge_scoring)
        draft.refuse("DOMjudge's own scoring, which problemtools reads otherwise");
    accept_partial_scores(draft);
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        const Group& group = draft.problem.groups[index];
        if (!shapes[index].empty())
            draft.documents[settings_file(draft, group.name)] = legacy_group(draft, group, shapes[index]);
    }
}

class ModernScoring {
public:
    ModernScoring(Draft& draft, const std::vector<GroupShape>& shapes) : draft_(draft), shapes_(shapes) {}

    void add() {
        const Problem& problem = draft_.problem;
        if (problem.lower_score_is_better) draft_.refuse("a score that should be low");
        for (const std::size_t index : shapes_.front().inner) {
            const Group& group = problem.groups[index];
            if (group.name == "secret") {
                add_group(index);
            } else if (group.counts && group.scores &&
                       (shapes_[index].worth != 0 || problem.groups.front().aggregation == Aggregation::min ||
                        problem.groups.front().aggregation == Aggregation::average ||
                        group.checker_score == CheckerScore::required)) {
                draft_.refuse("samples that count towards the score");
            } else if (group.counts && problem.groups.front().stop_at_failure) {
                needs_sample_ = true;
            }
        }
    }

private:
    std::string_view aggregation_of(const Group& group, const GroupShape& shape) const {
        const bool plain_min =
            group.aggregation == Aggregation::min && shape.inner.empty() &&
            (group.checker_score == CheckerScore::free || group.checker_score == CheckerScore::percent);
        if (plain_min || group.aggregation == Aggregation::all_or_nothing) return "pass-fail";
        if (group.aggregation == Aggregation::min) return "min";
        if (group.aggregation == Aggregation::max) draft_.refuse("the greatest of several scores, as in " + group.name);
        if (group.aggregation == Aggregation::average &&
            (!shape.inner.empty() || group.checker_score == CheckerScore::required)) {
            draft_.refuse("an average of scores, as in " + group.name);
        }
        if (group.stop_at_failure && shape.tests + shape.inner.size() > 1) {
            draft_.refuse("a sum that stops at the first failure (on_reject: break), as in " + group.name);
        }
        return "sum";
    }

    // Returns its greatest score, which is infinite if the checker decides.
    double add_group(std::size_t index) {
        const Group& group = draft_.problem.groups[index];
        const GroupShape& shape = shapes_[index];
        if (!shape.inner.empty() && (shape.tests > 0 || group.name != "secret")) {
            draft_.refuse("groups beside tests or within groups, as in " + group.name);
        }
        if (group.failure_score != 0) draft_.refuse("a score for a failed test, as in " + group.name);
        double most =
            group.aggregation == Aggregation::sum ? shape.worth * static_cast<double>(shape.tests) : shape.worth;
        if (group.checker_score == CheckerScore::required) most = HUGE_VAL;
        for (const std::size_t inner : shape.inner) {
            const double score = add_group(inner);
            most = inner == shape.inner.front()            ? score
                   : group.aggregation == Aggregation::min ? std::min(most, score)
                                                           : most + score;
        }
        if (group.checker_score != CheckerScore::required) most = group.max_score.value_or(most);
        if (std::isfinite(most) && (most < 0 || std::abs(most - std::round(most)) > 1e-6)) {
            draft_.refuse(fmt::format("a greatest score of {} for {}, as it must be a whole number", most, group.name));
        }
        Document& settings = draft_.documents[settings_file(draft_, group.name)];
        settings["max_score"] = std::isfinite(most) ? Document(std::llround(most)) : Document("unbounded");
        settings["score_aggregation"] = aggregation_of(group, shape);
        if (const Words names = prerequisites_of(index); !names.empty()) settings["require_pass"] = names;
        return most;
    }

    Words prerequisites_of(std::size_t index) const {
        const std::vector<Group>& groups = draft_.problem.groups;
        Words names;
        if (needs_sample_ && groups[index].name == "secret") names.emplace_back("sample");
        for (const std::size_t other : groups[index].prerequisites) {
            if (other >= index ||
                (groups[other].scores && aggregation_of(groups[other], shapes_[other]) != "pass-fail")) {
                draft_.refuse("depending on a group that is not an earlier pass-fail one, as " + groups[index].name +
                              " does");
            }
            names.push_back(groups[other].name);
        }
        return names;
    }

    Draft& draft_;
    const std::vector<GroupShape>& shapes_;
    bool needs_sample_ = false;
};

}  // namespace

void add_scoring(Draft& draft) {
    const auto forgives = [](const Group& group) { return !group.counts || group.passing != Passing::all_members; };
    const auto seeks_worst = [](const Group& group) { return group.worst_error && !group.stop_at_failure; };
    const std::vector<Group>& groups = draft.problem.groups;
    if (draft.problem.grader && !draft.legacy) draft.refuse("a custom grader");
    const bool has_worst = std::ranges::any_of(groups, seeks_worst);
    if (has_worst && !draft.legacy) draft.leave_out("worst_error, which picks the verdict among several failures");
    const bool has_rules = draft.problem.grader || (has_worst && draft.legacy) || std::ranges::any_of(groups, forgives);
    if (!draft.problem.rules.scored && !has_rules) return;
    const std::vector<GroupShape> shapes = shapes_of(draft);
    if (draft.legacy) return add_legacy_scoring(draft, shapes);
    if (!draft.problem.rules.scored) draft.refuse("grader flags that forgive a failed test");
    ModernScoring(draft, shapes).add();
}

}  // namespace gavel::exporting
