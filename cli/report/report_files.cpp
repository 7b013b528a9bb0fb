#include "cli/report/report_files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <set>

#include "checker/problem/archive.h"
#include "checker/support/hash.h"
#include "cli/console.h"
#include "cli/report/feedback.h"
#include "cli/report/gradescope.h"
#include "cli/report/late_students.h"
#include "cli/report/reports.h"
#include "cli/report/wording.h"

namespace gavel::cli {
namespace {

// What a report keeps of the students of earlier runs.
enum class Earlier { nothing, marks, evidence };

struct ReportKind {
    const char* flag;
    const char* help;
    void (*write)(const BatchResult&, const Path&);  // null for the folder of pages
    Earlier keeps = Earlier::nothing;
};

constexpr std::array<ReportKind, 5> report_kinds{
    {{"csv", "write a row for each submission, for a spreadsheet", write_csv_report, Earlier::marks},
     {"junit", "write JUnit XML, for CI", write_junit_report},
     {"html", "write one page with every result and its evidence", write_html_report, Earlier::evidence},
     {"gradescope", "write Gradescope's results.json for one student, with secret tests hidden",
      write_gradescope_report},
     {"feedback", "write a page for each student, with no secret test in it", nullptr}}};

// `grade P --csv *.cpp` takes the first source for the report's name.
bool holds_input(const Path& file, const Problem& problem, const Languages& languages) {
    const auto is_it = [&](const std::string& other) {
        std::error_code missing;
        return fs::equivalent(file, other, missing);
    };
    return languages.of_file(file) != nullptr || languages.is_header(file) || is_executable_file(file) ||
           has_archive_extension(file) || lower_case(file.extension().string()) == ".yaml" ||
           is_inside(real_path(file), problem.root) ||
           is_inside(real_path(fs::absolute(file).parent_path()), problem.root) ||
           std::ranges::any_of(problem.secrets, is_it) || std::ranges::any_of(problem.tests, [&](const Test& test) {
               return is_it(test.input) || is_it(test.answer);
           });
}

std::string report_subject(const Arguments& arguments, std::string_view kind) {
    return fingerprint_in(
        Hasher().add(kind).add(real_path(arguments.operands.front()).native()).add(arguments.all("tests")).hex());
}

OutputRecord record_of(const BatchResult& batch, const std::string& subject) {
    OutputRecord record{.subject = subject, .students = batch.absent_students};
    for (const SubmissionResult& each : batch.submissions) record.students.push_back(each.student);
    for (const auto& each : work_by_student(batch)) record.identities.insert(identity_of(each.second));
    return record;
}

}  // namespace

Path real_path(const Path& path) {
    return fs::weakly_canonical(fs::absolute(path));
}

void check_can_write(const Path& file) {
    if (fs::is_directory(file)) {
        errno = EISDIR;
    } else if (::access(real_path(file).parent_path().c_str(), W_OK | X_OK) == 0) {
        return;
    }
    throw InputError(with_errno(file.string() + ": cannot write"));
}

void check_report_file(const Path& file, const Problem& problem, const Languages& languages) {
    if (fs::is_other(file)) return;  // opening a pipe twice would end it
    const Path real = real_path(file);
    const bool was_a_report = read_output_manifest(real.parent_path()).contains(real.filename());
    if (!was_a_report && fs::is_regular_file(file) && holds_input(file, problem, languages)) {
        throw InputError(file.string() + " is a program or a part of the problem, and a report will not replace it");
    }
    make_folder(file.parent_path());
    check_can_write(file);
}

Flags report_file_flags() {
    Flags flags;
    for (const ReportKind& kind : report_kinds) {
        flags.push_back({kind.flag, kind.write != nullptr ? "FILE" : "DIR", kind.help});
    }
    return flags;
}

bool wants_report_files(const Arguments& arguments) {
    return std::ranges::any_of(report_kinds, [&](const ReportKind& kind) { return arguments.has(kind.flag); });
}

void check_report_files(const Arguments& arguments, const Problem& problem, const Languages& languages) {
    std::set<Path> taken;
    for (const ReportKind& kind : report_kinds) {
        const auto path = arguments.text(kind.flag);
        if (!path || (kind.write != nullptr && fs::is_other(*path))) continue;
        in_context(fmt::format("--{}", kind.flag), [&] {
            if (!taken.insert(real_path(*path)).second) {
                throw InputError(*path + " is already the name of another report");
            }
            check_report_file(kind.write != nullptr ? Path(*path) : Path(*path) / ".trial", problem, languages);
        });
    }
}

std::vector<Path> with_kept_copies(const Path& report) {
    std::vector<Path> files{report};
    std::error_code absent;
    for (const Path& file : fs::directory_iterator(fs::absolute(report).parent_path(), absent)) {
        const std::string name = file.filename();
        if (name.starts_with(report.stem().string() + ".kept") && file.extension() == report.extension()) {
            files.push_back(file);
        }
    }
    return files;
}

void write_report_files(const Arguments& arguments, const BatchResult& batch, const std::vector<ReadyFile>& others) {
    std::vector<std::pair<ReportKind, Path>> reports;
    std::set<Path> folders;
    for (const ReportKind& kind : report_kinds) {
        const auto path = arguments.text(kind.flag);
        if (path && kind.write != nullptr && fs::is_other(*path)) {
            kind.write(batch, *path);
        } else if (path) {
            const Path real = real_path(kind.write != nullptr ? Path(*path) : Path(*path) / "page");
            reports.emplace_back(kind, real);
            folders.insert(real.parent_path());
        }
    }

    for (const ReadyFile& file : others) folders.insert(file.path.parent_path());
    OutputChange change(folders);
    for (const ReadyFile& file : others) {
        const auto write_draft = [&](const Path& draft) { write_file(draft, file.bytes); };
        change.stage(file.path, write_draft, file.rule);
    }
    Words other_pages;
    const bool keeps_best = arguments.text("attempt") == "best";
    for (const auto& report : reports) {
        const ReportKind& kind = report.first;
        const std::string subject = report_subject(arguments, kind.flag);
        if (kind.write == nullptr) {
            other_pages = stage_feedback_pages(change, report.second.parent_path(), batch, subject, keeps_best);
        } else {
            const BatchResult whole =
                kind.keeps == Earlier::nothing
                    ? batch
                    : join_earlier_students(change, report.second, batch, kind.keeps == Earlier::evidence, keeps_best);
            change.write(report.second, record_of(whole, subject),
                         [&](const Path& draft) { kind.write(whole, draft); });
        }
    }
    change.commit();
    for (const ReportKind& kind : report_kinds) {
        if (const auto path = arguments.text(kind.flag)) note("Wrote " + *path);
    }
    if (other_pages.empty()) return;
    note(fmt::format("{} also holds {} that this run did not write: {}", *arguments.text("feedback"),
                     plural(other_pages.size(), "page"), list_some(other_pages, 100)));
}

void write_named_file(const Arguments& arguments, const Path& path, const FileChange::Writer& writer) {
    if (fs::is_other(path)) return writer(path);
    const Path file = real_path(path);
    make_folder(file.parent_path());
    OutputChange change({file.parent_path()});
    change.write(file, {.subject = report_subject(arguments, "alone")}, writer);
    change.commit();
}

void write_report_file(const Arguments& arguments, std::string_view flag, const FileChange::Writer& writer) {
    const auto path = arguments.text(flag);
    if (!path) return;
    write_named_file(arguments, *path, writer);
    note("Wrote " + *path);
}

}  // namespace gavel::cli
