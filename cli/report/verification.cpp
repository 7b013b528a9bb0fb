#include "cli/report/verification.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/report/wording.h"

namespace gavel::cli {
namespace {

using CheckStatus = CheckResult::Status;

constexpr std::size_t most_findings_shown = 8;
constexpr std::size_t widest_grid = 64;

std::string problem_heading(const Problem& problem) {
    const Limits limits = limits_for(problem.rules, "");
    return fmt::format("{}: {}, {}, {}{}\n\n", styled(printable_line(problem.name), Style::bold),
                       plural(problem.tests.size(), "test"), format_time_limit(problem), format_size(limits.memory),
                       problem.memory_limit_stated ? "" : " (default)");
}

std::string finding_lines(const Words& findings, std::string_view label) {
    std::string text;
    for (std::size_t index = 0; index < std::min(findings.size(), most_findings_shown); ++index) {
        text += fmt::format("           {}: {}\n", label,
                            replace_all(printable(trim(findings[index])), "\n", "\n             "));
    }
    if (findings.size() > most_findings_shown) {
        text += fmt::format("           and {} more; --json lists all\n",
                            format_count(findings.size() - most_findings_shown));
    }
    return text;
}

std::string check_lines(const CheckResult& check) {
    constexpr Style styles[] = {Style::good, Style::caution, Style::caution, Style::bad};
    const std::string status = fmt::format("{:7}", to_string(check.status()));
    const std::string title =
        check.summary.empty() ? check.name
                              : fmt::format("{:24} {}", check.name, styled(printable_line(check.summary), Style::dim));
    return fmt::format("  {}  {}\n", styled(status, styles[static_cast<std::size_t>(check.status())]), title) +
           finding_lines(check.errors, "error") + finding_lines(check.warnings, "warning") +
           finding_lines(check.skipped, "skipped") + finding_lines(check.notes, "note");
}

// The mark for tests [first, end): that of the first failure among them.
std::string grid_mark(const ExampleRun& attempt, std::size_t first, std::size_t end) {
    bool all_ran = true;
    for (std::size_t test = first; test < end; ++test) {
        const auto& cell = attempt.cells[test];
        if (cell && cell->verdict != Verdict::AC) return styled(to_string(cell->verdict).substr(0, 1), Style::bad);
        all_ran &= cell.has_value();
    }
    return all_ran ? styled(".", Style::good) : styled("-", Style::dim);
}

std::string grid_row(const Problem& problem, const ExampleRun& attempt, std::size_t tests_per_mark) {
    std::string row;
    for (std::size_t first = 0; first < attempt.cells.size(); first += tests_per_mark) {
        if (first > 0 && tests_per_mark == 1) {
            const Test& test = problem.tests[first];
            const Test& previous = problem.tests[first - 1];
            if (test.group != previous.group || test.sample != previous.sample) row += ' ';
        }
        row += grid_mark(attempt, first, std::min(first + tests_per_mark, attempt.cells.size()));
    }
    return row;
}

std::string grid_text(const Problem& problem, const std::vector<ExampleRun>& example_runs) {
    if (example_runs.empty()) return "";
    const std::size_t tests_per_mark = (problem.tests.size() + widest_grid - 1) / widest_grid;
    std::vector<Words> rows{{"submission", "verdict", "time", "memory", "tests"}};
    if (problem.rules.scored) rows.back().insert(rows.back().begin() + 2, "score");
    for (const ExampleRun& attempt : example_runs) {
        Words& row = rows.emplace_back(Words{printable_line(attempt.example->name)});
        row.push_back(attempt.skipped.empty() ? styled(attempt.outcome.verdict) : styled("skipped", Style::caution));
        if (!attempt.surprises.empty()) row.back() += styled(" (!)", Style::bad);
        if (problem.rules.scored)
            row.push_back(attempt.outcome.score ? fmt::format("{:g}", *attempt.outcome.score) : "");
        row.push_back(attempt.program ? format_duration(attempt.slowest()) : "");
        row.push_back(attempt.program ? format_size(attempt.largest()) : "");
        row.push_back(grid_row(problem, attempt, tests_per_mark));
    }
    const std::string legend = fmt::format("  A mark is {}: . passed, - not run, or the verdict's first letter.",
                                           plural(tests_per_mark, "test"));
    return "\n" + format_table(rows, problem.rules.scored ? "llrrrl" : "llrrl", "  ") + styled(legend, Style::dim) +
           "\n";
}

std::string lone_catch_text(const Problem& problem, const std::vector<ExampleRun>& example_runs) {
    std::vector<Words> rows;
    for (const ExampleRun& attempt : example_runs) {
        const auto test = attempt.only_failure();
        if (!test || attempt.example->is_solution()) continue;
        rows.push_back({printable_line(attempt.example->name), printable_line(problem.tests[*test].name)});
    }
    return rows.empty() ? "" : "\nCaught by only one test:\n" + format_table(rows, "ll", "  ");
}

std::string_view overall_result(const Verification& verification) {
    if (verification.judge_fault()) return "error";
    return verification.count(CheckStatus::failed) > 0 ? "failed" : "passed";
}

std::string verification_summary(const Verification& verification) {
    Words parts;
    const auto add = [&](CheckStatus status, std::string_view words) {
        const std::size_t count = verification.count(status);
        if (count > 0)
            parts.push_back(fmt::format("{} {}", parts.empty() ? plural(count, "check") : format_count(count), words));
    };
    add(CheckStatus::failed, "failed");
    add(CheckStatus::passed, "passed");
    add(CheckStatus::warning, "with warnings");
    add(CheckStatus::skipped, "skipped");
    const bool passed = verification.count(CheckStatus::failed) == 0;
    return fmt::format("\n{}: {}\n", passed ? styled("Verified", Style::good) : styled("Not verified", Style::bad),
                       join(parts, ", "));
}

// The fields that `grade` gives a test. `verify` runs every test afresh.
Json cell_json(const Test& test, const ExampleRun::Cell& cell) {
    Json json{{"name", test.name},
              {"verdict", to_string(cell.verdict)},
              {"cpu_ms", in_milliseconds(cell.cpu)},
              {"wall_ms", in_milliseconds(cell.wall)},
              {"memory_kib", cell.memory.kib()},
              {"message", cell.message},
              {"borderline", cell.borderline},
              {"stored", false}};
    if (!cell.team_message.empty()) json["team_message"] = cell.team_message;
    if (cell.score) json["score"] = *cell.score;
    if (cell.multiplier) json["multiplier"] = *cell.multiplier;
    return json;
}

Json example_run_json(const Problem& problem, const ExampleRun& attempt) {
    Json tests = Json::array();
    for (std::size_t test = 0; test < attempt.cells.size(); ++test) {
        if (const auto& cell = attempt.cells[test]) tests.push_back(cell_json(problem.tests[test], *cell));
    }
    const bool ran = attempt.skipped.empty();
    const auto only = attempt.only_failure();
    return {{"path", attempt.example->name},
            {"language", attempt.program ? Json(attempt.program->language) : Json()},
            {"verdict", ran ? Json(to_string(attempt.outcome.verdict)) : Json()},
            {"score", attempt.outcome.score ? Json(*attempt.outcome.score) : Json()},
            {"as_expected", ran ? Json(attempt.surprises.empty()) : Json()},
            {"skipped", ran ? Json() : Json(attempt.skipped)},
            {"caught_only_by", only ? Json(problem.tests[*only].name) : Json()},
            {"cpu_ms", in_milliseconds(attempt.slowest())},
            {"memory_kib", attempt.largest().kib()},
            {"tests", std::move(tests)}};
}

}  // namespace

std::string verification_text(const Verification& verification) {
    const Problem& problem = *verification.problem;
    std::string text = problem_heading(problem);
    for (const CheckResult& check : verification.checks) text += check_lines(check);
    return text + grid_text(problem, verification.example_runs) + lone_catch_text(problem, verification.example_runs) +
           verification_summary(verification);
}

Json verification_json(const Verification& verification) {
    const Problem& problem = *verification.problem;
    Json checks = Json::array();
    for (const CheckResult& check : verification.checks) {
        checks.push_back({{"name", check.name},
                          {"status", to_string(check.status())},
                          {"summary", check.summary},
                          {"errors", check.errors},
                          {"warnings", check.warnings},
                          {"notes", check.notes},
                          {"skipped", check.skipped}});
    }
    Json submissions = Json::array();
    for (const ExampleRun& attempt : verification.example_runs)
        submissions.push_back(example_run_json(problem, attempt));
    const Limits limits = limits_for(problem.rules, "");
    return {{"schema", 1},
            {"problem", problem.name},
            {"isolation", to_string(verification.isolation)},
            {"result", overall_result(verification)},
            {"format", problem.metadata.format},
            {"time_limit_ms", in_milliseconds(limits.cpu)},
            {"time_scaled", problem.time_limit_scaled},
            {"memory_limit_kib", limits.memory.kib()},
            {"checks", std::move(checks)},
            {"submissions", std::move(submissions)}};
}

}  // namespace gavel::cli
