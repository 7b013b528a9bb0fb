#include "testgen/strength/test_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "checker/grade/grader.h"
#include "checker/grade/key.h"
#include "checker/support/hash.h"
#include "checker/support/parallel.h"

namespace gavel::strength {
namespace {

bool is_as_good(const Outcome& one, const Outcome& other) {
    return one.score == other.score && (one.score || one.passed == other.passed);
}

}  // namespace

TestSet::TestSet(Engine& engine, const Problem& problem, const Judge& judge, Memo& memo, Warn note_unchecked)
    : problem_(problem),
      judge_(judge),
      grader_(build_grader(engine, problem)),
      memo_(memo),
      note_unchecked_(std::move(note_unchecked)) {
    constexpr double bytes_a_millisecond = 20'000;
    Hasher all;
    for (const Test& test : problem.tests) {
        records_.push_back({key_of(test), 2 + static_cast<double>(fs::file_size(test.input)) / bytes_a_millisecond});
        all.add(records_.back().key);
    }
    key_ = all.hex();
}

// Of a program that fails just those tests. Where only the checker knows what a test is worth, it is worth 1.
Outcome TestSet::outcome_of(const Failed& failed) {
    const std::lock_guard lock(mutex_);
    if (const auto known = outcomes_.find(failed); known != outcomes_.end()) return known->second;
    Scoreboard board(problem_);
    const bool has_no_worth = only_checker_scores(problem_);
    for (std::size_t test = 0; test < problem_.tests.size(); ++test) {
        TestResult result{failed.contains(test) ? Verdict::WA : Verdict::AC};
        const bool needs_score = problem_.groups[problem_.tests[test].group].checker_score == CheckerScore::required;
        if (result.verdict == Verdict::AC && (has_no_worth || needs_score)) result.score = 1;
        board.record(test, result);
    }
    return outcomes_[failed] = board.outcome(grader_);
}

bool TestSet::is_caught(const Suspect& suspect, const Failed& failed) {
    if (failed.empty()) return false;
    const Outcome outcome = outcome_of(failed);
    if (outcome.verdict == Verdict::JE) return true;  // the scores tell nothing
    const auto is_met = [&](const Expectation& expectation) {
        const auto is_covered = [&](std::size_t test) { return expectation.covers(problem_.tests[test].name); };
        const bool is_too_high = expectation.tests.empty() && expectation.score && !problem_.lower_score_is_better &&
                                 outcome.score > expectation.score->most;
        return !is_too_high && std::ranges::any_of(failed, is_covered);
    };
    return !is_as_good(outcome, outcome_of({})) && std::ranges::all_of(suspect.expectations, is_met);
}

bool TestSet::would_cost(const Suspect& suspect, const Place& place) {
    if (suspect.failed_tests.empty()) return true;
    Failed more = suspect.failed_tests;
    more.insert(place.tests.begin(), place.tests.end());
    return !is_as_good(outcome_of(more), outcome_of(suspect.failed_tests));
}

bool TestSet::recall(Suspect& mutant) {
    const auto text = memo_.find({"mutant", mutant.key(judge_)});
    if (!text) return false;
    const nlohmann::json stored = nlohmann::json::parse(text->text);
    const auto status = stored["status"].get<Status>();
    Failed failed;
    for (const std::string& key : stored["failed"].get<Words>()) {
        const auto test = std::ranges::find(records_, key, &Record::key);
        if (test != records_.end()) failed.insert(static_cast<std::size_t>(test - records_.begin()));
    }
    if (status == Status::survived) {
        if (stored["tests"] != key_ || !failed.empty()) return false;
        for (std::size_t test = 0; test < records_.size(); ++test) {
            if (baseline(*mutant.solution, test) == nullptr) return false;
        }
    } else if (status != Status::not_built && !is_caught(mutant, failed)) {
        return false;
    }
    mutant.status = status;
    const std::lock_guard lock(mutex_);
    for (const std::size_t test : failed) {
        ++records_[test].runs;
        ++records_[test].catches;
    }
    return true;
}

void TestSet::settle(Suspect& suspect, Status status, const Failed& failed) {
    suspect.failed_tests = failed;
    suspect.status = status;
    if (suspect.solution == nullptr || status == Status::unjudged) return;
    Words keys;
    for (const std::size_t test : failed) keys.push_back(records_[test].key);
    memo_.save({"mutant", suspect.key(judge_)},
               nlohmann::json{{"status", status}, {"failed", keys}, {"tests", key_}}.dump());
}

std::vector<std::size_t> TestSet::order_for(const Suspect& suspect) {
    const bool large_first =
        std::ranges::count(suspect.expectations, Verdicts{Verdict::TLE}, &Expectation::required) > 0;
    std::vector<double> promise;
    const std::lock_guard lock(mutex_);
    for (std::size_t test = 0; test < records_.size(); ++test) {
        const Record& record = records_[test];
        const auto known = baselines_.find({suspect.solution, test});
        const double cost = known != baselines_.end() ? 2 + in_milliseconds(known->second.cpu) : record.cost;
        const double odds = static_cast<double>(record.catches + 1) / static_cast<double>(record.runs + 2);
        promise.push_back(large_first ? cost : odds / cost);
    }
    std::vector<std::size_t> order(records_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t test) { return promise[test]; });
    return order;
}

// Nothing if the solution fails the test.
std::optional<Baseline> TestSet::run_plain(Solution& solution, std::size_t index) {
    const Test& test = problem_.tests[index];
    CaseResult run{.test = open_case(problem_.rules, test)};
    run.result = judge_.judge(solution.program, solution.limits, run.test, &run.output);
    const Verdict verdict = run.result.verdict;
    if (verdict == Verdict::AC) return Baseline{run.result.cpu};
    if (verdict == Verdict::JE)
        throw JudgeError(fmt::format("{} on {}: {}", solution.name, test.name, run.result.message));
    if (solution.fails_a_test.exchange(true)) return std::nullopt;
    const std::lock_guard lock(mutex_);
    if (verdict == Verdict::WA || verdict == Verdict::RTE) {
        failures_.push_back({solution.name, std::move(run), test.input});
    } else {
        note_unchecked_(fmt::format("{}, as it gets {} on {}", solution.name, to_string(verdict), test.name));
    }
    return std::nullopt;
}

// Null if the solution fails the test.
const Baseline* TestSet::baseline(Solution& solution, std::size_t test) {
    {
        const std::lock_guard lock(mutex_);
        if (const auto known = baselines_.find({&solution, test}); known != baselines_.end()) return &known->second;
    }
    std::optional<Baseline> made = run_probed(judge_, solution, open_case(problem_.rules, problem_.tests[test]));
    if (!made) made = run_plain(solution, test);
    if (!made) return nullptr;
    solution.note_coverage(made->trace);
    const std::lock_guard lock(mutex_);
    return &baselines_.try_emplace({&solution, test}, std::move(*made)).first->second;
}

// `run` gives nothing if the suspect is to stay as it is.
void TestSet::run_tests(Suspect& suspect, const std::function<std::optional<Screening>(std::size_t)>& run) {
    Status status = Status::survived;
    Failed failed;
    for (const std::size_t test : order_for(suspect)) {
        const std::optional<Screening> result = run(test);
        if (!result) return;
        if (result->verdict == Verdict::CE) return settle(suspect, Status::not_built, {});
        if (result->verdict == Verdict::JE) {
            status = Status::unjudged;
            if (had_fault_.exchange(true)) continue;
            note_unchecked_(
                fmt::format("the suspects that get JE, as on {}: {}", problem_.tests[test].name, result->message));
            continue;
        }
        if (result->verdict != Verdict::AC) failed.insert(test);
        const bool catches = result->verdict != Verdict::AC && is_caught(suspect, failed);
        std::unique_lock lock(mutex_);
        ++records_[test].runs;
        if (!catches) continue;
        for (const std::size_t each : failed) ++records_[each].catches;
        lock.unlock();
        return settle(suspect, result->was_stopped ? Status::stopped : Status::caught, failed);
    }
    settle(suspect, status, failed);
}

void TestSet::try_on(Solution& solution, unsigned jobs) {
    parallel_for(jobs, records_.size(), [&](std::size_t test) {
        if (!solution.fails_a_test) run_plain(solution, test);
    });
}

void TestSet::try_on(Suspect& suspect) {
    run_tests(suspect, [&](std::size_t test) {
        return screen(judge_, suspect, open_case(problem_.rules, problem_.tests[test]), nullptr);
    });
}

void TestSet::screen_mutant(Suspect& mutant, Clock::time_point deadline) {
    run_tests(mutant, [&](std::size_t test) -> std::optional<Screening> {
        const Baseline* const known = Clock::now() > deadline ? nullptr : baseline(*mutant.solution, test);
        if (known == nullptr) return std::nullopt;
        if (known->trace.misses(mutant.mutation()->site)) return Screening();
        return screen(judge_, mutant, open_case(problem_.rules, problem_.tests[test]), known);
    });
}

std::vector<bool> TestSet::sites_missed(const Solution& solution) const {
    std::vector<bool> missed(solution.sites().size(), true);
    for (std::size_t test = 0; test < records_.size(); ++test) {
        const auto known = baselines_.find({&solution, test});
        if (known == baselines_.end()) return {};
        for (std::size_t site = 0; site < missed.size(); ++site)
            missed[site] = missed[site] && known->second.trace.misses(site);
    }
    return missed;
}

// A group must keep a test, and a test with points of its own is a part of the score.
Words TestSet::spare_tests(const std::vector<std::size_t>& needed) const {
    const auto is_useful = [&](std::size_t test) {
        return records_[test].catches > 0 || std::ranges::count(needed, test) > 0;
    };
    std::set<std::size_t> groups_with_a_test;
    for (std::size_t test = 0; test < records_.size(); ++test) {
        if (is_useful(test) && !problem_.tests[test].sample) groups_with_a_test.insert(problem_.tests[test].group);
    }
    Words spare;
    for (std::size_t at = 0; at < records_.size(); ++at) {
        const Test& test = problem_.tests[at];
        const Aggregation aggregation = problem_.groups[test.group].aggregation;
        const bool has_points =
            problem_.rules.scored && (aggregation == Aggregation::sum || aggregation == Aggregation::average);
        if (!test.sample && !has_points && !is_useful(at) && !groups_with_a_test.insert(test.group).second)
            spare.push_back(test.name);
    }
    return spare;
}

}  // namespace gavel::strength
