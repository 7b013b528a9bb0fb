// Tells when a package's tests were never generated. Many repositories hold only the means to make them.
#include <fmt/core.h>

#include <algorithm>

#include "checker/problem/kattis/package.h"

namespace gavel::kattis {
namespace {

constexpr const char* bapctools_plan = "generators/generators.yaml";

// The least number of cases that a group of generators.yaml makes. Its `data` is a map, or a list of maps.
std::size_t count_cases(const Yaml& data) {
    std::size_t count = 0;
    if (data.is_list()) {
        for (const Yaml& item : data.items()) count += count_cases(item);
    } else if (data.is_map()) {
        for (const Yaml& entry : data.entries()) {
            const bool is_case = entry.is_scalar() || entry["generate"] || entry["copy"] || entry["in"];
            count += is_case ? 1 : count_cases(entry["data"]);
        }
    }
    return count;
}

std::size_t count_planned_secret_tests(const Package& package) {
    try {
        return count_cases(Yaml::load(package / bapctools_plan)["data"]["secret"]["data"]);
    } catch (const InputError&) {
        return 0;  // the file is another tool's to judge
    }
}

}  // namespace

std::string how_to_generate(const Package& package) {
    if (is_present(package / bapctools_plan)) {
        return fmt::format("BAPCtools makes them from {} with `bt generate`", bapctools_plan);
    }
    if (is_present(package / "gavel.yaml") && Yaml::load(package / "gavel.yaml")["plan"]) {
        return "`gavel gen` makes them from the plan in gavel.yaml";
    }
    for (const std::string folder : {"data/", "generators/", ""}) {
        for (const char* const script : {"generator.sh", "generate.sh", "gen.sh", "generate", "generate.py"}) {
            if (is_present(package / (folder + script))) return fmt::format("{}{} makes them", folder, script);
        }
    }
    return is_folder(package / "generators") ? "the programs in generators/ make them" : "";
}

void report_missing_tests(const Package& package) {
    Problem& problem = package.problem;
    const auto is_secret = [](const Test& test) { return test.name.starts_with("secret/"); };
    const auto secret = static_cast<std::size_t>(std::ranges::count_if(problem.tests, is_secret));
    if (secret > 0) {
        const std::size_t planned = count_planned_secret_tests(package);
        if (planned <= secret) return;
        problem.has_ungenerated_tests = true;
        return package.warn(fmt::format("{}: at least {} of {} were never generated; {}", problem.root.string(),
                                        planned - secret, plural(planned, "secret test"), how_to_generate(package)));
    }
    const std::string how = how_to_generate(package);
    problem.has_ungenerated_tests = !how.empty();
    if (problem.tests.empty()) {
        throw InputError(fmt::format("{}: no tests found; {}", problem.root.string(),
                                     how.empty() ? "looked for .in files in data/sample/ and data/secret/"
                                                 : "they were never generated: " + how));
    }
    package.warn(fmt::format("{}: there are no tests in data/secret/, so only the samples are run{}",
                             problem.root.string(),
                             how.empty() ? "" : "; the secret tests were never generated: " + how));
}

}  // namespace gavel::kattis
