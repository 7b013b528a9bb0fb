#include "cli/report/class_list.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace gavel::cli {

void print_class_list(const Discovery& found) {
    if (!found.understood_as.empty()) print(found.understood_as + "\n\n");
    std::vector<Words> rows{{styled("student", Style::dim), styled("program", Style::dim)}};
    for (const Submission& submission : found.submissions) {
        const auto shown = [&](const std::string& file) {
            const bool is_start = file == submission.start && submission.files.size() > 1;
            return printable_line(file) + (is_start ? " (starts here)" : "");
        };
        rows.push_back({printable_line(submission.student), shown(submission.path)});
        for (const std::string& file : submission.files) {
            if (file != submission.path) rows.push_back({"", "  " + shown(file)});
        }
    }
    for (const std::string& student : found.absent_students) {
        rows.push_back({printable_line(student), styled("nothing to grade", Style::caution)});
    }
    print(format_table(rows, "ll", "  "));
    if (!found.skipped.empty()) print(fmt::format("\nSkipped {}:\n", plural(found.skipped.size(), "file")));
    for (const Skipped& file : found.skipped) {
        print(fmt::format("  {}: {}\n", printable_line(file.path), printable_line(file.reason)));
    }
}

void print_class_list_json(const Discovery& found) {
    Json submissions = Json::array();
    for (const Submission& each : found.submissions) {
        submissions.push_back({{"path", each.path}, {"student", each.student}, {"files", each.files}});
        if (!each.start.empty()) submissions.back()["start"] = each.start;
    }
    print_json({{"schema", 1},
                {"understood_as", found.understood_as},
                {"absent_students", found.absent_students},
                {"skipped", skipped_json(found.skipped)},
                {"submissions", submissions}});
}

Json skipped_json(const std::vector<Skipped>& skipped) {
    Json files = Json::array();
    for (const Skipped& file : skipped) {
        files.push_back({{"path", file.path}, {"reason", file.reason}});
        if (!file.student.empty()) files.back()["student"] = file.student;
    }
    return files;
}

Absence absence_of(const std::string& student, const std::vector<Skipped>& skipped) {
    constexpr std::size_t most_named = 3;
    Absence absence;
    Words reasons;
    std::size_t files = 0;
    for (const Skipped& file : skipped) {
        if (file.student != student || ++files > most_named) continue;
        if (files == 1) absence.path = file.path;
        reasons.push_back(Path(file.path).filename().string() + ": " + file.reason);
    }
    if (files > most_named) reasons.push_back("and " + plural(files - most_named, "more file"));
    absence.message = "nothing to grade: " + join(reasons, "; ");
    return absence;
}

}  // namespace gavel::cli
