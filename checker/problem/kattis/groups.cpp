// Turns the folders under data/ into groups, by the rules of 2025-09 unless the package uses the legacy ones.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checker/problem/kattis/package.h"

namespace gavel::kattis {

const Words& grader_keys() {
    static const Words keys{"on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"};
    return keys;
}

const Words& scoring_keys() {
    static const Words keys{"max_score", "score_aggregation", "require_pass", "scoring"};
    return keys;
}

std::size_t add_group(Problem& problem, const DataFolder& folder, Group group, std::size_t parent, double worth) {
    group.name = folder.name;
    group.parent = parent;
    if (folder.name.empty()) problem.groups.clear();
    const std::size_t index = problem.groups.size();
    problem.groups.push_back(std::move(group));
    for (std::size_t test = folder.first_test; test < folder.end_test; ++test) {
        problem.tests[test].group = index;
        problem.tests[test].worth = worth;
    }
    return index;
}

namespace {

// The first of the keys that is set in the folder or below it.
const Yaml* find_key(const DataFolder& folder, const Words& keys) {
    for (const std::string& key : keys) {
        if (const Yaml& value = folder.settings[key]) return &value;
    }
    for (const DataFolder& inner : folder.folders) {
        if (const Yaml* const value = find_key(inner, keys)) return value;
    }
    return nullptr;
}

// The drafts of 2025-09 kept these keys in a map, under shorter names.
const Yaml& scoring_key(const DataFolder& folder, std::string_view key, std::string_view draft_key) {
    const Yaml& value = folder.settings[key];
    return value ? value : folder.settings["scoring"][draft_key];
}

std::vector<std::size_t> prerequisites_in(const Package& package, const Yaml& value) {
    const std::vector<Group>& groups = package.problem.groups;
    std::vector<std::size_t> indexes;
    for (const std::string& name : value.words()) {
        const auto found = std::ranges::find(groups, name, &Group::name);
        if (found == groups.end() && name == "sample") continue;
        if (found == groups.end() || name.empty() || name == "secret") {
            Words names;
            for (const Group& group : groups) names.push_back(group.name);
            value.fail(in_quotes(name) + " is not sample or an earlier group" + suggestion(name, names));
        }
        indexes.push_back(static_cast<std::size_t>(found - groups.begin()));
    }
    return indexes;
}

Group scored_group(const Package& package, const DataFolder& folder) {
    const bool secret = folder.name == "secret";
    folder.settings["scoring"].warn_of_unknown_keys({"score", "aggregation", "require_pass"}, package.warn);
    Group group{.prerequisites = prerequisites_in(package, scoring_key(folder, "require_pass", "require_pass"))};
    const Yaml& mode = scoring_key(folder, "score_aggregation", "aggregation");
    const std::string name = mode ? mode.choice({"pass-fail", "sum", "min"}) : secret ? "sum" : "pass-fail";
    group.aggregation = name == "sum"   ? Aggregation::sum
                        : name == "min" ? Aggregation::min
                                        : Aggregation::all_or_nothing;
    const Yaml& most = scoring_key(folder, "max_score", "score");
    if (!most && secret) group.max_score = 100;
    if (most && most.text() != "unbounded") group.max_score = most.number();
    group.highest_score = group.max_score.value_or(HUGE_VAL);
    if (group.highest_score < 0) most.fail("a score cannot be negative");
    group.checker_score = name == "pass-fail" ? CheckerScore::forbidden
                          : group.max_score   ? CheckerScore::bounded
                                              : CheckerScore::required;
    group.strict_scores = true;
    return group;
}

void add_scored_group(Package& package, const DataFolder& folder, std::size_t parent) {
    Problem& problem = package.problem;
    const std::string place = package / "data" / folder.name;
    Group group = scored_group(package, folder);
    const bool all_or_nothing = group.aggregation == Aggregation::all_or_nothing;
    if (!group.max_score && (all_or_nothing || (parent != 0 && problem.groups[parent].max_score))) {
        throw InputError(place + ": this group needs a max_score in its test_group.yaml");
    }
    const std::size_t tests = folder.end_test - folder.first_test;
    if (tests == 0 && package.options.require_tests) throw InputError(place + ": this group has no tests");
    const bool split = std::ranges::any_of(folder.folders, [&](const DataFolder& inner) {
        return (parent == 0 && inner.has_settings) || find_key(inner, scoring_keys()) != nullptr;
    });
    group.stop_at_failure = all_or_nothing || (group.aggregation == Aggregation::min && !split);
    const double shares =
        group.aggregation == Aggregation::sum ? static_cast<double>(std::max<std::size_t>(tests, 1)) : 1;
    const std::size_t index = add_group(problem, folder, group, parent, group.max_score.value_or(0) / shares);
    if (!split) return;
    std::size_t grouped = 0;
    for (const DataFolder& inner : folder.folders) {
        if (inner.first_test == inner.end_test && !inner.has_settings) continue;
        add_scored_group(package, inner, index);
        grouped += inner.end_test - inner.first_test;
    }
    if (grouped != tests) throw InputError(place + ": holds both groups and tests; move the tests into a group");
}

void add_scored_groups(Package& package, const DataFolder& data) {
    add_group(package.problem, data, {.stop_at_failure = false}, 0, 0);
    for (const DataFolder& folder : data.folders) {
        if (folder.name == "secret") {
            add_scored_group(package, folder, 0);
        } else if (folder.first_test != folder.end_test) {
            add_group(package.problem, folder, {.scores = false}, 0, 0);
        }
    }
}

}  // namespace

void read_groups(Package& package, const DataFolder& data) {
    if (const Yaml* const value = find_key(data, {"static_validation_score"})) {
        value->fail("static validators are not supported");
    }
    const Yaml* const grader_key = find_key(data, grader_keys());
    for (const char* const key : {"grading", "scoring"}) {
        package.config[key].warn_of_unknown_keys(
            {"objective", "show_test_data_groups", "on_reject", "accept_score", "reject_score", "range"}, package.warn);
    }
    // As a pass-fail problem, one with subtasks would accept whoever passes any of them.
    const Yaml* const points = find_key(data, {"accept_score", "reject_score", "range"});
    if (points != nullptr && !package.config["type"]) {
        package.problem.rules.scored = true;
        package.remark(points->place() + ": makes this a scoring problem; write \"type: scoring\" in problem.yaml");
    }
    const Yaml* const scored_key = find_key(data, scoring_keys());
    if (scored_key != nullptr && !package.problem.rules.scored) {
        scored_key->fail("only a scoring problem can have this key; write \"type: scoring\" in problem.yaml");
    }
    if (scored_key != nullptr && grader_key != nullptr) {
        grader_key->fail("this legacy key cannot be mixed with the newer scoring of " + scored_key->place());
    }
    if (grader_key != nullptr || (package.problem.rules.scored && package.legacy && scored_key == nullptr)) {
        add_legacy_groups(package, data);
    } else if (package.problem.rules.scored) {
        for (const std::string& key : scoring_keys()) {
            if (const Yaml& value = data.settings[key]) value.fail("this key belongs in data/secret/ or in a group");
        }
        add_scored_groups(package, data);
    }
}

}  // namespace gavel::kattis
