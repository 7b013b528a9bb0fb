// Runs the example submissions, and holds each to what is expected of it.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "checker/grade/build_submission.h"
#include "checker/problem/tree.h"
#include "workflow/verify/checks.h"

namespace gavel {
namespace {

constexpr std::size_t never = SIZE_MAX;

// RTE stands for the broken limits that the Kattis format files under it.
std::string verdict_choices(const Verdicts& verdicts) {
    Words names;
    for (const Verdict verdict : verdicts) {
        const bool implied = verdicts.contains(Verdict::RTE) && (verdict == Verdict::MLE || verdict == Verdict::OLE);
        if (!implied) names.emplace_back(to_string(verdict));
    }
    return join(names, " or ");
}

// How an expectation stands, by the first test that settled each of its parts.
struct Watch {
    const Expectation& expectation;
    std::size_t broken_at = never;
    std::size_t required_at = never;
    std::size_t message_at = never;
    std::size_t flood_at = never;

    // A loop that prints meets the output limit first here, and the time limit on a judge that has no such limit.
    bool takes_for_timeout(Verdict verdict) const {
        const auto names = [&](Verdict named) {
            return expectation.permitted.contains(named) || expectation.required.contains(named);
        };
        return verdict == Verdict::OLE && names(Verdict::TLE) && !names(Verdict::OLE);
    }

    void see(std::size_t test, const TestResult& result) {
        const bool flood = takes_for_timeout(result.verdict);
        if (flood) flood_at = std::min(flood_at, test);
        const Verdict verdict = flood ? Verdict::TLE : result.verdict;
        if (!expectation.permitted.empty() && !expectation.permitted.contains(verdict)) {
            broken_at = std::min(broken_at, test);
        }
        if (expectation.required.contains(verdict)) required_at = std::min(required_at, test);
        if (contains(result.message, expectation.message) || contains(result.full_message, expectation.message)) {
            message_at = std::min(message_at, test);
        }
    }

    // Whether it is broken before this test, or met with more time-outs allowed.
    bool settled_before(std::size_t test) const {
        const bool may_time_out = expectation.permitted.empty() || expectation.permitted.contains(Verdict::TLE);
        return broken_at < test || (may_time_out && (expectation.required.empty() || required_at < test) &&
                                    (expectation.message.empty() || message_at < test));
    }
};

class ExampleRunner {
public:
    ExampleRunner(const checks::Subject& subject, ExampleRun& attempt)
        : subject_(subject), problem_(subject.problem), attempt_(attempt), scoreboard_(problem_) {
        for (const Expectation& expectation : attempt.example->expectations) watches_.push_back({expectation});
    }

    void run() {
        attempt_.cells.resize(problem_.tests.size());
        subject_.for_each(attempt_.example->name, subject_.tests.size(), [&](std::size_t at) {
            const std::size_t test = subject_.tests[at];
            if (wanted(test)) record(test, subject_.run(attempt_, attempt_.limits, test));
        });
        // Drops what only ran because it was started early, so that the grid does not depend on the jobs.
        for (std::size_t test = 0; test < attempt_.cells.size(); ++test) {
            if (attempt_.cells[test] && attempt_.cells[test]->verdict != Verdict::JE && !wanted(test))
                attempt_.cells[test].reset();
        }
        attempt_.outcome = subject_.has_all_tests() ? scoreboard_.outcome(subject_.grader) : first_failure();
        for (const Watch& watch : watches_) {
            hold_to_verdicts(watch);
            if (attempt_.outcome.score) hold_to_score(watch.expectation);
        }
        note_flood();
    }

private:
    // Some of the tests give no score.
    Outcome first_failure() const {
        for (const auto& cell : attempt_.cells) {
            if (cell && cell->verdict != Verdict::AC) return {.verdict = cell->verdict, .passed = false};
        }
        return {};
    }

    // What must happen on some test may happen on one that was not chosen.
    bool has_all_tests_of(const Expectation& expectation) const {
        for (std::size_t test = 0; !subject_.has_all_tests() && test < problem_.tests.size(); ++test) {
            if (expectation.covers(problem_.tests[test].name) && !std::ranges::binary_search(subject_.tests, test))
                return false;
        }
        return true;
    }

    // Time-outs are what makes verifying slow. Two show that more than one test catches the submission.
    bool wanted(std::size_t test) {
        const std::lock_guard lock(mutex_);
        if (subject_.options.all_tests || test <= second_timeout_ || scoreboard_.needed(test)) return true;
        return std::ranges::any_of(watches_, [&](const Watch& watch) {
            return !watch.settled_before(test) && watch.expectation.covers(problem_.tests[test].name);
        });
    }

    void record(std::size_t test, const CachedResult& result) {
        const std::lock_guard lock(mutex_);
        scoreboard_.record(test, result);
        attempt_.cells[test] = {result.verdict, result.cpu,          result.wall,  result.memory,     result.borderline,
                                result.message, result.team_message, result.score, result.multiplier, result.stored};
        for (Watch& watch : watches_) {
            if (watch.expectation.covers(problem_.tests[test].name)) watch.see(test, result);
        }
        if (result.verdict != Verdict::TLE) return;
        second_timeout_ = std::min(second_timeout_, std::max(first_timeout_, test));
        first_timeout_ = std::min(first_timeout_, test);
    }

    void note_flood() {
        std::size_t first = never;
        for (const Watch& watch : watches_) first = std::min(first, watch.flood_at);
        if (first == never || !attempt_.cells[first]) return;
        attempt_.doubts.push_back(
            fmt::format("got OLE on {}, which is taken for the TLE that is expected, as its output may be endless",
                        problem_.tests[first].name));
    }

    // To testlib, a part of the points is an outcome of its own, and not an accepted answer.
    bool is_marked_down() const {
        const auto is_testlib = [](const Tool& tool) { return tool.protocol == Protocol::testlib; };
        const Outcome& outcome = attempt_.outcome;
        if (!outcome.score || std::ranges::none_of(problem_.rules.checkers, is_testlib)) return false;
        if (outcome.max_score) return *outcome.score < *outcome.max_score;
        return std::ranges::any_of(attempt_.cells, [](const auto& cell) { return cell && cell->score; });
    }

    void hold_to_verdicts(const Watch& watch) {
        const Expectation& expectation = watch.expectation;
        const std::string scope = expectation.tests.empty() ? "some test" : "some test of " + expectation.tests;
        if (watch.broken_at != never && attempt_.cells[watch.broken_at]) {
            const ExampleRun::Cell& cell = *attempt_.cells[watch.broken_at];
            attempt_.surprises.push_back(fmt::format(
                "got {} on {}, where it must get {}{}{}", to_string(cell.verdict), problem_.tests[watch.broken_at].name,
                verdict_choices(expectation.permitted), cell.message.empty() ? "" : ": ", cell.message));
            return;
        }
        if (!has_all_tests_of(expectation)) return;
        for (const GroupResult& group : attempt_.outcome.groups) {
            if (!expectation.of_group || group.name != expectation.tests || expectation.required.empty()) continue;
            if (!group.verdict || expectation.required.contains(*group.verdict) || watch.flood_at != never) continue;
            return attempt_.surprises.push_back(fmt::format("got {} on {}, where it must get {}",
                                                            to_string(*group.verdict), group.name,
                                                            verdict_choices(expectation.required)));
        }
        if (!expectation.required.empty() && watch.required_at == never &&
            !(expectation.required.contains(Verdict::WA) && is_marked_down())) {
            attempt_.surprises.push_back(fmt::format("must get {} on {}, but never does; its verdict is {}",
                                                     verdict_choices(expectation.required), scope,
                                                     to_string(attempt_.outcome.verdict)));
        } else if (!expectation.message.empty() && watch.message_at == never) {
            attempt_.surprises.push_back(
                fmt::format("the checker must say {} on {}, but never does", in_quotes(expectation.message), scope));
        }
    }

    void hold_to_range(const ScoreRange& range, double score, const std::string& where) {
        const double slack = 1e-6 * std::max(1.0, std::abs(score));
        if (score >= range.least - slack && score <= range.most + slack) return;
        const std::string expected = range.least == range.most ? fmt::format("{}", range.least)
                                                               : fmt::format("{} to {}", range.least, range.most);
        attempt_.surprises.push_back(fmt::format("scored {}{}, where it must score {}", score, where, expected));
    }

    void hold_to_score(const Expectation& expectation) {
        const Outcome& outcome = attempt_.outcome;
        const bool full = outcome.max_score && *outcome.score >= *outcome.max_score;
        if (expectation.partial && (full || !(outcome.passed || *outcome.score > 0))) {
            attempt_.surprises.push_back(
                fmt::format("scored {}, where it must get a part of the score", *outcome.score));
        }
        if (!expectation.score) return;
        if (expectation.tests.empty()) return hold_to_range(*expectation.score, *outcome.score, "");
        bool found = false;
        for (const GroupResult& group : outcome.groups) {
            const bool named =
                expectation.covers(group.name) && !expectation.covers(Path(group.name).parent_path().native());
            if (named) hold_to_range(*expectation.score, group.score.value_or(0), " on " + group.name);
            found |= named;
        }
        if (!found) attempt_.surprises.push_back("a score is expected on " + expectation.tests + ", which is no group");
    }

    const checks::Subject& subject_;
    const Problem& problem_;
    ExampleRun& attempt_;
    std::mutex mutex_;
    Scoreboard scoreboard_;
    std::vector<Watch> watches_;
    std::size_t first_timeout_ = never;
    std::size_t second_timeout_ = never;
};

std::string first_error_in(std::string_view log) {
    const std::vector<std::string_view> lines = split(trim(log), '\n');
    const auto error =
        std::ranges::find_if(lines, [](std::string_view line) { return contains(lower_case(line), "error"); });
    return std::string((error != lines.end() ? *error : trim(log)).substr(0, 300));
}

void build_example_run(const checks::Subject& subject, ExampleRun& attempt) {
    const Source& source = attempt.example->source;
    ExampleBuild build = is_present(source.path) ? build_example(subject.engine, subject.problem.rules, source)
                                                 : ExampleBuild{{.log = source.path.string() + " is missing"}};
    attempt.skipped = build.skipped;
    attempt.program = std::move(build.program);
    if (attempt.program) attempt.limits = limits_for(subject.problem.rules, attempt.program->language);
    if (attempt.program || !attempt.skipped.empty()) return;
    attempt.outcome.verdict = Verdict::CE;
    const auto allows_it = [](const Expectation& expectation) {
        return expectation.required.contains(Verdict::CE) || expectation.permitted.contains(Verdict::CE);
    };
    if (std::ranges::none_of(attempt.example->expectations, allows_it)) {
        attempt.surprises.push_back("gets CE: " + first_error_in(build.log));
    }
}

std::string fault_of(const Problem& problem, const ExampleRun& attempt) {
    for (std::size_t test = 0; test < attempt.cells.size(); ++test) {
        const auto& cell = attempt.cells[test];
        if (cell && cell->verdict == Verdict::JE) return problem.tests[test].name + ": " + cell->message;
    }
    return attempt.outcome.message;
}

}  // namespace

Duration ExampleRun::slowest() const {
    Duration most{};
    for (const auto& cell : cells) most = std::max(most, cell ? cell->cpu : Duration{});
    return most;
}

Bytes ExampleRun::largest() const {
    Bytes most;
    for (const auto& cell : cells) most = std::max(most, cell ? cell->memory : Bytes{});
    return most;
}

std::optional<std::size_t> ExampleRun::only_failure() const {
    const auto not_passed = [](const auto& cell) { return !cell || cell->verdict != Verdict::AC; };
    if (cells.size() < 2 || outcome.verdict == Verdict::JE || std::ranges::count_if(cells, not_passed) != 1) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(std::ranges::find_if(cells, not_passed) - cells.begin());
}

std::vector<ExampleRun> checks::run_examples(const Subject& subject) {
    std::vector<ExampleRun> example_runs;
    for (const Example& example : subject.problem.examples) example_runs.push_back({.example = &example});
    subject.for_each("building", example_runs.size(),
                     [&](std::size_t index) { build_example_run(subject, example_runs[index]); });
    for (ExampleRun& attempt : example_runs) {
        if (attempt.program) ExampleRunner(subject, attempt).run();
    }
    return example_runs;
}

void checks::verdicts_expected(const Subject& subject, CheckResult& result) {
    if (subject.example_runs.empty()) result.skipped.emplace_back("there are no example submissions");
    for (const ExampleRun& attempt : subject.example_runs) {
        const std::string& name = attempt.example->name;
        const bool fault_expected = std::ranges::any_of(
            attempt.example->expectations, [](const Expectation& one) { return one.required.contains(Verdict::JE); });
        if (!attempt.skipped.empty()) {
            result.skipped.push_back(name + ": " + attempt.skipped);
        } else if (attempt.outcome.verdict == Verdict::JE && !fault_expected) {
            result.add_fault(name + ": JE: " + fault_of(subject.problem, attempt));
        } else {
            for (const std::string& surprise : attempt.surprises)
                result.errors.push_back(fmt::format("{}: {}", name, surprise));
            for (const std::string& doubt : attempt.doubts)
                result.warnings.push_back(fmt::format("{}: {}", name, doubt));
        }
    }
    if (!subject.example_runs.empty())
        result.summary = plural(subject.example_runs.size() - result.skipped.size(), "submission");
}

}  // namespace gavel
