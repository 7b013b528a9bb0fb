#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <utility>

#include "checker/problem/plain.h"
#include "checker/problem/verdict_folders.h"
#include "checker/submissions/projects.h"
#include "checker/submissions/steps.h"

namespace gavel {
namespace {

struct Place {
    bool top = false;    // an operand, or a folder that only wraps one, as in a zip of a folder
    bool whole = false;  // and all of the class is in it
    const Found* student = nullptr;
};

bool has_owner_within(const Found& found) {
    return found.owner || std::ranges::any_of(found.children, has_owner_within);
}

bool is_folder_or_archive(const Found& found) {
    return found.is_folder() || found.is_archive;
}

// Such a file lies in a class's folder as notes, marks or a test, more often than as somebody's work.
bool is_teachers_file(const Found& file) {
    const std::string extension = lower_case(file.path.extension().string());
    if (extension.empty() || extension == ".txt") {
        static const std::regex notes(
            "(^|[^a-z])(read_?me|note|mark|grade|score|roster|student|rubric|instruction|statement|task|problem|todo|"
            "comment|feedback|result|log|data|test|sample|requirement|licen[cs]e|makefile|gemfile|rakefile|cmakelist)s?"
            "($|[^a-z])");
        return is_named_like_a_test(file.name) || std::regex_search(lower_case(file.name), notes);
    }
    const auto extensions = split(".md .csv .tsv .xlsx .html .json .xml .yaml .ini .db .log .in .ans .out", ' ');
    return file.kind == Found::Kind::header || std::ranges::count(extensions, extension) > 0;
}

// The sources that nothing ties to the program: no file uses them, and they are not named for it or as a helper.
std::vector<const Found*> strays_among(const std::vector<const Found*>& sources, const Found& main,
                                       const std::vector<const SourceOutline*>& outlines) {
    static const std::regex helper(R"((util|helper|lib|common|func|function|type|extra|__init__)s?(\.d)?)");
    std::vector<const Found*> strays;
    for (const Found* source : sources) {
        const std::string stem = source->path.stem();
        if (source == &main || stem.starts_with(main.path.stem().string() + '_')) continue;
        if (!std::regex_match(lower_case(stem), helper) && !is_used_by_another(source->outline, outlines))
            strays.push_back(source);
    }
    return strays;
}

class Chooser {
public:
    explicit Chooser(Path package) : package_(std::move(package)) {}

    void choose(const Found& found, Place place) {
        if (found.owner && place.student == nullptr) place = {.student = &found};
        if (found.kind == Found::Kind::source || found.kind == Found::Kind::executable || is_example_folder(found)) {
            add(found, nullptr, place);
        } else if (found.children.empty()) {
            choice.leftovers.push_back({&found, place.student});
        } else if (!choose_one_program(found, place)) {
            const bool wraps = place.top && found.only_wraps();
            choose_each(found, place, {wraps, wraps && place.whole, place.student});
        }
    }

    void choose_each(const Found& folder, const Place& place, const Place& below) {
        std::vector<Share> shares;
        for (const Found& child : folder.children) {
            const std::size_t programs = choice.programs.size();
            const std::size_t leftovers = choice.leftovers.size();
            choose(child, below);
            shares.push_back({&child, choice.programs.size() - programs, leftovers, choice.leftovers.size()});
            if (shares.back().programs == 1 && !below.whole) give(shares.back(), choice.programs.back().student);
        }
        const bool is_noted = note_parted_scripts(folder);
        if (place.student != nullptr) return;
        find_absent_students(shares, place.whole);
        if (!is_noted && !place.top && !folder.shown.empty()) note_parted_programs(folder);
    }

    Choice choice;

private:
    // What one child of a folder gave.
    struct Share {
        const Found* child = nullptr;
        std::size_t programs = 0;
        std::size_t first_leftover = 0;
        std::size_t end_leftover = 0;
    };

    void add(const Found& found, const Found* main, const Place& place) {
        choice.programs.push_back({&found, main, place.student != nullptr ? place.student : &found});
    }

    void give(const Share& share, const Found* student) {
        if (has_owner_within(*share.child)) return;
        for (std::size_t at = share.first_leftover; at < share.end_leftover; ++at) {
            if (choice.leftovers[at].student == nullptr) choice.leftovers[at].student = student;
        }
    }

    // What holds no program is a student too, if it lies among students and has their shape.
    void find_absent_students(const std::vector<Share>& shares, bool whole) {
        std::size_t folders = 0;
        std::size_t files = 0;
        std::set<Path> stems;
        for (const Share& share : shares) {
            if (share.programs == 0 || has_owner_within(*share.child) || is_verdict_folder(share.child->name)) continue;
            if (share.programs > 1 && share.child->only_wraps()) continue;
            if (share.child->name == "src") return;  // this is one project, and no class
            ++(is_folder_or_archive(*share.child) ? folders : files);
            stems.insert(Path(share.child->shown).replace_extension());
        }
        for (const Share& share : shares) {
            const Found& child = *share.child;
            if (share.programs > 0 || child.kind == Found::Kind::clutter || child.is_report) continue;
            if (is_verdict_folder(child.name) || stems.contains(Path(child.shown).replace_extension())) continue;
            const bool is_student = is_folder_or_archive(child) ? folders > 1 || (whole && folders + files > 0)
                                    : child.is_misnamed_source  ? whole && folders + files > 0
                                                                : whole && files > 0 && !is_teachers_file(child);
            if (is_student) give(share, &child);
        }
    }

    // The format says that it is one program, data files and all.
    bool is_example_folder(const Found& found) const {
        if (found.kind != Found::Kind::folder || found.children.empty() || package_.empty()) return false;
        std::error_code never_unpacked;
        return fs::canonical(found.path, never_unpacked).parent_path().parent_path() == package_ / "submissions";
    }

    bool choose_one_program(const Found& folder, const Place& place) {
        const Found* const project_main = is_verdict_folder(folder.name) ? nullptr : main_of_project(folder);
        const bool one_owner = project_main != nullptr || (!place.top && !is_verdict_folder(folder.name));
        const std::vector<const Found*> files = files_under(folder);
        std::vector<const SourceOutline*> outlines;
        std::vector<const Found*> sources;
        for (const Found* file : files) {
            if (has_owner_within(*file) || (file->is_folder() && file->holds_code())) return false;
            if (file->kind == Found::Kind::executable && !one_owner) return false;
            if (file->kind == Found::Kind::source) sources.push_back(file);
            if (file->is_source_or_header()) outlines.push_back(&file->outline);
        }
        // The program is the deepest folder that holds all of its code.
        const auto is_child = [&](const SourceOutline* code) {
            return code->file.parent_path() == (folder.path / "").parent_path();
        };
        const auto has_code_of = [&](const Found& child) {
            return std::ranges::all_of(outlines, [&](auto* code) { return is_inside(code->file, child.path); });
        };
        const bool is_one_file = sources.size() == 1 && std::ranges::all_of(outlines, is_child);
        if (is_one_file) {
            add(*sources.front(), nullptr, place);
        } else if (project_main != nullptr) {
            add(folder, project_main, place);
        } else {
            const std::optional<Path> main = main_of_one_program(outlines, one_owner);
            if (!main || std::ranges::any_of(folder.children, has_code_of)) return false;
            const Found& start = **std::ranges::find(sources, *main, &Found::path);
            if (one_owner && !may_join(strays_among(sources, start, outlines), start, folder.holder)) return false;
            add(folder, &start, place);
            note_doubtful_start(*choice.programs.back().main, sources);
        }
        // Beside the one program of a class, a file may be anybody's.
        const Found* const student = place.whole ? nullptr : choice.programs.back().student;
        for (const Found* file : files) {
            if (file->kind == Found::Kind::source || (file->kind == Found::Kind::header && !is_one_file)) continue;
            leave(*file, student);
        }
        return true;
    }

    // A classmate's broken program has no main either.
    bool may_join(const std::vector<const Found*>& strays, const Found& main, Holder holder) {
        if (strays.empty() || holder == Holder::one_student) return true;
        const auto is_attempt = [](const Found* file) {
            return file->outline.has_main || file->outline.tries_to_start;
        };
        if (holder == Holder::several || std::ranges::any_of(strays, is_attempt)) return false;
        choice.doubts.push_back(
            fmt::format("{} is taken for a part of {}, which does not name it; if it is another "
                        "student's, give it a folder of its own",
                        strays.front()->shown, main.name));
        return true;
    }

    void note_doubtful_start(const Found& start, const std::vector<const Found*>& sources) {
        const auto could_start = [&](const Found* other) {
            return other != &start && (imports(other->outline, start.outline) ||
                                       (other->outline.has_main && imports(start.outline, other->outline)));
        };
        const auto rival = std::ranges::find_if(sources, could_start);
        if (rival == sources.end() || start.path.stem() == "main") return;
        choice.doubts.push_back(
            fmt::format("the program is started at {}, but it could start at {}; if so, grade that file alone",
                        start.shown, (*rival)->name));
    }

    void leave(const Found& found, const Found* student) {
        if (found.children.empty()) choice.leftovers.push_back({&found, student});
        for (const Found& child : found.children) leave(child, student);
    }

    // Joining them would let a student reach a classmate's work, so the user must decide.
    bool note_parted_scripts(const Found& folder) {
        std::map<std::string, const Found*> by_name;
        for (const Found& child : folder.children) {
            if (child.kind == Found::Kind::source) by_name.emplace(child.path.stem(), &child);
        }
        for (const Found& script : folder.children) {
            for (const std::string& name : script.outline.mentions) {
                const auto module = by_name.find(name);
                if (module == by_name.end() || !imports(script.outline, module->second->outline)) continue;
                choice.doubts.push_back(fmt::format(
                    "{0} imports {1}, but the folder seems to hold several programs, so each file is graded "
                    "alone; if they belong together, name only {0}, or give them a folder of their own",
                    script.shown, module->second->name));
                return true;
            }
        }
        return false;
    }

    void note_parted_programs(const Found& folder) {
        const auto sources = std::ranges::count(folder.children, Found::Kind::source, &Found::kind);
        if (sources < 2 || is_verdict_folder(folder.name) || std::exchange(has_noted_parted_programs_, true)) return;
        choice.doubts.push_back(
            fmt::format("{} holds {} programs, which may be different people's, so each counts as a student; if "
                        "each folder of the class is one student's, add --students '^([^/]+)/'",
                        folder.shown, sources));
    }

    Path package_;
    bool has_noted_parted_programs_ = false;
};

}  // namespace

Choice choose_programs(const Found& operands, const Path& package) {
    Chooser chooser(package);
    chooser.choose_each(operands, {.top = true, .whole = true}, {.top = true, .whole = operands.children.size() == 1});
    return std::move(chooser.choice);
}

std::size_t count_programs_in(const Found& found, bool one_owner) {
    Chooser chooser({});
    Found operands{.holder = one_owner ? Holder::one_student : Holder::unknown, .children = {found}};
    set_aside_tool_files(operands);
    set_aside_side_files(operands, "", {});
    chooser.choose(operands.children.front(), {.top = !one_owner});
    return chooser.choice.programs.size();
}

std::vector<const Found*> files_under(const Found& folder) {
    std::vector<const Found*> files;
    for (const Found& child : folder.children) {
        const bool is_part = !child.children.empty() && !child.is_archive && !child.owner;
        std::ranges::copy(is_part ? files_under(child) : std::vector{&child}, std::back_inserter(files));
    }
    return files;
}

}  // namespace gavel
