#include <nlohmann/json.hpp>

#include "cli/report/json_forms.h"
#include "cli/report/strength_report.h"

namespace gavel::cli {
namespace {

Json counts_json(const SuspectCounts& counts) {
    return {{"tried", counts.tried},         {"caught", counts.caught},       {"gaps", counts.gaps},
            {"undecided", counts.undecided}, {"not_built", counts.not_built}, {"stopped", counts.stopped},
            {"untried", counts.untried}};
}

Json findings_json(const std::vector<Counterexample>& findings) {
    Json list = Json::array();
    for (const auto& [program, failure, saved, mutation, fails_a_test, added, on_stored_test] : findings) {
        Json lines = Json::array();
        if (mutation) {
            for (const auto& [number, before, after] : mutation->lines)
                lines.push_back({{"line", number}, {"before", before}, {"after", after}});
        }
        list.push_back({{"program", program},
                        {"line", mutation ? Json(mutation->line()) : Json()},
                        {"change", mutation ? Json(mutation->change) : Json()},
                        {"before", mutation ? Json(mutation->lines.front().before) : Json()},
                        {"after", mutation ? Json(mutation->lines.front().after) : Json()},
                        {"changed_lines", lines},
                        {"saved", or_null(saved.native())},
                        {"added", or_null(added.native())}});
        list.back().update(failure_json(failure.result, failure.test, failure.output));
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
    Json bounds = Json::array();
    for (const BoundReport& bound : report.bounds) {
        bounds.push_back({{"name", bound.name},
                          {"group", or_null(bound.group)},
                          {"side", bound.is_upper ? "upper" : "lower"},
                          {"value", or_null(bound.value)},
                          {"reached", bound.reached},
                          {"added", or_null(bound.added.native())}});
    }
    Json added = Json::array();
    for (const AddedTest& test : report.added)
        added.push_back({{"path", test.input.native()}, {"reason", test.reason}});
    Json disagreements = findings_json(report.disagreements);
    for (std::size_t at = 0; at < disagreements.size(); ++at)
        disagreements[at]["hole"] = !report.disagreements[at].on_stored_test;
    return {{"schema", 1},
            {"result", strength_outcome(report)},
            {"problem", report.problem->name},
            {"isolation", report.isolation ? Json(to_string(*report.isolation)) : Json()},
            {"disagreements", disagreements},
            {"set_aside", report.set_aside},
            {"mutants", counts_json(report.mutants)},
            {"submissions", counts_json(report.submissions)},
            {"undecided_submissions", report.undecided_submissions},
            {"gaps", findings_json(report.gaps)},
            {"guesses", findings_json(report.guesses)},
            {"bounds", bounds},
            {"added", added},
            {"rests_on", report.rests_on},
            {"not_added", or_null(report.not_added)},
            {"unchecked", report.unchecked},
            {"spare_tests", report.spare_tests},
            {"cases", report.cases},
            {"seed", report.seed},
            {"no_inputs", or_null(report.no_inputs)},
            {"elapsed_ms", in_milliseconds(report.elapsed)},
            {"error", or_null(report.fault)}};
}

}  // namespace gavel::cli
