#include "checker/problem/starter.h"

#include <fmt/core.h>

#include <random>

#include "checker/problem/export/yaml_text.h"
#include "checker/problem/starter_tasks.h"

namespace gavel {
namespace {

constexpr std::string_view starter_config = R"(problem_format_version: 2025-09
name: {}
uuid: {}
type: {}
limits:
  # time_limit: 2  # seconds of CPU time; without it, the limit is inferred from the accepted submissions
  memory: 256  # MiB
)";

constexpr std::string_view starter_settings = R"(version: 1
# protocol: testlib  # if your checker, interactor and validators are written with testlib.h
{}
# How `gavel gen` makes the tests.
seed: 1
plan:
  - input: data/sample/1.in  # written by hand; gen adds the answer
{}  # - {{{}name: special, generator: 'generators/mine.py {{seed}}', count: 3}}
)";

constexpr std::string_view starter_scoring = R"(
## Scoring

| Group | Points | Limits |
|---|---|---|
| 1 | 30 | {} |
| 2 | 70 | No further limits |
)";

std::string starter_type(const Starter& starter) {
    if (starter.kind != Starter::Kind::interactive) return starter.subtasks ? "scoring" : "pass-fail";
    return starter.subtasks ? "[scoring, interactive]" : "interactive";
}

std::string starter_steps(const Words& steps, std::string_view group) {
    std::string text;
    for (const std::string& step : steps) text += fmt::format("  - {{{}{}}}\n", group, step);
    return text;
}

std::string settings_for(const Starter& starter, const StarterTask& task) {
    const std::string_view group = starter.subtasks ? "group: group2, " : "";
    std::string steps = starter_steps(task.steps, group);
    if (starter.subtasks)
        steps = starter_steps(task.small_steps, "group: group1, ") + steps + "  - {group: group2, include: group1}\n";
    const bool has_answers = starter.kind != Starter::Kind::interactive;
    return fmt::format(starter_settings,
                       has_answers ? "solution: submissions/accepted/solution.cpp  # writes the answers\n" : "", steps,
                       group);
}

std::string random_uuid() {
    std::random_device source;
    return uuid_from(fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source()));
}

}  // namespace

std::string uuid_from(std::string hex) {
    hex[12] = '4';
    hex[16] = 'a';
    return fmt::format("{}-{}-{}-{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 4), hex.substr(16, 4),
                       hex.substr(20, 12));
}

std::vector<NamedFile> starter_package(const Starter& starter) {
    StarterTask task = starter_task(starter.kind);
    const std::string wrong = "wrong_answer/" + task.wrong.name;
    if (starter.subtasks) {
        // The large group gets the small one's tests anyway.
        for (const std::string& step : task.small_steps) std::erase(task.steps, step);
        task.spec += fmt::format("group group1 {{ require {} }}\n", task.small_rule);
        task.statement += fmt::format(starter_scoring, task.small_in_words);
        task.others.insert(task.others.end(), {{"data/secret/group1/test_group.yaml", "max_score: 30\n"},
                                               {"data/secret/group2/test_group.yaml", "max_score: 70\n"},
                                               {"submissions/submissions.yaml", wrong + ":\n  score: 30\n"}});
    }
    std::vector<NamedFile> files{
        {"problem.yaml", fmt::format(starter_config, yaml_string(starter.title), random_uuid(), starter_type(starter))},
        {"input.spec",
         "# What a valid input is. Gavel checks the tests with it, and draws new ones from it.\n" + task.spec},
        {"gavel.yaml", settings_for(starter, task)},
        {"statement/problem.en.md", task.statement}};
    files.insert(files.end(), task.others.begin(), task.others.end());
    files.push_back({"submissions/accepted/solution.cpp", task.solution});
    files.push_back({"submissions/" + wrong, task.wrong.content});
    return files;
}

}  // namespace gavel
