// Runs the example submissions, and holds each to what is expected of it.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "checker/grade/build_submission.h"
#include "checker/problem/tree.h"
#include "workflow/verify/checks.h"

namespace gavel {
namespace {

constexpr std::size_t never = SIZE_MAX;

double slack_of(double score) {
    return 1e-6 * std::max(1.0, std::abs(score));
}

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

// Chooses the tests for one example's job, and holds the results to what is expected.
class ExampleJob {
public:
    ExampleJob(const checks::Subject& subject, ExampleRun& attempt)
        : subject_(subject), problem_(subject.runner->problem()), attempt_(attempt), scoreboard_(problem_) {
        for (const Expectation& expectation : attempt.example->expectations) watches_.push_back({expectation});
        attempt.cells.resize(problem_.tests.size());
    }

    Job job(const std::function<void()>& on_test) {
        return {.program = *attempt_.program,
                .limits = attempt_.limits,
                .tests = subject_.tests,
                .trust = trust_expected_of(*attempt_.example),
                .wanted =
                    [this, on_test](std::size_t test) {
                        on_test();
                        return wanted(test);
                    },
                .on_result = [this](std::size_t test, const TestResult& result) { record(test, result); },
                .on_end = [this] { conclude(); }};
    }

private:
    void conclude() {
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
        note_lost_points();
    }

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

    void record(std::size_t test, const TestResult& result) {
        const std::lock_guard lock(mutex_);
        scoreboard_.record(test, result);
        attempt_.cells[test].emplace(result).evidence.reset();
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

    void note_lost_points() {
        const Outcome& outcome = attempt_.outcome;
        const std::vector<Expectation>& expectations = attempt_.example->expectations;
        const auto states_a_score = [](const Expectation& one) { return one.score || one.partial; };
        if (!attempt_.example->is_solution() || !attempt_.surprises.empty() || !outcome.score ||
            problem_.lower_score_is_better || std::ranges::any_of(expectations, states_a_score)) {
            return;
        }
        const double stated = problem_.groups.front().highest_score;
        const double most = std::isfinite(stated) ? stated : outcome.max_score.value_or(*outcome.score);
        if (*outcome.score >= most - slack_of(most)) return;
        attempt_.doubts.push_back(fmt::format("passes every test, but scores only {:g} of {:g}", *outcome.score, most));
    }

    // A group may pass and yet add nothing, which the grid alone does not explain.
    std::string why_nothing_counts() const {
        const std::vector<Group>& groups = problem_.groups;
        if (attempt_.outcome.score != 0 || !groups.front().stop_at_failure) return "";
        for (std::size_t test = 0; test < attempt_.cells.size(); ++test) {
            const auto& cell = attempt_.cells[test];
            if (!cell || cell->verdict == Verdict::AC) continue;
            if (!problem_.tests[test].sample || !groups[problem_.tests[test].group].counts) break;
            return fmt::format("; secret does not count, as it fails {} and judging stops there (on_reject: break)",
                               problem_.tests[test].name);
        }
        return "";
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
            const TestResult& cell = *attempt_.cells[watch.broken_at];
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
        const double slack = slack_of(score);
        if (score >= range.least - slack && score <= range.most + slack) return;
        const std::string expected = range.least == range.most ? fmt::format("{}", range.least)
                                                               : fmt::format("{} to {}", range.least, range.most);
        attempt_.surprises.push_back(
            fmt::format("scored {:g}{}, where it must score {}{}", score, where, expected, why_nothing_counts()));
    }

    void hold_to_score(const Expectation& expectation) {
        const Outcome& outcome = attempt_.outcome;
        const bool full = outcome.max_score && *outcome.score >= *outcome.max_score;
        if (expectation.partial && (full || !(outcome.passed || *outcome.score > 0))) {
            attempt_.surprises.push_back(fmt::format("scored {:g}, where it must get a part of the score{}",
                                                     *outcome.score, why_nothing_counts()));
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
    if (attempt.program) attempt.limits = limits_for(subject.runner->problem().rules, attempt.program->language);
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

std::vector<ExampleRun> checks::run_examples(const Subject& subject, const std::vector<Example>& examples) {
    std::vector<ExampleRun> runs(examples.size());
    std::vector<std::optional<ExampleJob>> jobs(examples.size());
    std::atomic<std::size_t> done = 0;
    subject.runner->run(runs.size(), [&](std::size_t at) -> std::optional<Job> {
        runs[at].example = std::make_shared<const Example>(examples[at]);
        build_example_run(subject, runs[at]);
        if (!runs[at].program) return std::nullopt;
        return jobs[at].emplace(subject, runs[at]).job([&, at] {
            subject.events.progress({Stage::verifying, done++, runs.size() * subject.tests.size(), examples[at].name});
        });
    });
    return runs;
}

void checks::verdicts_expected(const Subject& subject, CheckResult& result) {
    if (subject.example_runs.empty()) result.skipped.emplace_back("there are no example submissions");
    for (const ExampleRun& attempt : subject.example_runs) {
        const std::string& name = attempt.example->name;
        const bool fault_expected = std::ranges::any_of(
            attempt.example->expectations, [](const Expectation& one) { return one.required.contains(Verdict::JE); });
        if (!attempt.skipped.empty()) {
            (subject.options.strict ? result.errors : result.skipped).push_back(name + ": " + attempt.skipped);
        } else if (attempt.outcome.verdict == Verdict::JE && !fault_expected) {
            result.add_fault(name + ": JE: " + fault_of(subject.problem, attempt));
        } else {
            for (const std::string& surprise : attempt.surprises)
                result.errors.push_back(fmt::format("{}: {}", name, surprise));
            for (const std::string& doubt : attempt.doubts)
                result.warnings.push_back(fmt::format("{}: {}", name, doubt));
        }
    }
    const std::vector<ExampleRun>& runs = subject.example_runs;
    const auto ran = [](const ExampleRun& run) { return run.skipped.empty(); };
    const auto is_solution = [](const ExampleRun& run) { return run.example->is_solution(); };
    if (std::ranges::any_of(runs, is_solution) &&
        std::ranges::none_of(runs, [&](const ExampleRun& run) { return is_solution(run) && ran(run); })) {
        result.errors.emplace_back("no accepted solution could run here, so nothing shows that the answers are right");
    }
    if (!runs.empty())
        result.summary = plural(static_cast<std::size_t>(std::ranges::count_if(runs, ran)), "submission");
}

}  // namespace gavel
