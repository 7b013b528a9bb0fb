#include "testgen/gate/places.h"

#include <algorithm>

#include "checker/grade/judge.h"

namespace gavel {
namespace {

std::vector<Place> places_in(const Problem& problem) {
    const Path& top = problem.new_test_folder;
    const bool has_folders = !top.empty() && top != problem.root;
    std::vector<Place> places;
    for (std::size_t at = 0; at < problem.tests.size(); ++at) {
        const Test& test = problem.tests[at];
        const Path folder = has_folders ? Path(test.input).parent_path() : top;
        if (has_folders ? !is_inside(folder, top) : test.sample) continue;
        auto place = std::ranges::find_if(
            places, [&](const Place& each) { return each.folder == folder && each.like.group == test.group; });
        if (place == places.end()) {
            const std::string name =
                has_folders ? Path(test.name).parent_path().string() : problem.groups[test.group].name;
            Test like{.name = test.name, .options = test.options, .group = test.group};
            // A test's own settings are not those of a new one.
            if (has_folders || problem.options_by_place.contains(test.name))
                like.options = new_test(problem, name + "/new").options;
            place = places.insert(place, {name, folder, std::move(like)});
        }
        place->tests.push_back(at);
    }
    if (places.empty()) places.push_back({"", top, {.options = problem.new_test_options}});
    return places;
}

}  // namespace

// A group's largest test stands for it: a group with rules of its own rejects another's, or gets other arguments.
Places::Places(const Problem& problem, const InputValidators& validators)
    : validators_(validators), places_(places_in(problem)) {
    if (places_.size() == 1) return;
    std::vector<Blob> largest;
    for (const Place& place : places_) {
        const auto size_of = [&](std::size_t test) { return fs::file_size(problem.tests[test].input); };
        largest.push_back(open_case(problem.rules, problem.tests[std::ranges::max(place.tests, {}, size_of)]).input);
    }
    std::pair<std::ptrdiff_t, Bytes> most;
    for (std::size_t at = 0; at < places_.size(); ++at) {
        const auto allowed =
            std::ranges::count_if(largest, [&](const Blob& input) { return allows(places_[at], input); });
        places_[at].has_own_rules = allowed < std::ssize(largest);
        if (const std::pair width(allowed, largest[at].size()); width >= most) {
            most = width;
            widest_ = at;
        }
    }
}

const Place* Places::home_of(const Blob& input) const {
    for (const Place& place : places_) {
        if (place.has_own_rules && allows(place, input)) return &place;
    }
    return allows(widest(), input) ? &widest() : nullptr;
}

}  // namespace gavel
