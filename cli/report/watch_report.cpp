#include "cli/report/watch_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/report/evidence_text.h"
#include "cli/report/json_forms.h"
#include "cli/report/reports.h"
#include "cli/report/stress_report.h"

namespace gavel::cli {
namespace {

std::string finding_reminder(bool is_finding) {
    return is_finding ? format_head("saved", "a stress test found it; delete its files if the input is not allowed", 1)
                      : "";
}

std::string passed_tests(const WatchReport& report, const SubmissionResult& result) {
    const std::vector<Test>& tests = report.solution.problem->tests;
    const auto samples = static_cast<std::size_t>(std::ranges::count_if(tests, &Test::sample));
    Words kinds;
    if (samples > 0) kinds.push_back(plural(samples, "sample"));
    if (tests.size() > samples) kinds.push_back(plural(tests.size() - samples, "saved finding"));
    return fmt::format("{}  passed {}, in at most {} and {}\n", styled(Verdict::AC), join(kinds, " and "),
                       format_duration(result.most_cpu()), format_size(result.most_memory()));
}

// "3 passed, 1 not run; WA on 4, TLE on 6"
std::string other_tests(const BatchResult& batch, const SubmissionResult& result, const TestRecord& shown) {
    Words counts;
    if (result.count(Verdict::AC) > 0) counts.push_back(format_count(result.count(Verdict::AC)) + " passed");
    for (const TestRecord& test : result.tests) {
        if (test.verdict == Verdict::AC || &test == &shown) continue;
        counts.push_back(fmt::format("{} on {}", to_string(test.verdict), batch.test_of(test).name));
    }
    const std::size_t left = batch.problem->tests.size() - result.tests.size();
    if (left > 0) counts.push_back(format_count(left) + " not run");
    return format_head("others", join(counts, ", "), 1);
}

std::string graded_tests(const WatchReport& report, const BatchResult& batch) {
    const SubmissionResult& result = batch.submissions.front();
    const Verdict verdict = result.outcome.verdict;
    if (verdict == Verdict::AC) return passed_tests(report, result);
    const TestRecord* const failure = result.first_failure();
    if (failure == nullptr) {
        return format_verdict_line(verdict) + format_head("why", result.outcome.message, 10) +
               format_head("compiler", batch.compile_log(result), 30);
    }
    const Test& test = batch.test_of(*failure);
    std::string text = format_verdict_line(failure->verdict, test.name) + format_explanation(result.explanation);
    for (const std::string& hint : result.hints) text += format_head("hint", hint, 1);
    return text + format_evidence(batch.details(*failure)) + finding_reminder(!test.sample) +
           other_tests(batch, result, *failure);
}

Json unanswered_json(const UnansweredRun& run) {
    Json shown = failure_json(run.tried.result, run.tried.test, run.tried.output);
    shown.update({{"name", run.name}, {"stderr", run.errors}, {"explanation", explanation_json(run.explanation)}});
    if (run.tried.result.verdict == Verdict::AC) shown["verdict"] = nullptr;
    return shown;
}

}  // namespace

std::string format_watch_tests(const WatchReport& report) {
    if (!report.solution.problem) return styled(printable_line(report.solution.path), Style::bold) + '\n';
    std::string text = format_solution_heading(report.solution);
    if (report.solution.compile_error) return text + format_compile_error(*report.solution.compile_error);
    if (report.graded) text += graded_tests(report, *report.graded);
    std::size_t survived = 0;
    for (const UnansweredRun& run : report.unanswered) {
        const TestResult& result = run.tried.result;
        if (result.verdict == Verdict::AC) {
            survived += run.is_finding ? 1 : 0;
            continue;
        }
        text += format_verdict_line(result.verdict, run.name) + format_explanation(run.explanation) +
                format_evidence(result) + finding_reminder(run.is_finding);
    }
    if (survived > 0)
        text += fmt::format("No crash or broken limit on {} with no answer.\n", plural(survived, "saved finding"));
    if (!report.graded && report.unanswered.empty() && !report.error) {
        text += "It builds, and has no samples yet. Paste one, or save 1.in and 1.ans.\n";
    }
    return text;
}

std::string format_watch_outputs(const WatchReport& report) {
    std::string text;
    for (const UnansweredRun& run : report.unanswered) {
        const TestResult& result = run.tried.result;
        if (run.is_finding || result.verdict != Verdict::AC) continue;
        const std::string output = format_head_of_whole("output", run.tried.output, 20);
        text += fmt::format("{} has no answer, and ran in {} and {}\n", styled(printable_line(run.name), Style::bold),
                            format_duration(result.cpu), format_size(result.memory)) +
                format_head_of_whole("input", run.tried.test.input, 5) +
                (output.empty() ? format_head("output", "(nothing)", 1) : output) +
                format_tail("stderr", run.errors, 10);
    }
    return text;
}

std::string format_watch_ending(const WatchReport& report) {
    std::string text = report.stress ? format_stress_outcome(*report.stress) : "";
    if (report.error)
        text += fmt::format("{} {}\n", styled("Error:", Style::bad),
                            replace_all(printable(trim(*report.error)), "\t", "    "));
    return text;
}

Json watch_report_to_json(const WatchReport& report, std::uint64_t run) {
    const std::optional<Verdict> verdict = report.verdict();
    const char* const result = !verdict                 ? "incomplete"
                               : verdict == Verdict::AC ? "passed"
                               : verdict == Verdict::JE ? "error"
                                                        : "failed";
    Json unanswered = Json::array();
    for (const UnansweredRun& each : report.unanswered) unanswered.push_back(unanswered_json(each));
    return {{"schema", 1},
            {"run", run},
            {"result", result},
            {"verdict", verdict == Verdict::JE ? Json() : or_null(verdict)},
            {"error", or_null(report.error)},
            {"path", report.solution.path},
            {"problem", report.solution.problem ? Json(report.solution.problem->name) : Json()},
            {"isolation", or_null(report.solution.isolation)},
            {"compile_log", or_null(report.solution.compile_error)},
            {"grade", report.graded ? batch_to_json(*report.graded) : Json()},
            {"unanswered", unanswered},
            {"stress", report.stress ? stress_report_to_json(*report.stress) : Json()}};
}

}  // namespace gavel::cli
