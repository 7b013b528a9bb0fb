#include "checker/submissions/discover.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "checker/language/adding.h"
#include "checker/language/named_files.h"
#include "checker/submissions/steps.h"
#include "checker/support/blob.h"
#include "checker/support/encoding.h"
#include "checker/support/error.h"

namespace gavel {
namespace {

using FoundFiles = std::vector<const Found*>;

using StudentNames = std::map<const Found*, StudentName>;

StudentNames names_of_students(const Choice& choice, const Found& operands, const Source& model) {
    FoundFiles students;
    StudentNames names;
    const auto note = [&](const Found* student) {
        if (student != nullptr && names.try_emplace(student).second) students.push_back(student);
    };
    for (const ChosenProgram& program : choice.programs) note(program.student);
    for (const Leftover& leftover : choice.leftovers) note(leftover.student);
    const std::vector<StudentName> given = name_students(
        students.size() == 1 ? FoundFiles{&namesake_of_lone(*students.front(), operands, model.problem_root.filename())}
                             : students);
    for (std::size_t at = 0; at < students.size(); ++at) names[students[at]] = given[at];
    return names;
}

bool is_class(const StudentNames& names) {
    return names.size() != 1 || names.begin()->first->owner;
}

Path real_origin(const Found& found) {
    std::error_code error;
    return fs::canonical(found.origin, error);
}

// Also "link/", as a shell completes a link to a folder.
Path bare_origin(const Found& found) {
    return (fs::absolute(found.origin) / "").parent_path();
}

bool is_followed_link(const Found& found) {
    std::error_code error;
    return found.kind != Found::Kind::unusable && found.kind != Found::Kind::clutter && !found.origin.empty() &&
           fs::is_symlink(bare_origin(found), error);
}

bool is_a_test(const Path& real, const Source& model) {
    return model.tests && std::ranges::any_of(*model.tests, [&](const std::string& test) {
               std::error_code error;
               return fs::equivalent(real, test, error);
           });
}

// Whose each file and folder is. A link makes nothing its owner's.
class Belongings {
public:
    Belongings(const Choice& choice, const StudentNames& names) {
        for (const ChosenProgram& program : choice.programs) {
            const std::string& student = names.at(program.student).name;
            add(*program.student, student);
            if (program.student->outline.has_main && !is_followed_link(*program.student)) {
                stems_.emplace(real_origin(*program.student).replace_extension(), student);
            }
        }
        // A nameless folder that holds no program may be the teacher's headers.
        for (const auto& [file, student] : choice.leftovers) {
            if (student == nullptr) continue;
            const bool has_program = owners_.contains(real_origin(*student)) || links_.contains(student);
            if (student->owner || has_program) add(*file, names.at(student).name);
        }
    }

    // Of a canonical path; empty if it is nobody's. Beside ann.c, ann.h and ann_util.h are Ann's.
    std::string owner_of(const Path& file) const {
        for (Path path = file; path.has_relative_path(); path = path.parent_path()) {
            if (owners_.contains(path)) return owners_.at(path);
        }
        for (std::string stem = file.stem();; stem.resize(stem.find_last_of("_-. "))) {
            if (stems_.contains(file.parent_path() / stem)) return stems_.at(file.parent_path() / stem);
            if (stem.find_last_of("_-. ") == std::string::npos) return "";
        }
    }

    // Of a canonical path.
    bool holds_classmate_of(const Path& folder, const std::string& student) const {
        for (auto at = owners_.lower_bound(folder); at != owners_.end() && is_inside(at->first, folder); ++at) {
            if (at->second != student) return true;
        }
        return false;
    }

    // The students' links, and whose each is.
    const std::map<const Found*, std::string>& links() const { return links_; }

    // Once only the links that may be followed are left.
    void add_targets() {
        for (const auto& [link, student] : links_) {
            if (link->kind != Found::Kind::header) owners_.emplace(real_origin(*link), student);
        }
    }

private:
    void add(const Found& found, const std::string& student) {
        std::error_code error;
        if (is_followed_link(found)) links_.emplace(&found, student);
        if (fs::is_symlink(found.origin, error) || links_.contains(&found)) return;
        if (found.kind != Found::Kind::uploads) owners_.emplace(real_origin(found), student);
        for (const Found& child : found.children) add(child, student);
    }

    std::map<Path, std::string> owners_;
    std::map<Path, std::string> stems_;
    std::map<const Found*, std::string> links_;
};

// Sets aside the links that would give a student what is not theirs.
struct LinkCheck {
    const Belongings& belongings;
    const Source& model;
    const Languages& languages;

    std::string_view objection_to(const Found& link, bool is_operand) const {
        const Path target = real_origin(link);
        const Path place = fs::canonical(bare_origin(link).parent_path());
        const auto is_in_problem = [&](const Path& path) {
            return !model.problem_root.empty() && is_inside(path, model.problem_root);
        };
        if ((is_in_problem(target) && !is_in_problem(place)) || is_a_test(target, model))
            return "a link into the problem";
        // A package's examples may share files.
        if (!model.package.empty() && is_inside(place, model.package / "submissions")) return "";
        const auto student = belongings.links().find(&link);
        if (student == belongings.links().end()) return "";
        const std::string owner = belongings.owner_of(target);
        if (!owner.empty()) return owner == student->second ? "" : "a link to a classmate's file";
        const bool is_code =
            languages.of_file(target) != nullptr || languages.is_header(target) || is_executable_file(target);
        return is_operand || is_code ? "" : "a link to a file that is not the student's";
    }

    // Returns whether it found any. An operand that is named alone is the user's own choice.
    bool set_aside_in(Found& folder, bool has_operands) const {
        bool has_found = false;
        for (Found& child : folder.children) {
            const bool is_checked = is_followed_link(child) && (!has_operands || folder.children.size() > 1);
            const std::string_view objection = is_checked ? objection_to(child, has_operands) : "";
            if (!objection.empty()) child.set_aside(Found::Kind::unusable, objection);
            has_found = set_aside_in(child, false) || !objection.empty() || has_found;
        }
        return has_found;
    }
};

// Of a Submission or a Skipped.
void note_student(auto& work, const Found& student, const StudentNames& names) {
    work.student = names.at(&student).name;
    work.identity = names.at(&student).identity;
    work.handed_in = student.handed_in;
    if (!student.owner) return;
    work.id = student.owner->number;
    work.late = student.owner->late;
}

// Turns the programs that were chosen into sources that can be read.
class SubmissionMaker {
public:
    SubmissionMaker(const Found& operands, const Choice& choice, const StudentNames& names, const Source& model,
                    Discovery& discovery)
        : choice_(choice),
          names_(names),
          model_(model),
          discovery_(discovery),
          belongings_(std::make_shared<Belongings>(choice, names)) {
        belongings_->add_targets();
        index_headers(operands);
    }

    Submission make(const ChosenProgram& program) {
        const Found& found = *program.found;
        Submission submission{.path = found.kind == Found::Kind::uploads ? program.main->shown : found.shown,
                              .source = model_};
        Source& source = submission.source;
        source.path = found.path;
        note_student(submission, *program.student, names_);
        if (is_class(names_)) {
            source.is_classmates = [belongings = belongings_, own = submission.student](const Path& path) {
                const std::string owner = belongings->owner_of(path);
                return !owner.empty() && owner != own;
            };
        }
        if (lies_among_classmates(found, submission.student)) {
            source.is_own = [belongings = belongings_, own = submission.student](const Path& path) {
                return belongings->owner_of(path) == own;
            };
        }
        FoundFiles files = found.is_folder() ? files_under(found) : with_headers(found, source);
        const FoundFiles data = data_files(program, files);
        // A file with data is built as a folder.
        const bool is_gathered = !found.is_folder() && !data.empty();
        const Found* const main = is_gathered ? &found : program.main;
        if (is_gathered) files.insert(files.end(), data.begin(), data.end());
        for (const Found* file : files) {
            if (main != nullptr && !file->is_source_or_header() && std::ranges::count(data, file) == 0) continue;
            submission.files.push_back(file->shown);
            submission.handed_in = std::max(submission.handed_in, file->handed_in);
            used_.insert(file);
        }
        if (!found.is_folder()) submission.start = found.shown;
        const Path home = found.is_folder() ? found.path : found.path.parent_path();
        if (main != nullptr) {
            submission.start = main->shown;
            const Language& language = *main->outline.language;
            if (source.language.empty()) source.language = language.name;
            if (!language.jvm) source.entry = main->path.lexically_relative(home);
        }
        const bool is_example = found.is_folder() && program.main == nullptr;
        Path place = home;
        if (is_gathered || (!is_example && std::ranges::any_of(files, is_out_of_place))) {
            place = copy_files(files, home);
            source.is_own = nullptr;  // only the student's files were copied
            source.path = main != nullptr ? place : place / found.path.filename();
        }
        for (const Found* file : files) {
            if (file != &found && !file->is_source_or_header()) continue;
            const Path name = fs::absolute(file->path).lexically_proximate(fs::absolute(home / "."));
            submission.own_code.push_back(place / name);
        }
        note_loose_headers(files, source);
        return submission;
    }

    bool is_included(const Found& file) const { return used_.contains(&file); }

private:
    static bool is_plain_file(const Found& file) { return file.is_code() || file.kind == Found::Kind::other; }

    // It has another name on the disk, or it must not be read with the program, as a venv must not.
    static bool is_out_of_place(const Found* file) {
        return is_plain_file(*file) ? file->path != file->origin : !file->name.starts_with('.');
    }

    // A problem's own examples may share headers.
    bool lies_among_classmates(const Found& found, const std::string& student) const {
        if (found.is_folder() || found.path != found.origin || !is_class(names_)) return false;
        const Path folder = fs::canonical(fs::absolute(found.origin).parent_path());
        const bool is_example = !model_.package.empty() && is_inside(folder, model_.package / "submissions");
        return !is_example && belongings_->holds_classmate_of(folder, student);
    }

    // Anybody may have handed in a header that lies among the students' files.
    void note_loose_headers(const FoundFiles& files, const Source& source) {
        for (const Found* file : files) {
            if (has_noted_loose_header_ || !file->is_source_or_header()) continue;
            if (!source.is_own && file->path == file->origin) continue;
            for (const std::string& name : file->outline.includes) {
                const Found* const header = header_at(file->origin.parent_path() / name);
                if (header == nullptr || !belongings_->owner_of(real_origin(*header)).empty()) continue;
                if (std::exchange(has_noted_loose_header_, true)) return;
                discovery_.doubts.push_back(
                    fmt::format("{} is named for no student, so no program gets it from there; if it is yours, put it "
                                "in a folder of its own and add --compile-flags -IFOLDER",
                                header->shown));
            }
        }
    }

    void index_headers(const Found& found) {
        if (found.kind == Found::Kind::header) headers_.emplace(fs::absolute(found.path).lexically_normal(), &found);
        for (const Found& child : found.children) index_headers(child);
    }

    const Found* header_at(const Path& path) const {
        const auto header = headers_.find(fs::absolute(path).lexically_normal());
        return header != headers_.end() ? header->second : nullptr;
    }

    // The student's own files that the code may open, from its folder and below, as far as a program may hold them.
    FoundFiles data_files(const ChosenProgram& program, const FoundFiles& files) const {
        const Found& found = *program.found;
        if (found.kind != Found::Kind::source && program.main == nullptr) return {};
        const Path home = found.is_folder() ? found.path : found.path.parent_path();
        const bool is_alone = !is_class(names_) && choice_.programs.size() == 1;
        FoundFiles data;
        for (const auto& [file, student] : choice_.leftovers) {
            if (student != program.student && !(is_alone && student == nullptr)) continue;
            if (file->kind == Found::Kind::other && !file->is_report && is_inside(file->path, home))
                data.push_back(file);
        }
        if (data.empty()) return {};
        std::string code;
        for (const Found* file : files) {
            if (file->is_source_or_header()) code += Blob::open(file->origin).head(mebibytes(1));
        }
        std::uint64_t size = code.size();
        std::size_t count = files.size();
        FoundFiles given;
        for (const Found* file : data) {
            // The build reads it, to learn whether the program has implicit usings.
            const bool is_project = file->path.extension() == ".csproj" && found.path.extension() == ".cs";
            if ((!is_project && !may_open(code, file->path)) || is_a_test(file->origin, model_)) continue;
            const std::uint64_t with_it = size + fs::file_size(file->origin);
            if (with_it > most_source_bytes.count || ++count > most_source_files) continue;
            size = with_it;
            given.push_back(file);
        }
        return given;
    }

    FoundFiles with_headers(const Found& source, const Source& settings) const {
        const Path folder = fs::absolute(source.path).lexically_normal().parent_path();
        FoundFiles files{&source};
        for (std::size_t next = 0; next < files.size(); ++next) {
            for (const std::string& name : files[next]->outline.includes) {
                const Found* header = header_at(files[next]->path.parent_path() / name);
                if (header == nullptr) header = header_at(folder / name);
                if (header == nullptr || !is_inside(fs::absolute(header->path).lexically_normal(), folder)) continue;
                if (settings.is_classmates && settings.is_classmates(real_origin(*header))) continue;
                if (settings.is_own && !settings.is_own(real_origin(*header))) continue;
                if (std::ranges::count(files, header) == 0) files.push_back(header);
            }
        }
        return files;
    }

    Path copy_files(const FoundFiles& files, const Path& folder) {
        Path copy = scratch_path(discovery_, fmt::format("program-{}", ++copies_));
        for (const Found* file : files) {
            std::error_code error;
            if (!is_plain_file(*file)) continue;
            if (!file->is_code() && fs::file_size(file->origin, error) > most_source_bytes.count) continue;
            const Path to = copy / file->path.lexically_relative(folder);
            make_folder(to.parent_path());
            fs::copy_file(file->origin, to, error);
            if (error) throw JudgeError(fmt::format("cannot copy {}: {}", file->shown, error.message()));
        }
        return copy;
    }

    const Choice& choice_;
    const StudentNames& names_;
    const Source& model_;
    Discovery& discovery_;
    std::shared_ptr<Belongings> belongings_;
    std::map<Path, const Found*> headers_;
    std::set<const Found*> used_;
    unsigned copies_ = 0;
    bool has_noted_loose_header_ = false;
};

[[noreturn]] void fail_for_lack_of_programs(const Words& operands, const std::vector<Leftover>& leftovers) {
    std::string message = "found no submission in " + join(operands, ", ");
    for (std::size_t at = 0; at < std::min<std::size_t>(leftovers.size(), 5); ++at) {
        message += fmt::format("\n  {}: {}", leftovers[at].found->shown, leftovers[at].found->reason);
    }
    if (contains(message, "no language has the extension"))
        message += "\nIf it is a program, " + how_to_add_a_language();
    throw NothingHandedIn(message);
}

// One operand may lie inside another.
void drop_repeats(Choice& choice) {
    std::set<Path> seen;
    const auto is_repeat = [&](const auto& each) {
        return !seen.insert((fs::absolute(each.found->shown) / "").lexically_normal()).second;
    };
    std::erase_if(choice.programs, is_repeat);
    seen.clear();
    std::erase_if(choice.leftovers, [&](const Leftover& leftover) {
        return leftover.found->kind != Found::Kind::unusable && is_repeat(leftover);
    });
}

std::string describe_class(const Discovery& found, const StudentNames& names) {
    std::map<std::string, std::set<std::string>> by_naming;
    for (const auto& [student, name] : names) {
        const std::string naming = !student->owner                  ? "Named by files and folders"
                                   : student->owner->naming.empty() ? "Named by --students"
                                                                    : student->owner->naming + " download";
        by_naming[naming].insert(name.name);
    }
    if (!is_class(names)) {
        const std::size_t files = found.submissions.front().files.size();
        const bool is_folder = names.begin()->first->is_folder();
        return is_folder && files > 1 ? "One student, with one program of " + plural(files, "file") : "";
    }
    Words parts;
    std::size_t present = 0;
    for (const auto& [naming, students] : by_naming) {
        parts.push_back(naming + ", " + plural(students.size(), "student"));
        if (parts.size() > 1 && naming.starts_with("Named")) parts.back()[0] = 'n';
        present += students.size();
    }
    const std::size_t absent = found.absent_students.size();
    if (found.submissions.size() + absent != present) parts.push_back(plural(found.submissions.size(), "program"));
    if (absent > 0) parts.push_back(format_count(absent) + " with nothing to grade");
    return join(parts, "; ");
}

}  // namespace

Discovery find_submissions(const Words& operands, const Source& model, const Languages& languages,
                           const DiscoveryOptions& options) {
    in_context("--names-encoding", [&] { check_encoding(options.names_encoding); });
    Discovery found;
    Found tree = walk_operands(operands, operands.size() == 1 || !model.language.empty(), languages, options, found);
    std::ranges::move(assign_owners(tree, options.students), std::back_inserter(found.doubts));
    set_aside_tool_files(tree);
    set_aside_unit_tests(tree);
    std::ranges::move(set_aside_side_files(tree, model.problem_root.filename(), model.package),
                      std::back_inserter(found.doubts));
    Choice choice;
    StudentNames names;
    do {
        choice = choose_programs(tree, model.package);
        drop_repeats(choice);
        names = names_of_students(choice, tree, model);
    } while (LinkCheck{Belongings(choice, names), model, languages}.set_aside_in(tree, true));
    std::ranges::move(choice.doubts, std::back_inserter(found.doubts));
    if (choice.programs.empty()) fail_for_lack_of_programs(operands, choice.leftovers);

    SubmissionMaker maker(tree, choice, names, model, found);
    std::set<std::string> counted;
    for (const ChosenProgram& program : choice.programs) {
        found.submissions.push_back(maker.make(program));
        counted.insert(found.submissions.back().student);
    }
    for (const Leftover& leftover : choice.leftovers) {
        Skipped file{.path = leftover.found->shown, .reason = leftover.found->reason};
        if (leftover.student != nullptr) note_student(file, *leftover.student, names);
        if (!file.student.empty() && counted.insert(file.student).second) found.absent_students.push_back(file.student);
        if (!maker.is_included(*leftover.found)) found.skipped.push_back(std::move(file));
    }
    found.understood_as = describe_class(found, names);
    return found;
}

}  // namespace gavel
