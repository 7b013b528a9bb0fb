#include "testgen/plan/ungenerated.h"

#include <fmt/core.h>

#include "testgen/plan/layout.h"
#include "testgen/plan/manifest.h"

namespace gavel {

Manifest choice_over_plan(const Problem& problem) {
    std::string steps;
    for (const PlanStep& step : problem.settings.plan)
        steps += fmt::format("{}/{} {}\n", step.group, step.name, step.count);
    Manifest choice;
    choice.add({"plan", fingerprint(Blob::of(steps))});
    return choice;
}

std::optional<std::string> ungenerated_tests(const Problem& problem) {
    if (problem.has_ungenerated_tests) return problem.name + ": some secret tests were never generated; make them";
    if (!has_a_plan(problem)) return std::nullopt;
    const Path folder = folder_of_tests(problem);
    if (Manifest::read(folder / chosen_name).entries() == choice_over_plan(problem).entries()) return std::nullopt;
    Words missing;
    for (const PlannedTest& test : follow_steps(problem, false)) {
        Words names = test.copies;
        if (test.written_whole == nullptr) names.insert(names.begin(), test.name);
        for (const std::string& name : names) {
            if (!fs::exists((folder / (name + ".in")).lexically_normal())) missing.push_back(name);
        }
    }
    if (missing.empty()) return std::nullopt;
    return fmt::format("{}: gavel.yaml plans tests that were never generated: {}{}; run gavel gen", problem.name,
                       test_name_for(problem, missing.front()),
                       missing.size() > 1 ? " and " + plural(missing.size() - 1, "other") : "");
}

}  // namespace gavel
