#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <set>
#include <utility>

#include "checker/problem/verdict_folders.h"
#include "checker/submissions/projects.h"
#include "checker/submissions/steps.h"

namespace gavel {
namespace {

using SourcesOfFolder = std::vector<Found*>;

std::string lower_stem(const Found& file) {
    return lower_case(file.path.stem().string());
}

// As "late", "sec1" and "Section B" are. A "group1" or a "submission7" is often one work.
bool has_name_of_a_section(const Found& folder) {
    static const std::regex form(
        "((hw|lab|task)?[-_ .0-9])*((class|late|sec|sect|section|period|cohort|tutorial|regrades?|students|submissions|"
        "resubmissions|handins)([-_ .0-9]+[a-z]?)?)+");
    constexpr std::size_t longest = 40;
    const std::string name = lower_case(folder.is_archive ? Path(folder.name).stem().string() : folder.name);
    return name.size() <= longest && std::regex_match(name, form);
}

void gather_sources(Found& folder, SourcesOfFolder& sources) {
    for (Found& child : folder.children) {
        if (child.owner || child.is_archive) continue;
        if (child.kind == Found::Kind::source) sources.push_back(&child);
        gather_sources(child, sources);
    }
}

class SideFileFinder {
public:
    SideFileFinder(std::string problem, Path package) : problem_(std::move(problem)), package_(std::move(package)) {}

    // `may_be_section` holds while no folder above has a name that could be a student's.
    void search(Found& folder, Holder above, bool top, bool may_be_section) {
        if (folder.children.empty() || holds_examples(folder)) return;
        const Found* const main = main_of_project(folder);
        const bool has_owner = folder.owner || above == Holder::one_student || main != nullptr;
        if (!has_owner && (top || is_verdict_folder(folder.name) || (may_be_section && holds_a_section(folder)))) {
            folder.holder = Holder::several;
        } else if (has_owner || is_named_as_one_work(folder)) {
            folder.holder = Holder::one_student;
        }
        if (!is_verdict_folder(folder.name)) set_aside_in(folder, main);
        const bool is_nameless = top || (may_be_section && (folder.holder == Holder::several || is_for_task(folder)));
        const bool wraps = top && folder.only_wraps();
        for (Found& child : folder.children) search(child, folder.holder, wraps, is_nameless);
    }

    Words doubts;

private:
    bool holds_examples(const Found& folder) const {
        std::error_code never_unpacked;
        return !package_.empty() && is_inside(fs::canonical(folder.path, never_unpacked), package_ / "submissions");
    }

    bool is_for_task(const Found& found) const {
        return has_name_of_a_task(found, problem_) || lower_stem(found) == "answer";
    }

    bool holds_a_section(const Found& folder) const {
        const auto is_one = [&](const Found& child) { return child.is_folder() && holds_a_section(child); };
        return has_name_of_a_section(folder) || (is_for_task(folder) && std::ranges::any_of(folder.children, is_one));
    }

    // Loose files of several people go by the people's names, and not by the task's or the folder's.
    bool is_named_as_one_work(const Found& folder) const {
        std::size_t for_task = 0;
        std::size_t other_programs = 0;
        for (const Found* file : files_under(folder)) {
            if (file->kind != Found::Kind::source) continue;
            const Path place = file->path.lexically_relative(folder.path).parent_path();
            const bool is_near = place.empty() || is_for_task({.name = place.begin()->string()});
            if (is_near && (is_for_task(*file) || lower_stem(*file) == lower_case(folder.name))) {
                ++for_task;
            } else if (file->outline.has_main && !has_name_of_a_side_job(*file, folder)) {
                ++other_programs;
            }
        }
        return for_task > 0 && other_programs <= 1;
    }

    void set_aside_in(Found& folder, const Found* project_main) {
        SourcesOfFolder sources;
        gather_sources(folder, sources);
        if (folder.holder == Holder::several) {
            std::erase_if(
                sources, [&](auto* file) { return !file->path.lexically_relative(folder.path).parent_path().empty(); });
        }
        const auto is_side_job = [&](const Found* file) { return has_name_of_a_side_job(*file, folder); };
        const auto yields = [](const Found* file) { return gives_way(file->outline.language); };
        // Beside nothing but generate.py, sol.hs is the program.
        const Found* leader = project_main;
        if (leader == nullptr &&
            std::ranges::all_of(sources, [&](auto* file) { return yields(file) || is_side_job(file); })) {
            const auto whole =
                std::ranges::find_if(sources, [&](auto* file) { return file->outline.has_main && !is_side_job(file); });
            if (whole != sources.end()) leader = *whole;
        }
        if (leader != nullptr) {
            for (Found* file : sources) {
                if (file->outline.language == leader->outline.language) continue;
                if (folder.holder != Holder::one_student && file->path.parent_path() != leader->path.parent_path())
                    continue;
                const bool is_tool =
                    is_side_job(file) &&
                    (!file->outline.has_main || (folder.holder == Holder::one_student && is_for_task(*leader)));
                if (project_main != nullptr || is_tool) set_aside(*file, *leader);
            }
            return;
        }
        SourcesOfFolder yielding;
        SourcesOfFolder first;
        for (Found* file : sources) (yields(file) ? yielding : first).push_back(file);
        if (first.empty()) return;
        std::set<Path> places;
        std::set<Path> stems;
        for (const Found* file : first) {
            places.insert(file->path.parent_path());
            stems.insert(Path(file->path).replace_extension());
        }
        // If the task is "graph", every program may have such a name.
        const bool names_tell = !std::ranges::all_of(first, is_side_job);
        const auto is_main = [](const Found* file) { return lower_stem(*file) == "main"; };
        const auto is_whole_main = [&](const Found* file) { return is_main(file) && file->outline.has_main; };
        if (std::ranges::any_of(yielding, is_whole_main) && std::ranges::none_of(first, is_main)) return;

        const auto goes = [&](const Found* file) {
            const bool is_tool = names_tell && is_side_job(file);
            const bool is_beside = places.contains(file->path.parent_path());
            const bool is_namesake = stems.contains(Path(file->path).replace_extension());
            if (folder.holder == Holder::several)
                return (is_tool && !file->outline.has_main) || (is_namesake && is_inert(file->outline));
            if (is_namesake || (is_tool && (is_beside || !file->outline.has_main))) return true;
            if (folder.holder == Holder::one_student) return is_beside || !file->outline.has_main;
            return is_beside && is_inert(file->outline);
        };
        std::set<std::string> needed;
        for (const Found* file : yielding) {
            if (!goes(file)) needed.insert(file->outline.mentions.begin(), file->outline.mentions.end());
        }
        for (Found* file : yielding) {
            if (goes(file) && !needed.contains(name_in_imports(file->outline))) set_aside(*file, *first.front());
        }
    }

    // It is data from now on.
    void set_aside(Found& file, const Found& program) {
        const std::string reason = "it lies beside a program in " + program.outline.language->title;
        doubts.push_back(fmt::format("{} is not graded, as {}; if it is a program too, name it on the command line",
                                     file.shown, reason));
        file.set_aside(Found::Kind::other, reason);
        file.outline = {};
    }

    std::string problem_;
    Path package_;
};

}  // namespace

bool has_name_of_a_side_job(const Found& file, const Found& folder) {
    static const std::regex word(
        "(^|[^a-z])(plot|graph|chart|fig|figure|analysis|analy[sz]e|stat|report|gen|generate|generator|brute|naive|"
        "stress|check|checker|bench|benchmark|tool|doc|scratch)s?($|[^a-z])");
    return std::regex_search(lower_case(file.path.lexically_relative(folder.path).replace_extension().string()), word);
}

Words set_aside_side_files(Found& operands, const std::string& problem, const Path& package) {
    SideFileFinder finder(problem, package);
    for (Found& operand : operands.children) finder.search(operand, operands.holder, true, true);
    return std::move(finder.doubts);
}

}  // namespace gavel
