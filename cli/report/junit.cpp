#include <fmt/core.h>

#include "cli/report/class_list.h"
#include "cli/report/markup.h"
#include "cli/report/reports.h"
#include "cli/report/wording.h"

namespace gavel::cli {
namespace {

struct CaseCounts {
    std::size_t tests = 0;
    std::size_t failures = 0;
    std::size_t errors = 0;
    Duration time{};

    void add(Verdict verdict, Duration cpu) {
        ++tests;
        errors += verdict == Verdict::JE ? 1 : 0;
        failures += verdict != Verdict::JE && verdict != Verdict::AC ? 1 : 0;
        time += cpu;
    }

    void add(const SubmissionResult& submission);

    std::string attributes() const {
        return fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", tests, failures, errors,
                           in_seconds(time));
    }
};

// A verdict that no test has, such as CE, needs a case of its own, or CI would see a pass.
bool needs_own_case(const SubmissionResult& submission) {
    return submission.outcome.verdict != Verdict::AC && submission.count(submission.outcome.verdict) == 0;
}

void CaseCounts::add(const SubmissionResult& submission) {
    for (const TestRecord& record : submission.tests) add(record.verdict, record.cpu);
    if (needs_own_case(submission)) add(submission.outcome.verdict, {});
}

std::string test_case(const SubmissionResult& submission, std::string_view name, const TestResult& result,
                      std::string_view details) {
    const std::string start =
        fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", escape_markup_line(submission.path),
                    escape_markup_line(name), in_seconds(result.cpu));
    if (result.verdict == Verdict::AC) return start + "/>\n";
    const std::string_view message = trim(result.message).empty() ? in_words(result.verdict) : trim(result.message);
    return fmt::format("{0}>\n      <{1} type=\"{2}\" message=\"{3}\">{4}</{1}>\n    </testcase>\n", start,
                       result.verdict == Verdict::JE ? "error" : "failure", to_string(result.verdict),
                       escape_markup_line(message), escape_markup(details));
}

std::string evidence_as_text(const Evidence& evidence, bool in_full) {
    const auto section = [](std::string_view title, std::string_view text) {
        return text.empty() ? "" : fmt::format("{}:\n{}{}", title, text, text.ends_with('\n') ? "" : "\n");
    };
    std::string arguments = section("arguments", format_arguments(evidence));
    if (!in_full) return arguments;
    return arguments + section("input", with_ellipses(evidence.input)) +
           section("expected", with_ellipses(evidence.expected)) +
           section("received", with_ellipses(evidence.received)) + section("transcript", evidence.transcript) +
           section("stderr", evidence.errors);
}

void write_suite(AtomicFile& file, const BatchResult& batch, const SubmissionResult& submission) {
    constexpr std::size_t failures_in_full = 5;  // CI services refuse large reports
    CaseCounts counts;
    counts.add(submission);
    file.write(fmt::format("  <testsuite name=\"{}\" {}>\n    <properties>\n", escape_markup_line(submission.path),
                           counts.attributes()));
    const auto property = [&](std::string_view name, std::string_view value) {
        if (value.empty()) return;
        file.write(fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", name, escape_markup_line(value)));
    };
    property("student", submission.student);
    property("verdict", to_string(submission.outcome.verdict));
    property("passed", fmt::format("{}/{}", submission.count(Verdict::AC), batch.problem->tests.size()));
    property("score", format_score(submission.outcome.score, submission.outcome.max_score));
    property("stored", std::to_string(submission.stored()));
    property("explanation", submission.explanation ? submission.explanation->sentence : "");
    property("isolation", to_string(submission.isolation.value_or(batch.isolation)));
    property("luck", submission.luck.value_or(""));
    file.write("    </properties>\n");

    if (needs_own_case(submission)) {
        const TestResult whole{.verdict = submission.outcome.verdict, .message = summarise(batch, submission)};
        const std::string_view name = whole.verdict == Verdict::CE ? "compile" : "submission";
        file.write(test_case(submission, name, whole, batch.compile_log(submission)));
    }
    std::size_t failures = 0;
    for (const TestRecord& record : submission.tests) {
        const TestResult result = batch.details(record);
        file.write(
            test_case(submission, batch.test_of(record).name, result,
                      result.evidence ? evidence_as_text(*result.evidence, ++failures <= failures_in_full) : ""));
    }
    file.write("  </testsuite>\n");
}

std::string absent_suite(const BatchResult& batch, const std::string& student) {
    const Absence absence = absence_of(student, batch.skipped);
    return fmt::format(R"(  <testsuite name="{0}" {1} skipped="1">
    <properties>
      <property name="student" value="{2}"/>
    </properties>
    <testcase classname="{0}" name="submission" time="0.000">
      <skipped message="{3}"/>
    </testcase>
  </testsuite>
)",
                       escape_markup_line(absence.path), CaseCounts{.tests = 1}.attributes(),
                       escape_markup_line(student), escape_markup_line(absence.message));
}

}  // namespace

void write_junit_report(const BatchResult& batch, const Path& path) {
    CaseCounts counts{.tests = batch.absent_students.size()};
    for (const SubmissionResult& submission : batch.submissions) counts.add(submission);
    AtomicFile file(path);
    file.write(fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\" {}>\n",
                           escape_markup_line(batch.problem->name), counts.attributes()));
    for (const SubmissionResult& submission : batch.submissions) write_suite(file, batch, submission);
    for (const std::string& student : batch.absent_students) file.write(absent_suite(batch, student));
    file.write("</testsuites>\n");
    file.commit();
}

}  // namespace gavel::cli
