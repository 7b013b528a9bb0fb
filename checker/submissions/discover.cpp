#include "checker/submissions/discover.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "checker/submissions/steps.h"
#include "checker/support/encoding.h"
#include "checker/support/error.h"

namespace gavel {
namespace {

using FoundFiles = std::vector<const Found*>;

// Turns the programs that were chosen into sources that can be read.
class SubmissionMaker {
public:
    SubmissionMaker(const Found& operands, const Source& model, Discovery& discovery)
        : model_(model), discovery_(discovery) {
        index_headers(operands);
    }

    Submission make(const ChosenProgram& program) {
        const Found& found = *program.found;
        Submission submission{.path = found.kind == Found::Kind::uploads ? program.main->shown : found.shown,
                              .source = model_};
        Source& source = submission.source;
        source.path = found.path;
        const FoundFiles files = found.is_folder() ? files_under(found) : with_headers(found);
        for (const Found* file : files) {
            if (program.main != nullptr && !file->is_source_or_header()) continue;
            submission.files.push_back(file->shown);
            used_.insert(file);
        }
        if (!found.is_folder()) submission.start = found.shown;
        if (program.main != nullptr) {
            submission.start = program.main->shown;
            const Language& language = *program.main->outline.language;
            if (source.language.empty()) source.language = language.name;
            if (!language.jvm) source.entry = program.main->path.lexically_relative(found.path);
        }
        const bool is_example = found.is_folder() && program.main == nullptr;
        if (!is_example && std::ranges::any_of(files, is_out_of_place)) {
            const Path copy = copy_files(files, found.is_folder() ? found.path : found.path.parent_path());
            source.path = found.is_folder() ? copy : copy / found.path.filename();
        }
        // The teacher may have put a header beside the uploads, for all to include.
        for (const Found* file : files) {
            if (!file->is_source_or_header() || file->path == file->origin) continue;
            const Path beside = fs::absolute(file->origin).parent_path();
            if (std::ranges::count(source.header_folders, beside) == 0) source.header_folders.push_back(beside);
            for (const std::string& name : file->outline.includes) {
                if (const Found* const header = header_at(beside / name)) used_.insert(header);
            }
        }
        return submission;
    }

    bool is_included(const Found& file) const { return file.kind == Found::Kind::header && used_.contains(&file); }

private:
    static bool is_plain_file(const Found& file) { return file.is_code() || file.kind == Found::Kind::other; }

    // It has another name on the disk, or it must not be read with the program, as a venv must not.
    static bool is_out_of_place(const Found* file) {
        return is_plain_file(*file) ? file->path != file->origin : !file->name.starts_with('.');
    }

    void index_headers(const Found& found) {
        if (found.kind == Found::Kind::header) headers_.emplace(fs::absolute(found.path).lexically_normal(), &found);
        for (const Found& child : found.children) index_headers(child);
    }

    const Found* header_at(const Path& path) const {
        const auto header = headers_.find(fs::absolute(path).lexically_normal());
        return header != headers_.end() ? header->second : nullptr;
    }

    FoundFiles with_headers(const Found& source) const {
        const Path folder = fs::absolute(source.path).lexically_normal().parent_path();
        FoundFiles files{&source};
        for (std::size_t next = 0; next < files.size(); ++next) {
            for (const std::string& name : files[next]->outline.includes) {
                const Found* header = header_at(files[next]->path.parent_path() / name);
                if (header == nullptr) header = header_at(folder / name);
                if (header == nullptr || !is_inside(fs::absolute(header->path).lexically_normal(), folder)) continue;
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

    const Source& model_;
    Discovery& discovery_;
    std::map<Path, const Found*> headers_;
    std::set<const Found*> used_;
    unsigned copies_ = 0;
};

[[noreturn]] void fail_for_lack_of_programs(const Words& operands, const std::vector<Leftover>& leftovers) {
    std::string message = "found no submission in " + join(operands, ", ");
    for (std::size_t at = 0; at < std::min<std::size_t>(leftovers.size(), 5); ++at) {
        message += fmt::format("\n  {}: {}", leftovers[at].found->shown, leftovers[at].found->reason);
    }
    throw InputError(message);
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

using StudentNames = std::map<const Found*, std::string>;

StudentNames names_of_students(const Choice& choice) {
    FoundFiles students;
    StudentNames names;
    const auto note = [&](const Found* student) {
        if (student != nullptr && names.emplace(student, "").second) students.push_back(student);
    };
    for (const ChosenProgram& program : choice.programs) note(program.student);
    for (const Leftover& leftover : choice.leftovers) note(leftover.student);
    const Words words = name_students(students);
    for (std::size_t at = 0; at < students.size(); ++at) names[students[at]] = words[at];
    return names;
}

// Whose each file and folder is, by its canonical path.
using Belongings = std::map<Path, std::string>;

Path real_origin(const Found& found) {
    std::error_code error;
    return fs::canonical(found.origin, error);
}

void add_belongings(Belongings& belongings, const Found& found, const std::string& student) {
    if (found.kind != Found::Kind::uploads) belongings.emplace(real_origin(found), student);
    for (const Found& child : found.children) add_belongings(belongings, child, student);
}

// In a class, each program is told which files are other students'.
void keep_apart(std::vector<Submission>& submissions, const Choice& choice, const StudentNames& names) {
    if (names.size() == 1 && !names.begin()->first->owner) return;
    const auto belongings = std::make_shared<Belongings>();
    for (const ChosenProgram& program : choice.programs) {
        add_belongings(*belongings, *program.student, names.at(program.student));
    }
    // A nameless folder that holds no program may be the teacher's headers.
    for (const auto& [file, student] : choice.leftovers) {
        if (student != nullptr && (student->owner || belongings->contains(real_origin(*student)))) {
            add_belongings(*belongings, *file, names.at(student));
        }
    }
    for (Submission& submission : submissions) {
        submission.source.is_classmates = [belongings, own = submission.student](Path path) {
            while (path.has_relative_path() && !belongings->contains(path)) path = path.parent_path();
            return path.has_relative_path() && belongings->at(path) != own;
        };
    }
}

std::string describe_class(const Discovery& found, const StudentNames& names) {
    std::map<std::string, std::set<std::string>> by_naming;
    for (const auto& [student, name] : names) {
        const std::string naming = !student->owner                  ? "Named by files and folders"
                                   : student->owner->naming.empty() ? "Named by --students"
                                                                    : student->owner->naming + " download";
        by_naming[naming].insert(name);
    }
    if (names.size() == 1 && !names.begin()->first->owner) {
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
    set_aside_unit_tests(tree);
    Choice choice = choose_programs(tree, model.package);
    std::ranges::move(choice.doubts, std::back_inserter(found.doubts));
    drop_repeats(choice);
    if (choice.programs.empty()) fail_for_lack_of_programs(operands, choice.leftovers);

    const StudentNames names = names_of_students(choice);
    SubmissionMaker maker(tree, model, found);
    std::set<std::string> counted;
    for (const ChosenProgram& program : choice.programs) {
        found.submissions.push_back(maker.make(program));
        counted.insert(found.submissions.back().student = names.at(program.student));
    }
    for (const Leftover& leftover : choice.leftovers) {
        const std::string student = leftover.student != nullptr ? names.at(leftover.student) : "";
        if (!student.empty() && counted.insert(student).second) found.absent_students.push_back(student);
        if (maker.is_included(*leftover.found)) continue;
        found.skipped.push_back({leftover.found->shown, leftover.found->reason, student});
    }
    keep_apart(found.submissions, choice, names);
    found.understood_as = describe_class(found, names);
    return found;
}

}  // namespace gavel
