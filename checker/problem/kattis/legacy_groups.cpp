// Turns the folders under data/ into groups by the keys of testdata.yaml, as problemtools or DOMjudge reads them.
#include <algorithm>
#include <cmath>

#include "checker/problem/kattis/groups.h"

namespace gavel::kattis {
namespace {

// The keys that hold for a folder; null for one that is not set.
struct GradingKeys {
    const Yaml* on_reject = nullptr;
    const Yaml* grading = nullptr;
    const Yaml* grader_flags = nullptr;
    const Yaml* accept_score = nullptr;
    const Yaml* reject_score = nullptr;
    const Yaml* range = nullptr;

    GradingKeys with(const Yaml& settings) const {
        const auto own_or = [&](const char* key, const Yaml* inherited) {
            return settings[key] ? &settings[key] : inherited;
        };
        return {own_or("on_reject", on_reject),       own_or("grading", grading),
                own_or("grader_flags", grader_flags), own_or("accept_score", accept_score),
                own_or("reject_score", reject_score), own_or("range", range)};
    }

    Words flags() const { return grader_flags != nullptr ? grader_flags->words() : Words{}; }
    bool ignores_sample() const { return std::ranges::count(flags(), "ignore_sample") > 0; }
};

void read_default_grader_flags(const Package& package, Group& group, const Yaml& flags) {
    static const std::map<std::string, Aggregation> aggregations{
        {"sum", Aggregation::sum}, {"avg", Aggregation::average}, {"min", Aggregation::min}, {"max", Aggregation::max}};
    static const Words known{"sum",           "avg",           "min",
                             "max",           "worst_error",   "first_error",
                             "always_accept", "ignore_sample", "accept_if_any_accepted",
                             "no_errors"};
    bool always = false;
    bool any = false;
    for (const std::string& flag : flags.words()) {
        if (aggregations.contains(flag)) group.aggregation = aggregations.at(flag);
        if (flag == "always_accept" || contains(flag, "_error")) {
            always = flag == "always_accept";
            group.worst_error = flag == "worst_error" || flag == "no_errors";
        }
        any |= flag == "accept_if_any_accepted";
        // The default grader passes over what it does not know, such as flags that were meant for a custom one.
        if (std::ranges::find(known, flag) != known.end() || is_folder(package / "graders")) continue;
        flags.fail(in_quotes(flag) + " is not a flag of the default grader" + suggestion(flag, known));
    }
    group.passing = always ? Passing::always : any ? Passing::any_member : Passing::all_members;
}

void read_range(Group& group, const Yaml& range) {
    const Words ends = range.words();
    if (ends.size() != 2) range.fail("expected two numbers, such as \"0 100\"");
    const auto number = [&](const std::string& text) {
        if (text == "inf" || text == "+inf" || text == "-inf") return text == "-inf" ? -HUGE_VAL : HUGE_VAL;
        return in_context(range.place(), [&] { return parse_number(text); });
    };
    group.lowest_score = number(ends[0]);
    group.highest_score = number(ends[1]);
    if (group.lowest_score > group.highest_score) range.fail("the first number is above the second");
}

void find_grader(Package& package, const Yaml& asking) {
    const std::vector<Path> found = package.programs_in(package / "graders");
    if (found.size() != 1) {
        asking.fail("this needs one program in graders/, and there " +
                    (found.empty() ? "is none" : "are " + format_count(found.size())));
    }
    package.problem.grader = own_program(package.problem, found.front());
}

Group group_from(Package& package, const GradingKeys& keys) {
    Group group{.worst_error = true, .checker_score = CheckerScore::free};
    if (keys.on_reject != nullptr) group.stop_at_failure = keys.on_reject->choice({"break", "continue"}) == "break";
    if (keys.reject_score != nullptr) group.failure_score = keys.reject_score->number();
    if (keys.range != nullptr) read_range(group, *keys.range);
    if (keys.grading != nullptr && keys.grading->choice({"default", "custom"}) == "custom") {
        if (!package.problem.grader) find_grader(package, *keys.grading);
        group.grader_flags = keys.flags();
        group.passing = Passing::always;  // until the grader has spoken, no test can be left out for its sake
    } else if (keys.grader_flags != nullptr) {
        read_default_grader_flags(package, group, *keys.grader_flags);
    }
    return group;
}

// These keys once stood in problem.yaml, and problemtools lets them win over every folder's.
GradingKeys with_old_keys(const GradingKeys& keys, const Yaml& grading) {
    GradingKeys merged = keys.with(grading);
    merged.on_reject = keys.on_reject;
    return merged;
}

void add_kattis_group(Package& package, const DataFolder& folder, std::size_t parent, const GradingKeys& inherited) {
    const Yaml& old = package.config["grading"];
    const GradingKeys keys = with_old_keys(inherited.with(folder.settings), old);
    Group group = group_from(package, keys);
    if (const Yaml& policy = old["on_reject"];
        policy && policy.choice({"first_error", "worst_error", "grade"}) != "worst_error") {
        group.stop_at_failure = policy.text() == "first_error";
    }
    const bool by_default_grader = !folder.name.empty() && !package.problem.groups[parent].grader_flags;
    group.counts =
        !(folder.name == "sample" && by_default_grader && (inherited.ignores_sample() || keys.ignores_sample()));
    if (package.checker_scores) group.checker_score = CheckerScore::required;
    if ((package.checker_scores || group.grader_flags) && std::isfinite(group.highest_score)) {
        group.max_score = group.highest_score;
    }
    if (!package.problem.rules.scored && group.passing == Passing::all_members && !group.worst_error) {
        group.stop_at_failure = true;
    }
    const double worth = keys.accept_score != nullptr ? keys.accept_score->number() : 1;
    const std::size_t index = add_group(package.problem, folder, group, parent, worth);
    for (const DataFolder& inner : folder.folders) {
        if (inner.first_test != inner.end_test) add_kattis_group(package, inner, index, keys);
    }
}

// DOMjudge inherits no key, gives accept_score once for a whole group, and gives nothing where nothing is stated.
void add_domjudge_group(Package& package, const DataFolder& folder, std::size_t parent, bool counts) {
    const GradingKeys keys = GradingKeys().with(folder.settings);
    Group group = group_from(package, keys);
    group.worst_error = false;
    group.counts = counts;
    const bool has_groups = !folder.folders.empty();
    if (!folder.has_settings) {
        group.stop_at_failure = !has_groups;
        group.scores = has_groups;
        group.checker_score = CheckerScore::ignored;
    } else if (keys.accept_score != nullptr && !has_groups) {
        group.aggregation = Aggregation::all_or_nothing;
        group.max_score = keys.accept_score->number();
        group.checker_score = CheckerScore::forbidden;
    } else if (std::isfinite(group.highest_score)) {
        group.max_score = group.highest_score;
    }
    const std::size_t index = add_group(package.problem, folder, group, parent, 0);
    for (const DataFolder& inner : folder.folders) {
        if (inner.first_test == inner.end_test) continue;
        add_domjudge_group(package, inner, index, !(inner.name == "sample" && keys.ignores_sample()));
    }
}

// Only DOMjudge reads this comment.
bool expects_domjudge_scores(Package& package) {
    for (const Path& folder : package.programs_in(package / "submissions")) {
        for (const Path& program : package.programs_in(folder)) {
            if (!read_annotations(package, program).score.empty()) return true;
        }
    }
    return false;
}

}  // namespace

void add_legacy_groups(Package& package, const DataFolder& data) {
    package.problem.format.domjudge_scoring = package.problem.rules.scored && expects_domjudge_scores(package);
    if (package.problem.format.domjudge_scoring) return add_domjudge_group(package, data, 0, true);
    add_kattis_group(package, data, 0, {});
}

}  // namespace gavel::kattis
