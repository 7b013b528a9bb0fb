#include <nlohmann/json.hpp>

#include "cli/report/strength_report.h"

namespace gavel::cli {
namespace {

Json null_if_empty(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json counts_json(const SuspectCounts& counts) {
    return {{"tried", counts.tried},         {"caught", counts.caught},       {"gaps", counts.gaps},
            {"undecided", counts.undecided}, {"not_built", counts.not_built}, {"stopped", counts.stopped},
            {"untried", counts.untried}};
}

Json with_failure(Json object, const CaseResult& failure, const Path& saved) {
    constexpr Bytes longest_quoted = mebibytes(1);
    object.update({{"verdict", to_string(failure.result.verdict)},
                   {"message", failure.result.message},
                   {"input", failure.test.input.head(longest_quoted)},
                   {"expected", failure.test.answer.head(longest_quoted)},
                   {"output", failure.output.head(longest_quoted)},
                   {"truncated", std::max({failure.test.input.size(), failure.test.answer.size(),
                                           failure.output.size()}) > longest_quoted},
                   {"saved", null_if_empty(saved)}});
    return object;
}

Json gaps_json(const std::vector<Gap>& gaps) {
    Json list = Json::array();
    for (const Gap& gap : gaps) {
        list.push_back(with_failure({{"program", gap.program},
                                     {"line", gap.mutation ? Json(gap.mutation->line) : Json()},
                                     {"change", gap.mutation ? Json(gap.mutation->change) : Json()},
                                     {"before", gap.mutation ? Json(gap.mutation->before) : Json()},
                                     {"after", gap.mutation ? Json(gap.mutation->after) : Json()}},
                                    gap.failure, gap.saved));
        list.back()["added"] = null_if_empty(gap.added);
    }
    return list;
}

std::string_view strength_outcome(const StrengthReport& report) {
    if (report.fault) return "error";
    if (report.has_failed()) return "failed";
    return report.is_complete() ? "passed" : "incomplete";
}

}  // namespace

Json strength_to_json(const StrengthReport& report) {
    Json disagreements = Json::array();
    for (const Disagreement& each : report.disagreements)
        disagreements.push_back(with_failure({{"program", each.program}}, each.failure, each.saved));
    Json bounds = Json::array();
    for (const BoundReport& bound : report.bounds) {
        bounds.push_back({{"name", bound.name},
                          {"group", null_if_empty(bound.group)},
                          {"side", bound.is_upper ? "upper" : "lower"},
                          {"value", null_if_empty(bound.value)},
                          {"reached", bound.reached},
                          {"added", null_if_empty(bound.added)}});
    }
    Json added = Json::array();
    for (const AddedTest& test : report.added)
        added.push_back({{"path", test.input.native()}, {"reason", test.reason}});
    return {{"schema", 1},
            {"result", strength_outcome(report)},
            {"problem", report.problem->name},
            {"isolation", report.isolation ? Json(to_string(*report.isolation)) : Json()},
            {"disagreements", disagreements},
            {"mutants", counts_json(report.mutants)},
            {"submissions", counts_json(report.submissions)},
            {"undecided_submissions", report.undecided_submissions},
            {"gaps", gaps_json(report.gaps)},
            {"guesses", gaps_json(report.guesses)},
            {"bounds", bounds},
            {"added", added},
            {"not_added", null_if_empty(report.not_added)},
            {"unchecked", report.unchecked},
            {"spare_tests", report.spare_tests},
            {"cases", report.cases},
            {"seed", report.seed},
            {"no_inputs", null_if_empty(report.no_inputs)},
            {"elapsed_ms", in_milliseconds(report.elapsed)},
            {"error", report.fault ? Json(*report.fault) : Json()}};
}

}  // namespace gavel::cli
