// Turns the folders under data/ into groups by the keys of testdata.yaml, as problemtools or DOMjudge reads them.
#include <algorithm>
#include <cmath>
#include <map>

#include "checker/problem/kattis/package.h"

namespace gavel::kattis {
namespace {

// The keys that hold for a folder. One that is not set gives a false value.
using GradingKeys = std::map<std::string, Yaml>;

GradingKeys with_settings(GradingKeys keys, const Yaml& settings) {
    for (const std::string& key : grader_keys()) {
        if (settings[key] || !keys.contains(key)) keys[key] = settings[key];
    }
    return keys;
}

bool ignores_sample(const GradingKeys& keys) {
    return has_word(keys.at("grader_flags").words(), "ignore_sample");
}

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
        if (has_word(known, flag) || is_folder(package / "graders")) continue;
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
    if (const Yaml& policy = keys.at("on_reject"))
        group.stop_at_failure = policy.choice({"break", "continue"}) == "break";
    if (const Yaml& score = keys.at("reject_score")) group.failure_score = score.number();
    if (const Yaml& range = keys.at("range")) read_range(group, range);
    if (const Yaml& grading = keys.at("grading"); grading && grading.choice({"default", "custom"}) == "custom") {
        if (!package.problem.grader) find_grader(package, grading);
        group.grader_flags = keys.at("grader_flags").words();
        group.passing = Passing::always;  // until the grader has spoken, no test can be left out for its sake
    } else {
        read_default_grader_flags(package, group, keys.at("grader_flags"));
    }
    return group;
}

void add_kattis_group(Package& package, const DataFolder& folder, std::size_t parent, const GradingKeys& inherited) {
    // These keys once stood in problem.yaml, and problemtools lets them win over every folder's.
    const Yaml& old = package.config["grading"];
    const GradingKeys own = with_settings(inherited, folder.settings);
    GradingKeys keys = with_settings(own, old);
    keys["on_reject"] = own.at("on_reject");
    Group group = group_from(package, keys);
    if (const Yaml& policy = old["on_reject"];
        policy && policy.choice({"first_error", "worst_error", "grade"}) != "worst_error") {
        group.stop_at_failure = policy.text() == "first_error";
    }
    const bool by_default_grader = !folder.name.empty() && !package.problem.groups[parent].grader_flags;
    group.counts =
        !(folder.name == "sample" && by_default_grader && (ignores_sample(inherited) || ignores_sample(keys)));
    if (package.checker_scores) group.checker_score = CheckerScore::required;
    if ((package.checker_scores || group.grader_flags) && std::isfinite(group.highest_score)) {
        group.max_score = group.highest_score;
    }
    if (!package.problem.rules.scored && group.passing == Passing::all_members && !group.worst_error) {
        group.stop_at_failure = true;
    }
    const double worth = keys["accept_score"] ? keys["accept_score"].number() : 1;
    const std::size_t index = add_group(package.problem, folder, group, parent, worth);
    for (const DataFolder& inner : folder.folders) {
        if (inner.first_test != inner.end_test) add_kattis_group(package, inner, index, keys);
    }
}

// DOMjudge inherits no key, gives accept_score once for a whole group, and gives nothing where nothing is stated.
void add_domjudge_group(Package& package, const DataFolder& folder, std::size_t parent, bool counts) {
    const GradingKeys keys = with_settings({}, folder.settings);
    Group group = group_from(package, keys);
    group.worst_error = false;
    group.counts = counts;
    const bool has_groups = !folder.folders.empty();
    if (!folder.has_settings) {
        group.stop_at_failure = !has_groups;
        group.scores = has_groups;
        group.checker_score = CheckerScore::ignored;
    } else if (keys.at("accept_score") && !has_groups) {
        group.aggregation = Aggregation::all_or_nothing;
        group.max_score = keys.at("accept_score").number();
        group.checker_score = CheckerScore::forbidden;
    } else if (std::isfinite(group.highest_score)) {
        group.max_score = group.highest_score;
    }
    const std::size_t index = add_group(package.problem, folder, group, parent, 0);
    for (const DataFolder& inner : folder.folders) {
        if (inner.first_test == inner.end_test) continue;
        add_domjudge_group(package, inner, index, !(inner.name == "sample" && ignores_sample(keys)));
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
