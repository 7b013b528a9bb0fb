#include "testgen/strength/test_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "checker/grade/grader.h"
#include "checker/support/hash.h"

namespace gavel::strength {
namespace {

struct JudgedMutant {
    Status status = Status::untried;
    Words failed;       // the keys of those tests
    std::string tests;  // the key of all that there were
};

GAVEL_FIELDS(JudgedMutant, status, failed, tests)

StoreKey<JudgedMutant> key_of_mutant(const Judge& judge, const Suspect& mutant) {
    return store_key<JudgedMutant>("mutant 2", judge.key(mutant.solution->program, mutant.limits), mutant.number);
}

// The machine may have been the cause of a stored failure.
bool trust_passes(const TestResult& known, const Test& /*test*/) {
    return known.verdict == Verdict::AC;
}

bool is_as_good(const Outcome& one, const Outcome& other) {
    return one.score == other.score && (one.score || one.passed == other.passed);
}

}  // namespace

TestSet::TestSet(Subject& subject) : subject_(subject), grader_(build_grader(runner_.engine(), problem_)) {
    constexpr double bytes_a_millisecond = 20'000;
    Hasher all;
    for (std::size_t test = 0; test < problem_.tests.size(); ++test) {
        const Test& stored = problem_.tests[test];
        const auto size =
            static_cast<double>(stored.in_memory ? stored.in_memory->input.size().count : fs::file_size(stored.input));
        records_.push_back({Hasher().add(encode(runner_.hashes(test))).hex(), 2 + size / bytes_a_millisecond});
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
    const std::optional<JudgedMutant> stored = subject_.store.find(key_of_mutant(runner_.judge(), mutant));
    if (!stored) return false;
    Failed failed;
    for (const std::string& key : stored->failed) {
        const auto test = std::ranges::find(records_, key, &Record::key);
        if (test != records_.end()) failed.insert(static_cast<std::size_t>(test - records_.begin()));
    }
    if (stored->status == Status::survived) {
        if (stored->tests != key_ || !failed.empty()) return false;
        for (std::size_t test = 0; test < records_.size(); ++test) {
            if (baseline(*mutant.solution, test) == nullptr) return false;
        }
    } else if (stored->status != Status::not_built && !is_caught(mutant, failed)) {
        return false;
    }
    mutant.status = stored->status;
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
    subject_.store.save(key_of_mutant(runner_.judge(), suspect), {status, keys, key_});
}

// A submission takes the order of `grade` and `verify`, so that it needs just the results that they have stored.
std::vector<std::size_t> TestSet::order_for(const Suspect& suspect) {
    std::vector<std::size_t> order(records_.size());
    std::iota(order.begin(), order.end(), 0);
    if (suspect.solution == nullptr) return order;
    const auto& baselines = suspect.solution->baselines;
    const std::lock_guard lock(mutex_);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t test) {
        const Record& record = records_[test];
        const auto known = baselines.find(test);
        const double cost = known != baselines.end() ? 2 + in_milliseconds(known->second.cpu) : record.cost;
        return static_cast<double>(record.catches + 1) / static_cast<double>(record.runs + 2) / cost;
    });
    return order;
}

bool TestSet::passes(Solution& solution, std::size_t test, const TestResult& result) {
    const std::string& name = problem_.tests[test].name;
    if (result.verdict == Verdict::AC) return true;
    if (result.verdict == Verdict::JE)
        throw JudgeError(fmt::format("{} on {}: {}", solution.name, name, result.message));
    if (solution.fails_a_test.exchange(true)) return false;
    if (result.verdict == Verdict::WA || result.verdict == Verdict::RTE) {
        CaseResult run{0, open_case(problem_.rules, problem_.tests[test]), result};
        runner_.judge().judge(solution.program, solution.limits, run.test, &run.output);  // a result has only a part
        subject_.answers_in_doubt = true;
        subject_.note_failure({.program = solution.name,
                               .failure = std::move(run),
                               .saved = problem_.tests[test].input,
                               .on_stored_test = true});
    } else {
        subject_.note_unchecked(fmt::format("{}, as it gets {} on {}", solution.name, to_string(result.verdict), name));
    }
    return false;
}

// Null if the solution fails the test.
const Baseline* TestSet::baseline(Solution& solution, std::size_t test) {
    std::unique_lock lock(mutex_);
    if (solution.baselines.contains(test)) return &solution.baselines[test];
    lock.unlock();
    const auto key = store_key<Baseline>("coverage", host_name(),
                                         runner_.judge().key(solution.program, solution.limits), records_[test].key);
    std::optional<Baseline> made = subject_.store.find(key);
    if (!made) {
        made = solution.run_probed(open_case(problem_.rules, problem_.tests[test]));
        if (made) subject_.store.save(key, *made);
    }
    if (!made) {
        const TestResult result = runner_.run_test({solution.program, solution.limits, {}, trust_passes}, test);
        if (!passes(solution, test, result)) return nullptr;
        made = Baseline{result.cpu};
    }
    lock.lock();
    return &solution.baselines.try_emplace(test, std::move(*made)).first->second;
}

void TestSet::try_on(Suspect& suspect, std::optional<Clock::time_point> screen_until) {
    if (!screen_until && suspect.program() == nullptr) return settle(suspect, Status::not_built, {});
    Status status = Status::survived;
    bool was_stopped = false;
    Failed failed;
    for (const std::size_t test : order_for(suspect)) {
        Screening screening;
        if (screen_until) {
            const Baseline* const known = Clock::now() > *screen_until ? nullptr : baseline(*suspect.solution, test);
            if (known == nullptr) return;
            if (!known->trace.misses(suspect.mutation()->site))
                screening = suspect.screen(runner_.judge(), open_case(problem_.rules, problem_.tests[test]), known);
        } else {
            screening.result = runner_.run_test({*suspect.program(), suspect.limits, {}, suspect.trust}, test);
        }
        const TestResult& result = screening.result;
        if (result.verdict == Verdict::CE) return settle(suspect, Status::not_built, {});
        if (result.verdict == Verdict::JE) {
            status = Status::unjudged;
            if (had_fault_.exchange(true)) continue;
            subject_.note_unchecked(
                fmt::format("the suspects that get JE, as on {}: {}", problem_.tests[test].name, result.message));
            continue;
        }
        suspect.most_cpu = std::max(suspect.most_cpu, result.cpu);
        if (result.verdict != Verdict::AC) failed.insert(test);
        was_stopped |= screening.was_stopped;
        const bool catches = result.verdict != Verdict::AC && is_caught(suspect, failed);
        std::unique_lock lock(mutex_);
        ++records_[test].runs;
        if (!catches) continue;
        for (const std::size_t each : failed) ++records_[each].catches;
        lock.unlock();
        return settle(suspect, was_stopped ? Status::stopped : Status::caught, failed);
    }
    settle(suspect, status, failed);
}

void TestSet::try_on(Solution& solution) {
    Job job = runner_.job_for(solution.program);
    job.trust = trust_passes;
    job.wanted = [&](std::size_t) { return !solution.fails_a_test; };
    job.on_result = [&](std::size_t test, const TestResult& result) { passes(solution, test, result); };
    runner_.run(job);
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
