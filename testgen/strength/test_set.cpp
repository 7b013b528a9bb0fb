#include "testgen/strength/test_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "checker/grade/key.h"
#include "checker/support/hash.h"

namespace gavel::strength {
namespace {

// A fate is stored as a verdict. Its message is the key of the test that caught the suspect, or of all that it passed.
constexpr std::pair<Fate, Verdict> stored_fates[] = {{Fate::not_built, Verdict::CE},
                                                     {Fate::caught, Verdict::WA},
                                                     {Fate::stopped, Verdict::TLE},
                                                     {Fate::survived, Verdict::AC}};

std::string stored_key(std::string_view what, const std::string& program, const std::string& test = "") {
    return Hasher().add("strength 1").add(what).add(program).add(test).hex();
}

}  // namespace

TestSet::TestSet(const Problem& problem, const Judge& judge, Store& store, Warn warn)
    : problem_(problem), judge_(judge), store_(store), warn_(std::move(warn)) {
    constexpr double bytes_a_millisecond = 20'000;
    Hasher all;
    for (const Test& test : problem.tests) {
        records_.push_back({key_of(test), 2 + static_cast<double>(fs::file_size(test.input)) / bytes_a_millisecond});
        all.add(records_.back().key);
    }
    key_ = all.hex();
}

bool TestSet::recall(Suspect& suspect) {
    const std::optional<TestResult> stored = store_.find(stored_key("fate", suspect.key(judge_)));
    const auto* const row = stored ? std::ranges::find(stored_fates, stored->verdict, &std::pair<Fate, Verdict>::second)
                                   : std::end(stored_fates);
    if (row == std::end(stored_fates)) return false;
    if (const auto test = std::ranges::find(records_, stored->message, &Record::key); test != records_.end()) {
        const std::lock_guard lock(mutex_);
        ++test->runs;
        ++test->catches;
    } else if (row->first != Fate::not_built && stored->message != key_) {
        return false;
    }
    for (std::size_t test = 0; row->first == Fate::survived && suspect.solution != nullptr && test < records_.size();
         ++test) {
        if (baseline(*suspect.solution, test) == nullptr) return false;
    }
    suspect.fate = row->first;
    return true;
}

void TestSet::settle(Suspect& suspect, Fate fate, std::optional<std::size_t> test) {
    suspect.fate = fate;
    const auto* const row = std::ranges::find(stored_fates, fate, &std::pair<Fate, Verdict>::first);
    if (row == std::end(stored_fates)) return;
    store_.save(stored_key("fate", suspect.key(judge_)),
                {.verdict = row->second, .message = test ? records_[*test].key : key_});
    const std::lock_guard lock(mutex_);
    if (test) ++records_[*test].catches;
}

std::vector<std::size_t> TestSet::order_for(const Suspect& suspect) {
    const bool large_first = suspect.expects_time_out;
    std::vector<double> promise;
    const std::lock_guard lock(mutex_);
    for (std::size_t test = 0; test < records_.size(); ++test) {
        const Record& record = records_[test];
        const auto known = baselines_.find({suspect.solution, test});
        const double cost = known != baselines_.end() ? 2 + in_milliseconds(known->second.result.cpu) : record.cost;
        const double odds = static_cast<double>(record.catches + 1) / static_cast<double>(record.runs + 2);
        promise.push_back(large_first ? cost : odds / cost);
    }
    std::vector<std::size_t> order(records_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t test) { return promise[test]; });
    return order;
}

// The trace is kept in the two messages, which an accepted run has no use for.
Baseline TestSet::stored_baseline(Solution& solution, std::size_t test) {
    Hasher sites;
    for (const Site& site : solution.sites()) sites.add(site.begin);
    const std::string key = stored_key(sites.hex(), judge_.key(solution.program, solution.limits), records_[test].key);
    if (const auto stored = store_.find(key)) {
        return {*stored, {}, {stored->message, stored->team_message}, stored->score.has_value()};
    }
    Baseline made = run_baseline(judge_, solution, open_case(problem_.rules, problem_.tests[test]));
    if (made.result.verdict == Verdict::JE)
        throw JudgeError(fmt::format("{} on {}: {}", solution.name, problem_.tests[test].name, made.result.message));
    if (made.result.verdict != Verdict::AC) return made;
    made.output = {};
    store_.save(key, {.verdict = Verdict::AC,
                      .cpu = made.result.cpu,
                      .message = made.trace.counts,
                      .team_message = made.trace.path,
                      .score = made.probes_work ? std::optional(1.0) : std::nullopt});
    return made;
}

// Null if the solution fails the test.
const Baseline* TestSet::baseline(Solution& solution, std::size_t test) {
    {
        const std::lock_guard lock(mutex_);
        if (const auto known = baselines_.find({&solution, test}); known != baselines_.end()) return &known->second;
    }
    Baseline made = stored_baseline(solution, test);
    const Verdict verdict = made.result.verdict;
    solution.note_coverage(made.trace);
    const std::lock_guard lock(mutex_);
    if (verdict == Verdict::AC) return &baselines_.try_emplace({&solution, test}, std::move(made)).first->second;
    if (solution.fails_a_test.exchange(true)) return nullptr;
    if (verdict == Verdict::WA || verdict == Verdict::RTE) {
        failures_.push_back({&solution, test, std::move(made)});
    } else {
        warn_(fmt::format("{} is left out, as it gets {} on {}", solution.name, to_string(verdict),
                          problem_.tests[test].name));
    }
    return nullptr;
}

void TestSet::try_on(Suspect& suspect, Clock::time_point deadline) {
    Fate fate = Fate::survived;
    for (const std::size_t test : order_for(suspect)) {
        if (Clock::now() > deadline) return;
        const Baseline* known = nullptr;
        if (suspect.solution != nullptr) {
            known = baseline(*suspect.solution, test);
            if (known == nullptr) return;
            if (known->trace.misses(suspect.mutation()->site)) continue;
        }
        const Screening screening = screen(judge_, suspect, open_case(problem_.rules, problem_.tests[test]), known);
        if (screening.verdict == Verdict::CE) return settle(suspect, Fate::not_built);
        {
            const std::lock_guard lock(mutex_);
            ++records_[test].runs;
        }
        if (screening.verdict == Verdict::JE) {
            fate = Fate::unjudged;
            if (warned_of_fault_.exchange(true)) continue;
            warn_(fmt::format("a suspect gets JE on {}, and no such run counts for or against it: {}",
                              problem_.tests[test].name, screening.message));
        } else if (screening.verdict != Verdict::AC) {
            return settle(suspect, screening.was_stopped ? Fate::stopped : Fate::caught, test);
        }
    }
    settle(suspect, fate);
}

bool TestSet::confirm_survival(Suspect& suspect) {
    if (suspect.solution == nullptr) return true;
    const std::string key = stored_key("passes", suspect.key(judge_), key_);
    if (store_.find(key)) return true;
    for (const std::size_t test : order_for(suspect)) {
        const Verdict verdict = judge_.judge(*suspect.program(), suspect.limits, problem_.tests[test]).verdict;
        if (verdict == Verdict::AC) continue;
        settle(suspect, verdict == Verdict::JE ? Fate::unjudged : Fate::caught, test);
        return false;
    }
    store_.save(key, {.verdict = Verdict::AC});
    return true;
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

}  // namespace gavel::strength
