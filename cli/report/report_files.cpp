#include "cli/report/report_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "checker/problem/archive.h"
#include "cli/console.h"
#include "cli/report/reports.h"

namespace gavel::cli {
namespace {

struct ReportKind {
    const char* flag;
    std::string_view value;
    const char* help;
    void (*write)(const BatchResult&, const Path&);
};

constexpr std::array<ReportKind, 4> report_kinds{
    {{"csv", "FILE", "write a row for each submission, for a spreadsheet", write_csv_report},
     {"junit", "FILE", "write JUnit XML, for CI", write_junit_report},
     {"html", "FILE", "write one page with every result and its evidence", write_html_report},
     {"feedback", "DIR", "write a page for each student, with no secret test in it", write_feedback_pages}}};

// `grade P --csv *.cpp` takes the first source for the report's name.
bool holds_input(const Path& file, const Problem& problem, const Languages& languages) {
    const auto is_it = [&](const std::string& other) {
        std::error_code missing;
        return fs::equivalent(file, other, missing);
    };
    const std::string extension = lower_case(file.extension().string());
    return languages.of_file(file) != nullptr || languages.is_header(file) || is_executable_file(file) ||
           has_archive_extension(file) || extension == ".yaml" || file.filename() == "problem.xml" ||
           std::ranges::any_of(problem.tests,
                               [&](const Test& test) { return is_it(test.input) || is_it(test.answer); });
}

}  // namespace

void check_report_file(const Path& file, const Problem& problem, const Languages& languages) {
    const fs::file_status status = fs::status(file);
    if (fs::is_regular_file(status) && holds_input(file, problem, languages)) {
        throw InputError(file.string() + " is a program or a part of a problem, and a report will not replace it");
    }
    if (fs::is_other(status)) return;  // opening a pipe twice would end it
    make_folder(file.parent_path());
    const AtomicFile trial(file);
}

Flags report_file_flags() {
    Flags flags;
    for (const ReportKind& kind : report_kinds) flags.push_back({kind.flag, std::string(kind.value), kind.help});
    return flags;
}

bool wants_report_files(const Arguments& arguments) {
    return std::ranges::any_of(report_kinds, [&](const ReportKind& kind) { return arguments.has(kind.flag); });
}

void check_report_files(const Arguments& arguments, const Problem& problem, const Languages& languages) {
    std::set<Path> taken;
    for (const ReportKind& kind : report_kinds) {
        const auto path = arguments.text(kind.flag);
        if (!path) continue;
        in_context(fmt::format("--{}", kind.flag), [&] {
            const bool is_new = taken.insert(fs::absolute(*path).lexically_normal()).second;
            if (!is_new && !fs::is_other(*path)) throw InputError(*path + " is already the name of another report");
            check_report_file(kind.value == "DIR" ? Path(*path) / ".trial" : Path(*path), problem, languages);
        });
    }
}

void write_report_files(const Arguments& arguments, const BatchResult& batch) {
    for (const ReportKind& kind : report_kinds) {
        if (const auto path = arguments.text(kind.flag)) {
            kind.write(batch, *path);
            note("Wrote " + *path);
        }
    }
}

}  // namespace gavel::cli
