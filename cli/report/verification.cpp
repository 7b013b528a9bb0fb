#include "cli/report/verification.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "cli/report/json_forms.h"
#include "cli/report/window_plot.h"
#include "cli/report/wording.h"

namespace gavel::cli {
namespace {

using CheckStatus = CheckResult::Status;

constexpr std::size_t most_findings_shown = 8;
constexpr std::size_t widest_grid = 64;

std::string problem_heading(const Verification& verification) {
    const Problem& problem = *verification.problem;
    const Limits limits = limits_for(problem.rules, "");
    const std::size_t chosen = verification.tests.size();
    return fmt::format("{}: {}{}, {}, {}{}, isolation {}\n\n", styled(printable_line(problem.name), Style::bold),
                       chosen < problem.tests.size() ? format_count(chosen) + " of " : "",
                       plural(problem.tests.size(), "test"), format_time_limit(problem), format_size(limits.memory),
                       problem.memory_limit_stated ? "" : " (default)", to_string(verification.isolation));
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

// The mark for some tests: that of the first failure among them.
std::string grid_mark(const ExampleRun& attempt, std::span<const std::size_t> tests) {
    bool all_ran = true;
    for (const std::size_t test : tests) {
        const auto& cell = attempt.cells[test];
        if (cell && cell->verdict != Verdict::AC) return styled(to_string(cell->verdict).substr(0, 1), Style::bad);
        all_ran &= cell.has_value();
    }
    return all_ran ? styled(".", Style::good) : styled("-", Style::dim);
}

std::string grid_row(const Verification& verification, const ExampleRun& attempt, std::size_t tests_per_mark) {
    const std::span<const std::size_t> tests = verification.tests;
    std::string row;
    for (std::size_t first = 0; !attempt.cells.empty() && first < tests.size(); first += tests_per_mark) {
        if (first > 0 && tests_per_mark == 1) {
            const Test& test = verification.problem->tests[tests[first]];
            const Test& previous = verification.problem->tests[tests[first - 1]];
            if (test.group != previous.group || test.sample != previous.sample) row += ' ';
        }
        row += grid_mark(attempt, tests.subspan(first, std::min(tests_per_mark, tests.size() - first)));
    }
    return row;
}

std::string stored_runs_line(const std::vector<ExampleRun>& example_runs) {
    std::size_t all = 0;
    std::size_t stored = 0;
    for (const ExampleRun& attempt : example_runs) {
        for (const auto& cell : attempt.cells) {
            all += cell ? 1 : 0;
            stored += cell && cell->stored ? 1 : 0;
        }
    }
    if (stored == 0) return "";
    const std::string line =
        fmt::format("  Stored results: {} of {}. --no-cache runs them again.", format_count(stored), format_count(all));
    return styled(line, Style::dim) + "\n";
}

std::string grid_text(const Verification& verification) {
    const Problem& problem = *verification.problem;
    const std::vector<ExampleRun>& example_runs = verification.example_runs;
    if (example_runs.empty()) return "";
    const std::size_t tests_per_mark = (verification.tests.size() + widest_grid - 1) / widest_grid;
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
        row.push_back(grid_row(verification, attempt, tests_per_mark));
    }
    const std::string legend = fmt::format("  A mark is {}: . passed, - not run, or the verdict's first letter.",
                                           plural(tests_per_mark, "test"));
    return "\n" + format_table(rows, problem.rules.scored ? "llrrrl" : "llrrl", "  ") + styled(legend, Style::dim) +
           "\n" + stored_runs_line(example_runs);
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

std::string standing_text(const VerdictChange::Standing& standing) {
    return styled(standing.verdict) + (standing.score ? fmt::format(" {:g}", *standing.score) : "");
}

std::string changed_tests_text(const std::vector<VerdictChange::OnTest>& tests) {
    if (tests.empty()) return "";
    const VerdictChange::OnTest& first = tests.front();
    return fmt::format("{} on {} ({}){}", to_string(first.now), printable_line(first.test),
                       first.before ? fmt::format("was {}", to_string(*first.before)) : "new test",
                       tests.size() > 1 ? fmt::format(", and {} more", format_count(tests.size() - 1)) : "");
}

std::string changes_text(const std::vector<VerdictChange>& changes) {
    std::vector<Words> rows;
    for (const VerdictChange& change : changes) {
        const std::string before = !change.before                 ? "new: "
                                   : *change.before == change.now ? "still "
                                                                  : standing_text(*change.before) + " -> ";
        rows.push_back(
            {printable_line(change.submission), before + standing_text(change.now), changed_tests_text(change.tests)});
    }
    return rows.empty() ? "" : "\nChanged since the last run:\n" + format_table(rows, "lll", "  ");
}

Json standing_json(const VerdictChange::Standing& standing) {
    return {{"verdict", to_string(standing.verdict)}, {"score", or_null(standing.score)}};
}

Json changes_json(const std::vector<VerdictChange>& changes) {
    Json list = Json::array();
    for (const VerdictChange& change : changes) {
        Json tests = Json::array();
        for (const VerdictChange::OnTest& test : change.tests) {
            tests.push_back({{"name", test.test}, {"before", or_null(test.before)}, {"now", to_string(test.now)}});
        }
        list.push_back({{"path", change.submission},
                        {"before", change.before ? standing_json(*change.before) : Json()},
                        {"now", standing_json(change.now)},
                        {"tests", std::move(tests)}});
    }
    return list;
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
    const char* const good = verification.is_partial ? "Verified in part" : "Verified";
    return fmt::format("\n{}: {}\n", passed ? styled(good, Style::good) : styled("Not verified", Style::bad),
                       join(parts, ", "));
}

Json example_run_json(const Problem& problem, const ExampleRun& attempt) {
    Json tests = Json::array();
    for (std::size_t test = 0; test < attempt.cells.size(); ++test) {
        if (const auto& cell = attempt.cells[test]) tests.push_back(test_json(problem.tests[test].name, *cell));
    }
    const bool ran = attempt.skipped.empty();
    const auto only = attempt.only_failure();
    return {{"path", attempt.example->name},
            {"language", attempt.program ? Json(attempt.program->language) : Json()},
            {"verdict", ran ? Json(to_string(attempt.outcome.verdict)) : Json()},
            {"score", or_null(attempt.outcome.score)},
            {"as_expected", ran ? Json(attempt.surprises.empty()) : Json()},
            {"skipped", or_null(attempt.skipped)},
            {"caught_only_by", only ? Json(problem.tests[*only].name) : Json()},
            {"cpu_ms", in_milliseconds(attempt.slowest())},
            {"memory_kib", attempt.largest().kib()},
            {"tests", std::move(tests)}};
}

}  // namespace

std::string_view overall_result(const Verification& verification) {
    if (verification.judge_fault()) return "error";
    return verification.count(CheckStatus::failed) > 0 ? "failed" : "passed";
}

std::string verification_text(const Verification& verification) {
    const Problem& problem = *verification.problem;
    std::string text = problem_heading(verification);
    for (const CheckResult& check : verification.checks) text += check_lines(check);
    text += grid_text(verification) + lone_catch_text(problem, verification.example_runs);
    if (verification.window) text += window_plot(*verification.window, problem.time_rule);
    return text + changes_text(verification.changes) + verification_summary(verification);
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
            {"partial", verification.is_partial},
            {"format", problem.metadata.format},
            {"time_limit_ms", in_milliseconds(limits.cpu)},
            {"time_scaled", problem.time_limit_scaled},
            {"memory_limit_kib", limits.memory.kib()},
            {"checks", std::move(checks)},
            {"submissions", std::move(submissions)},
            {"changes", changes_json(verification.changes)},
            {"window", verification.window ? window_json(*verification.window) : Json()}};
}

}  // namespace gavel::cli
