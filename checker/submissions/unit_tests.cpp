#include <algorithm>
#include <regex>
#include <set>

#include "checker/submissions/projects.h"
#include "checker/submissions/steps.h"

namespace gavel {
namespace {

using Sources = std::vector<Found*>;

constexpr std::string_view unit_test_reason = "a unit test";

// As pytest, unittest, JUnit, Jest and Go look for them.
bool is_named_like_a_unit_test(const Found& source) {
    static const std::regex form(R"(conftest|[Tt]ests?|test_.+|Test[A-Z].*|.+(_test|Tests?|\.test|\.spec))");
    // And as RSpec, busted, testthat, Hspec and xUnit do.
    static const std::regex more(R"(test-.+|.+[-_](spec|tests?)|.*Spec|spec|spec_helper|testthat|UnitTest\d+)");
    const std::string stem = source.path.stem();
    const bool may_have_more = gives_way(source.outline.language) || source.outline.uses_test_framework;
    return std::regex_match(stem, form) || (may_have_more && std::regex_match(stem, more));
}

bool is_named_for_tests(const Found& folder) {
    static const std::regex form(R"(tests?|__tests__|spec|Tests?|.+\.(Unit)?Tests?|TestProject\d*)");
    return folder.is_plain_folder() && std::regex_match(folder.name, form);
}

bool holds_a_unit_test(const Found& found) {
    return found.reason == unit_test_reason || std::ranges::any_of(found.children, holds_a_unit_test);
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
    if (!work.modules.empty() && source.outline.uses_test_framework) return true;
    if (work.modules.empty() || work.mentions.contains(name_in_imports(source.outline))) return false;
    if (name == "conftest" || std::ranges::any_of(Words{"pytest", "unittest", "subprocess", "junit", "gtest"}, uses))
        return true;
    if (source.outline.has_main && !work.has_main) return false;
    return std::ranges::any_of(work.modules, uses) && (name != "test" || work.has_main);
}

// A tool fills its folder of tests with stubs and helpers, such as Stack's test/Spec.hs, which show no other sign.
void set_aside_rest_of_tests(Found& tests_folder, Found& folder) {
    Sources inside;
    add_sources(tests_folder, inside);
    std::erase_if(inside, [](const Found* source) { return !gives_way(source->outline.language); });
    if (inside.empty()) return;
    Sources outside;
    for (Found& child : folder.children) {
        if (&child != &tests_folder && !child.owner) add_sources(child, outside);
    }
    const bool has_test = holds_a_unit_test(tests_folder);
    for (Found* source : inside) {
        const std::string name = name_in_imports(source->outline);
        const auto is_akin = [&](const Found* other) { return other->outline.language == source->outline.language; };
        const auto uses_it = [&](const Found* other) { return other->outline.mentions.contains(name); };
        if (std::ranges::none_of(outside, is_akin) || std::ranges::any_of(outside, uses_it)) continue;
        if (is_named_like_a_unit_test(*source) || has_project_file(folder, *source) ||
            (has_test && !source->outline.has_main))
            source->set_aside(Found::Kind::clutter, unit_test_reason);
    }
}

void set_aside_tests_in(Found& folder) {
    Sources candidates;
    for (Found& child : folder.children) {
        if (is_named_for_tests(child) || child.children.empty()) add_sources(child, candidates);
    }
    std::erase_if(candidates, [](const Found* source) { return !is_named_like_a_unit_test(*source); });
    if (candidates.empty()) return;
    Sources sources;
    add_sources(folder, sources);
    Work work;
    for (const Found* source : sources) {
        if (is_named_like_a_unit_test(*source)) continue;
        work.modules.insert(gives_way(source->outline.language) ? name_in_imports(source->outline)
                                                                : source->path.stem().string());
        work.mentions.merge(std::set(source->outline.mentions));
        work.has_main |= source->outline.has_main || source->path.stem() == "main";
    }
    for (Found* source : candidates) {
        if (tests(*source, work)) source->set_aside(Found::Kind::clutter, unit_test_reason);
    }
}

void search(Found& folder) {
    for (Found& child : folder.children) search(child);
    set_aside_tests_in(folder);
    for (Found& child : folder.children) {
        if (!child.owner && is_named_for_tests(child)) set_aside_rest_of_tests(child, folder);
    }
}

}  // namespace

void set_aside_unit_tests(Found& operands) {
    for (Found& operand : operands.children) search(operand);
}

}  // namespace gavel
