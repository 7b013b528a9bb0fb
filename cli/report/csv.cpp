#include <fmt/core.h>

#include <algorithm>

#include "cli/report/class_list.h"
#include "cli/report/reports.h"
#include "cli/report/wording.h"

namespace gavel::cli {
namespace {

constexpr std::size_t most_test_columns = 900;  // some spreadsheets stop at 1,024 columns

// As a number, a student's id would lose its leading zeros, or all past the fifteenth digit.
bool would_lose_digits(std::string_view text) {
    const bool is_number = text.find_first_not_of("0123456789") == std::string_view::npos;
    return is_number && text.size() > (text.starts_with('0') ? 1U : 15U);
}

// A spreadsheet reads formulas and numbers even in quoted cells; an apostrophe makes them text.
std::string text_cell(std::string_view raw) {
    const std::string text = printable_line(raw);
    const bool at_risk = trim(text).find_first_of("=+-@") == 0 || would_lose_digits(text);
    return fmt::format("\"{}{}\"", at_risk ? "'" : "", replace_all(text, "\"", "\"\""));
}

std::string points_cell(const std::optional<double>& points) {
    return points ? fmt::format("{:.10g}", *points) : "";
}

Words group_names(const BatchResult& batch) {
    Words names;
    for (const SubmissionResult& submission : batch.submissions) {
        if (submission.outcome.groups.size() <= names.size()) continue;
        names.clear();
        for (const GroupResult& group : submission.outcome.groups) names.push_back(group.name);
    }
    return names;
}

Words summary_cells(const BatchResult& batch, const SubmissionResult& submission) {
    const bool ran = !submission.tests.empty();
    return {text_cell(submission.student),
            text_cell(submission.path),
            text_cell(submission.language),
            std::string(to_string(submission.outcome.verdict)),
            std::to_string(submission.count(Verdict::AC)),
            std::to_string(batch.problem->tests.size()),
            points_cell(submission.outcome.score),
            points_cell(submission.outcome.max_score),
            ran ? fmt::format("{:.0f}", in_milliseconds(submission.most_cpu())) : "",
            ran ? std::to_string(submission.most_memory().kib()) : "",
            std::to_string(submission.stored()),
            text_cell(summarise(batch, submission)),
            text_cell(submission.explanation ? submission.explanation->sentence : "")};
}

// No verdict and no score: what nothing is worth is for the teacher to say.
Words absent_cells(const BatchResult& batch, const std::string& student) {
    const Absence absence = absence_of(student, batch.skipped);
    return {text_cell(student),
            text_cell(absence.path),
            "",
            "",
            "0",
            std::to_string(batch.problem->tests.size()),
            "",
            "",
            "",
            "",
            "0",
            text_cell(absence.message)};
}

}  // namespace

void write_csv_report(const BatchResult& batch, const Path& path) {
    const Words groups = group_names(batch);
    const std::vector<Test>& tests = batch.problem->tests;
    const std::size_t test_columns = tests.size() + groups.size() <= most_test_columns ? tests.size() : 0;
    Words titles{"student",   "path",   "language",   "verdict", "passed",  "tests",      "score",
                 "max_score", "cpu_ms", "memory_kib", "stored",  "message", "explanation"};
    for (const std::string& group : groups) titles.push_back(text_cell("group " + group));
    for (std::size_t test = 0; test < test_columns; ++test) titles.push_back(text_cell("test " + tests[test].name));
    titles.insert(titles.end(), {"isolation", "luck"});

    AtomicFile file(path);
    file.write("\xEF\xBB\xBF" + join(titles, ",") + "\r\n");  // without the mark, Excel does not read it as UTF-8
    for (const SubmissionResult& submission : batch.submissions) {
        Words cells = summary_cells(batch, submission);
        for (const std::string& name : groups) {
            const auto group = std::ranges::find(submission.outcome.groups, name, &GroupResult::name);
            cells.push_back(group != submission.outcome.groups.end() ? points_cell(group->score) : "");
        }
        const std::size_t first_test = cells.size();
        cells.resize(first_test + test_columns);
        for (const TestRecord& record : submission.tests) {
            if (test_columns > 0) cells[first_test + record.test] = to_string(record.verdict);
        }
        cells.emplace_back(to_string(submission.isolation.value_or(batch.isolation)));
        cells.push_back(text_cell(submission.luck.value_or("")));
        file.write(join(cells, ",") + "\r\n");
    }
    for (const std::string& student : batch.absent_students) {
        Words cells = absent_cells(batch, student);
        cells.resize(titles.size());
        file.write(join(cells, ",") + "\r\n");
    }
    file.commit();
}

}  // namespace gavel::cli
