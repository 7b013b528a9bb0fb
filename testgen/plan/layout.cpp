#include "testgen/plan/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "testgen/plan/manifest.h"
#include "testgen/tools/generator.h"

namespace gavel {
namespace {

constexpr std::string_view samples_group = "sample";

bool keeps_tests_at_root(const Problem& problem) {
    return folder_of_tests(problem) == problem.root;
}

std::string folder_prefix(const Problem& problem, const PlanStep& step, bool flat) {
    if (step.sample) return flat ? "sample-" : keeps_tests_at_root(problem) ? "sample/" : std::string(samples_beside);
    return flat || step.group.empty() ? "" : step.group + '/';
}

// Its first folder, and the rest of its name.
std::pair<std::string, std::string> split_at_group(std::string name) {
    if (name.starts_with(samples_beside)) name.erase(0, 3);
    const std::size_t slash = name.find('/');
    if (slash == std::string::npos) return {"", name};
    return {name.substr(0, slash), name.substr(slash + 1)};
}

// For each group, those that include it, by themselves or through others.
using Includers = std::map<std::string, std::set<std::string>>;

Includers includers_of(const std::vector<Inclusion>& inclusions) {
    Includers includers;
    for (bool grew = true; std::exchange(grew, false);) {
        for (const Inclusion& inclusion : inclusions) {
            std::set<std::string> outer = includers[inclusion.group];
            outer.insert(inclusion.group);
            for (const std::string& inner : inclusion.included) {
                if (outer.contains(inner)) {
                    throw InputError(
                        fmt::format("{}: {} and {} include each other", inclusion.place, inclusion.group, inner));
                }
                for (const std::string& group : outer) grew |= includers[inner].insert(group).second;
            }
        }
    }
    return includers;
}

void add_written_tests(const Problem& problem, const Includers& includers, std::vector<PlannedTest>& tests) {
    const Path folder = folder_of_tests(problem);
    const Manifest generated = load_generated(folder, !keeps_tests_at_root(problem));
    std::set<std::string> planned;
    for (const PlannedTest& test : tests) planned.insert(test.name);
    for (const Test& test : problem.tests) {
        const Path file = Path(test.input).lexically_relative(folder);
        const std::string name = Path(file).replace_extension();
        if (generated.lists(file) || planned.contains(name) || !includers.contains(split_at_group(name).first))
            continue;
        tests.push_back({.name = name, .written_whole = &test});
    }
}

void require_included_groups(const Problem& problem, const std::vector<PlannedTest>& tests) {
    std::set<std::string> known;
    for (const PlannedTest& test : tests) known.insert(split_at_group(test.name).first);
    for (const Inclusion& inclusion : problem.settings.inclusions) known.insert(inclusion.group);
    for (const Inclusion& inclusion : problem.settings.inclusions) {
        for (const std::string& group : inclusion.included) {
            if (known.contains(group)) continue;
            throw InputError(fmt::format("{}: no test is in the group {}{}", inclusion.place, group,
                                         suggestion(group, {known.begin(), known.end()})));
        }
        if (inclusion.group == samples_group)
            throw InputError(inclusion.place + ": the samples cannot include a group");
    }
}

Words copies_by(const Includers& includers, const std::string& name) {
    const auto [group, rest] = split_at_group(name);
    if (!includers.contains(group)) return {};
    Words copies;
    for (const std::string& outer : includers.at(group))
        copies.push_back(fmt::format("{}/{}-{}", outer, group, replace_all(rest, "/", "-")));
    return copies;
}

void add_copies(const Problem& problem, std::vector<PlannedTest>& tests) {
    const Includers includers = includers_of(problem.settings.inclusions);
    add_written_tests(problem, includers, tests);
    require_included_groups(problem, tests);
    std::set<std::string> copies;
    for (PlannedTest& test : tests) {
        test.copies = copies_by(includers, test.name);
        copies.insert(test.copies.begin(), test.copies.end());
    }
    // An export has no list of generated files, so its copies look hand-written.
    std::erase_if(tests, [&](const PlannedTest& test) {
        return test.written_whole != nullptr && (test.copies.empty() || copies.contains(test.name));
    });
}

void require_distinct_names(const std::vector<PlannedTest>& tests) {
    std::set<std::string_view> names;
    const auto add = [&](const std::string& name) {
        if (!names.insert(name).second) throw InputError("the plan has two tests called " + name + "; rename one");
    };
    for (const PlannedTest& test : tests) {
        add(test.name);
        std::ranges::for_each(test.copies, add);
    }
}

}  // namespace

bool has_a_plan(const Problem& problem) {
    return !problem.settings.plan.empty() || !problem.settings.inclusions.empty();
}

Path folder_of_tests(const Problem& problem) {
    return problem.new_test_folder.empty() ? problem.root / "data/secret" : problem.new_test_folder;
}

std::string test_name_for(const Problem& problem, const std::string& name) {
    if (keeps_tests_at_root(problem)) return name;
    return (Path("secret") / name).lexically_normal();
}

std::string numbered(std::uint64_t number, std::uint64_t total, const std::string& name) {
    return fmt::format("{:0{}}-{}", number, std::max<std::size_t>(std::to_string(total).size(), 2), name);
}

Words copies_of(const Problem& problem, const std::string& name) {
    return copies_by(includers_of(problem.settings.inclusions), name);
}

std::vector<PlannedTest> follow_steps(const Problem& problem, bool flat) {
    const std::vector<PlanStep>& steps = problem.settings.plan;
    // Samples are counted apart, so that a new one renames no secret test.
    std::map<bool, std::uint64_t> total;
    std::map<bool, std::uint64_t> done;
    for (const PlanStep& step : steps) total[step.sample] += step.answers_in_place() ? 0 : step.count;
    std::vector<PlannedTest> tests;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        const PlanStep& step = steps[at];
        const std::string prefix = folder_prefix(problem, step, flat);
        if (step.answers_in_place()) {
            const std::string name =
                (flat && !step.group.empty() ? replace_all(step.group, "/", "-") + '-' : prefix) + step.name;
            tests.push_back({name, at, 0, !flat && !keeps_tests_at_root(problem)});
            continue;
        }
        for (std::uint64_t number = 0; number < step.count; ++number)
            tests.push_back({prefix + numbered(++done[step.sample], total[step.sample], step.name), at, number});
    }
    if (!flat && !problem.settings.inclusions.empty()) add_copies(problem, tests);
    require_distinct_names(tests);
    return tests;
}

std::vector<PlannedTest> rotate_steps(const Problem& problem, std::uint64_t count, bool flat) {
    const std::vector<PlanStep>& steps = problem.settings.plan;
    std::vector<std::size_t> varying;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        const PlanStep& step = steps[at];
        if (step.sample || !step.input.empty()) continue;
        if (!step.generator || takes_a_seed(generator_of(problem, *step.generator))) varying.push_back(at);
    }
    if (varying.empty()) throw InputError("--count: no generator of the plan takes {seed} or {index}");
    std::vector<PlannedTest> tests;
    for (std::uint64_t turn = 0; turn < count; ++turn) {
        const std::size_t at = varying[turn % varying.size()];
        tests.push_back({folder_prefix(problem, steps[at], flat) + numbered(turn + 1, count, steps[at].name), at,
                         turn / varying.size()});
    }
    return tests;
}

}  // namespace gavel
