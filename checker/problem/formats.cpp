#include "checker/problem/formats.h"

#include <algorithm>

#include "checker/problem/tree.h"

namespace gavel {
namespace {

bool has_any(const Path& folder, const Words& names) {
    return std::ranges::any_of(names, [&](const std::string& name) { return is_present(folder / name); });
}

bool is_kattis(const Path& folder) {
    return has_entry(folder / "problem.yaml") ||
           (has_any(folder, {"data/secret", "data/sample"}) &&
            has_any(folder, {"domjudge-problem.ini", ".timelimit", "problem.yml", "problem_statement", "statement",
                             "input_validators", "output_validator", "output_validators", "submissions/accepted"}));
}

bool is_polygon(const Path& folder) {
    return is_present(folder / "problem.xml") && !(is_kattis(folder) && is_folder(folder / "data"));
}

bool is_tps(const Path& folder) {
    return is_present(folder / "problem.json") && has_any(folder, {"subtasks.json", "solutions.json", "gen/data"});
}

constexpr Format formats[] = {
    {"Polygon", is_polygon, load_polygon, {}},
    {"Kattis", is_kattis, load_kattis, {.has_problem_yaml = true}},
    {"plain folder", [](const Path& at) { return is_present(at / "gavel.yaml"); }, load_plain, {.loose_tests = true}},
    // Read as plain folders, these would lose their graders, checkers and subtasks.
    {"an rbx task, as it has problem.rbx.yml", [](const Path& at) { return is_present(at / "problem.rbx.yml"); }},
    {"a TPS task, as it has problem.json", is_tps},
    {"a CMS task, as it has task.yaml",
     [](const Path& at) {
         return has_any(at, {"task.yaml", "task.yaml.orig"});
     }},
    {"plain folder", [](const Path&) { return true; }, load_plain, {.loose_tests = true}},
};

}  // namespace

const Format& format_of(const Path& folder) {
    return *std::ranges::find_if(formats, [&](const Format& format) { return format.claims(folder); });
}

bool is_package(const Path& folder) {
    const Format& format = format_of(folder);
    return (format.load != nullptr && !format.traits.loose_tests) || has_any(folder, {"gavel.yaml", "input.spec"});
}

}  // namespace gavel
