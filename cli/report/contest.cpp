#include "cli/report/contest.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/report/verification.h"

namespace gavel::cli {
namespace {

std::string_view result_of(const ContestProblem& problem) {
    return problem.verification ? overall_result(*problem.verification) : "error";
}

// The checks that have the gravest status.
std::string gravest_checks(const Verification& verification) {
    for (const auto status :
         {CheckResult::Status::failed, CheckResult::Status::warning, CheckResult::Status::skipped}) {
        Words names;
        for (const CheckResult& check : verification.checks) {
            if (check.status() == status) names.push_back(check.name);
        }
        if (!names.empty()) return fmt::format("{}: {}", to_string(status), join(names, ", "));
    }
    return "";
}

Words contest_row(const ContestProblem& problem) {
    const std::string_view result = result_of(problem);
    const std::string name = printable_line(problem.path.filename().native());
    const std::string shown = styled(result, result == "passed" ? Style::good : Style::bad);
    if (!problem.verification) return {name, shown, "", "", "", "could not be checked"};
    const Verification& verification = *problem.verification;
    return {name,
            shown,
            format_count(verification.tests.size()),
            format_count(verification.example_runs.size()),
            format_duration(limits_for(verification.problem->rules, "").cpu),
            gravest_checks(verification)};
}

std::size_t count_results(const std::vector<ContestProblem>& contest, std::string_view result) {
    return static_cast<std::size_t>(std::ranges::count(contest, result, result_of));
}

}  // namespace

std::string contest_problem_text(const ContestProblem& problem) {
    if (problem.verification) return verification_text(*problem.verification) + "\n";
    return fmt::format("{}: {}: {}\n\n", styled(printable_line(problem.path.filename().native()), Style::bold),
                       styled("error", Style::bad), printable(problem.error));
}

std::string contest_table(const std::vector<ContestProblem>& contest) {
    std::vector<Words> rows{{"problem", "result", "tests", "submissions", "time limit", "checks"}};
    for (const ContestProblem& problem : contest) rows.push_back(contest_row(problem));
    const std::size_t passed = count_results(contest, "passed");
    return fmt::format("{}\n{}: {} of {} passed\n", format_table(rows, "llrrrl", "  "),
                       passed == contest.size() ? styled("Verified", Style::good) : styled("Not verified", Style::bad),
                       format_count(passed), plural(contest.size(), "problem"));
}

Json contest_json(const std::vector<ContestProblem>& contest) {
    Json problems = Json::array();
    for (const ContestProblem& problem : contest) {
        Json entry =
            problem.verification
                ? verification_json(*problem.verification)
                : Json{{"problem", problem.path.filename().string()}, {"result", "error"}, {"error", problem.error}};
        entry["path"] = problem.path.string();
        problems.push_back(std::move(entry));
    }
    const char* const result = count_results(contest, "error") > 0    ? "error"
                               : count_results(contest, "failed") > 0 ? "failed"
                                                                      : "passed";
    return {{"schema", 1}, {"result", result}, {"problems", std::move(problems)}};
}

}  // namespace gavel::cli
