#include <algorithm>
#include <regex>
#include <set>

#include "checker/submissions/steps.h"

namespace gavel {
namespace {

using Sources = std::vector<Found*>;

// As pytest, unittest, JUnit, Jest and Go look for them.
bool is_named_like_a_unit_test(const Found& source) {
    static const std::regex form(R"(conftest|[Tt]ests?|test_.+|Test[A-Z].*|.+(_test|Tests?|\.test|\.spec))");
    return std::regex_match(source.path.stem().string(), form);
}

void add_sources(Found& found, Sources& sources) {
    if (found.kind == Found::Kind::source) sources.push_back(&found);
    for (Found& child : found.children) {
        if (!child.owner) add_sources(child, sources);
    }
}

// What the sources of a folder, other than those that are named like tests, are and use.
struct Work {
    std::set<std::string> modules;
    std::set<std::string> mentions;
    bool has_main = false;
};

// A name is not enough, as students call their own programs test.py and StackTest.java.
bool tests(const Found& source, const Work& work) {
    const std::string name = source.path.stem();
    const auto uses = [&](const std::string& module) { return source.outline.mentions.contains(module); };
    if (work.modules.empty() || work.mentions.contains(name)) return false;
    if (name == "conftest" || std::ranges::any_of(Words{"pytest", "unittest", "subprocess", "junit", "gtest"}, uses))
        return true;
    if (source.outline.has_main && !work.has_main) return false;
    return std::ranges::any_of(work.modules, uses) && (name != "test" || work.has_main);
}

bool is_build_script(const Found& source) {
    const auto uses = [&](const char* module) { return source.outline.mentions.contains(module); };
    return (source.name == "setup.py" && (uses("setuptools") || uses("distutils"))) || source.name == "noxfile.py" ||
           source.path.stem().extension() == ".config";
}

void search(Found& folder) {
    Sources candidates;
    for (Found& child : folder.children) {
        search(child);
        if (child.kind == Found::Kind::source && is_build_script(child)) {
            child.set_aside(Found::Kind::clutter, "a build tool's script");
        }
        const bool holds_tests = child.name == "test" || child.name == "tests" || child.name == "__tests__";
        if (holds_tests || child.children.empty()) add_sources(child, candidates);
    }
    std::erase_if(candidates, [](const Found* source) { return !is_named_like_a_unit_test(*source); });
    if (candidates.empty()) return;
    Sources sources;
    add_sources(folder, sources);
    Work work;
    for (const Found* source : sources) {
        if (is_named_like_a_unit_test(*source)) continue;
        work.modules.insert(source->path.stem());
        work.mentions.merge(std::set(source->outline.mentions));
        work.has_main |= source->outline.has_main || source->path.stem() == "main";
    }
    for (Found* source : candidates) {
        if (tests(*source, work)) source->set_aside(Found::Kind::clutter, "a unit test");
    }
}

}  // namespace

void set_aside_unit_tests(Found& operands) {
    for (Found& operand : operands.children) search(operand);
}

}  // namespace gavel
