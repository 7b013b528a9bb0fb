#include "cli/report/growth_report.h"
#include "cli/report/json_forms.h"
#include "cli/report/stress_report.h"

namespace gavel::cli {
namespace {

Json stress_case_json(const CaseResult& tried, const CaseNotes& notes) {
    Json shown = failure_json(tried.result, tried.test, tried.output);
    shown.update({{"answered", tried.test.answered},
                  {"seed", notes.seed},
                  {"origin", notes.origin},
                  {"saved", or_null(notes.saved.input.string())},
                  {"added", or_null(notes.added.string())},
                  {"replay", or_null(notes.saved.replay)}});
    return shown;
}

Json stress_failure_json(const StressReport& report) {
    const CaseResult unbuilt{.result = {.verdict = Verdict::CE, .message = report.solution.compile_error.value_or("")}};
    const Finding finding = report.result.finding.value_or(Finding{unbuilt, {unbuilt}});
    const Blob& original = finding.original.test.input;
    Json failure = stress_case_json(finding.shrunk.smallest, report.notes);
    Json assumptions = Json::array();
    for (const Assumed& each : report.notes.assumed)
        assumptions.push_back({{"needs", each.needs}, {"seen", each.seen}});
    failure.update({{"flaky", finding.flaky},
                    {"assumptions", assumptions},
                    {"guess", report.inferred && report.inferred->is_guess},
                    {"original_input", original.head(mebibytes(1))},
                    {"original_saved", or_null(report.notes.saved.original.string())},
                    {"shrink_tries", finding.shrunk.tries},
                    {"worker", or_null(report.result.tally.failure_worker)},
                    {"solution", report.notes.solution},
                    {"explanation", explanation_json(report.explanation)}});
    if (original.size() > mebibytes(1)) failure["truncated"] = true;
    return failure;
}

std::string_view stress_outcome(const StressReport& report) {
    if (stress_exit_status(report) == Exit::judge_fault) return "error";
    if (report.result.finding || report.solution.compile_error) return "failed";
    return report.result.interrupted ? "incomplete" : "passed";
}

}  // namespace

Json stress_report_to_json(const StressReport& report) {
    const StressResult& result = report.result;
    const std::string_view outcome = stress_outcome(report);
    Json classes = Json::array();
    for (const ClassTally& each : result.classes) {
        classes.push_back({{"name", each.name}, {"tried", each.tried}, {"failed", each.failed}});
    }
    Json unchecked = Json::array();
    for (const auto& [reason, cases] : result.tally.unanswered)
        unchecked.push_back({{"cases", cases}, {"reason", reason}});
    Json lines;
    if (result.guidance.unreached_lines && outcome == "passed") {
        lines = Json::array();
        for (const SourceLine& line : *result.guidance.unreached_lines)
            lines.push_back({{"line", line.number}, {"text", line.text}});
    }
    Json worst;
    if (result.worst && !result.fault) {
        worst = stress_case_json(*result.worst, report.notes);
        worst["measure"] = report.worst == Cost::time ? "time" : "memory";
        worst["share_of_limit"] = share_of_limit(report, *result.worst);
    }
    return {{"schema", 1},
            {"result", outcome},
            {"cases", result.tally.cases},
            {"failure", outcome == "failed" ? stress_failure_json(report) : Json()},
            {"error", or_null(result.fault)},
            {"problem", or_null(report.solution.problem->name)},
            {"path", report.solution.path},
            {"language", or_null(report.solution.source.language)},
            {"isolation", or_null(report.solution.isolation)},
            {"sanitized", report.solution.problem->rules.sanitize},
            {"workers", result.tally.workers},
            {"seed", report.seed},
            {"time_limit_ms", in_milliseconds(report.solution.limits().cpu)},
            {"time_scaled", report.solution.problem->time_limit_scaled},
            {"memory_limit_kib", report.solution.limits().memory.kib()},
            {"cpu_ms", in_milliseconds(result.tally.most_cpu)},
            {"memory_kib", result.tally.most_memory.kib()},
            {"elapsed_ms", in_milliseconds(result.elapsed)},
            {"failures", result.tally.failed.size()},
            {"resumed", result.resumed},
            {"exhausted", result.exhausted},
            {"out_of_time", result.out_of_time},
            {"checked", result.tally.answered()},
            {"checked_smaller", result.small_answers},
            {"unchecked", unchecked},
            {"largest_checked", or_null(report.largest_checked)},
            {"unreached_bounds", or_null(report.unreached_bounds)},
            {"unreached_lines", lines},
            {"traced", result.guidance.counted},
            {"varied", result.guidance.varied},
            {"rejected", report.rejections.rejected},
            {"draft", report.inferred ? or_null(report.inferred->draft) : Json()},
            {"guess", report.inferred && report.inferred->is_guess},
            {"classes", classes},
            {"worst", worst},
            {"patterns", result.patterns},
            {"growth", result.growth ? growth_to_json(*result.growth, result.by_pattern) : Json()}};
}

}  // namespace gavel::cli
