#include <nlohmann/json.hpp>

#include "cli/report/reports.h"
#include "cli/report/stress_report.h"

namespace gavel::cli {
namespace {

constexpr Bytes longest_quoted_file = mebibytes(1);

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json stress_case_json(const CaseResult& tried_case, const CaseNotes& notes) {
    const Bytes largest =
        std::max({tried_case.test.input.size(), tried_case.test.answer.size(), tried_case.output.size()});
    return {{"verdict", to_string(tried_case.result.verdict)},
            {"input", tried_case.test.input.head(longest_quoted_file)},
            {"expected", tried_case.test.answer.head(longest_quoted_file)},
            {"answered", tried_case.test.answered},
            {"truncated", largest > longest_quoted_file},
            {"seed", notes.seed},
            {"origin", notes.origin},
            {"cpu_ms", in_milliseconds(tried_case.result.cpu)},
            {"memory_kib", tried_case.result.memory.kib()},
            {"saved", text_or_null(notes.saved.input)},
            {"added", text_or_null(notes.added)},
            {"replay", text_or_null(notes.saved.replay)}};
}

Json stress_failure_json(const StressReport& report) {
    if (report.compile_error) {
        return {{"verdict", "CE"},      {"input", ""},         {"expected", ""},   {"output", ""},
                {"original_input", ""}, {"seed", report.seed}, {"saved", nullptr}, {"message", *report.compile_error},
                {"flaky", false},       {"guess", false}};
    }
    if (!report.result.finding) return nullptr;
    const Finding& finding = *report.result.finding;
    const CaseResult& smallest = finding.shrunk.smallest;
    Json failure = stress_case_json(smallest, report.notes);
    failure["output"] = smallest.output.head(longest_quoted_file);
    failure["message"] = smallest.result.message;
    failure["stderr"] = smallest.result.evidence ? smallest.result.evidence->errors : "";
    failure["flaky"] = finding.flaky;
    failure["guess"] = report.inferred && report.inferred->is_guess;
    failure["original_input"] = finding.original.test.input.head(longest_quoted_file);
    if (finding.original.test.input.size() > longest_quoted_file) failure["truncated"] = true;
    failure["original_saved"] = text_or_null(report.notes.saved.original);
    failure["shrink_tries"] = finding.shrunk.tries;
    failure["worker"] = text_or_null(report.result.tally.failure_worker);
    failure["solution"] = report.notes.solution;
    failure["explanation"] = explanation_json(report.explanation);
    return failure;
}

std::string_view stress_outcome(const StressReport& report) {
    if (stress_exit_status(report) == Exit::judge_fault) return "error";
    if (report.result.finding || report.compile_error) return "failed";
    return report.result.interrupted ? "incomplete" : "passed";
}

}  // namespace

Json stress_report_to_json(const StressReport& report) {
    const StressResult& result = report.result;
    const std::string_view outcome = stress_outcome(report);
    Json classes = Json::array();
    for (const ClassTally& each : result.tally.classes) {
        classes.push_back({{"name", each.name}, {"tried", each.tried}, {"failed", each.failed}});
    }
    Json unchecked = Json::array();
    for (const auto& [reason, cases] : result.tally.checked.unanswered)
        unchecked.push_back({{"cases", cases}, {"reason", reason}});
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
            {"error", result.fault ? Json(*result.fault) : Json()},
            {"problem", text_or_null(report.problem->name)},
            {"path", report.solution},
            {"language", text_or_null(report.language)},
            {"isolation", text_or_null(report.isolation)},
            {"sanitized", report.problem->rules.sanitize},
            {"workers", result.tally.workers},
            {"seed", report.seed},
            {"time_limit_ms", in_milliseconds(report.limits.cpu)},
            {"time_scaled", report.problem->time_limit_scaled},
            {"memory_limit_kib", report.limits.memory.kib()},
            {"cpu_ms", in_milliseconds(result.tally.most_cpu)},
            {"memory_kib", result.tally.most_memory.kib()},
            {"elapsed_ms", in_milliseconds(result.elapsed)},
            {"failures", result.tally.failures()},
            {"resumed", result.resumed},
            {"exhausted", result.exhausted},
            {"out_of_time", result.out_of_time},
            {"checked", result.tally.answered()},
            {"unchecked", unchecked},
            {"largest_checked", text_or_null(report.largest_checked)},
            {"unreached_bounds", report.unreached_bounds ? Json(*report.unreached_bounds) : Json()},
            {"draft", report.inferred ? text_or_null(report.inferred->draft) : Json()},
            {"guess", report.inferred && report.inferred->is_guess},
            {"classes", classes},
            {"worst", worst}};
}

}  // namespace gavel::cli
