#pragma once

#include <map>

#include "checker/cache/store.h"
#include "testgen/strength/suspect.h"

namespace gavel::strength {

// A problem's stored tests, as a trap for suspects. What they catch is kept in the results store for later runs.
// Threads share one. The problem and the judge must outlive it.
class TestSet {
public:
    TestSet(const Problem& problem, const Judge& judge, Store& store, Warn warn);

    // Gives the suspect the fate that an earlier run found, if that still holds.
    bool recall(Suspect& suspect);
    // Gives it its fate, unless `deadline` comes first or its solution fails a test.
    void try_on(Suspect& suspect, Clock::time_point deadline);
    // Whether a survivor also passes in a normal build, under the problem's own limits. If not, it gets its new fate.
    bool confirm_survival(Suspect& suspect);

    // A solution with a wrong answer or a crash on a test.
    struct Failure {
        const Solution* solution = nullptr;
        std::size_t test = 0;
        Baseline run;
    };

    // These are for when no thread is at work.
    const std::vector<Failure>& failures() const { return failures_; }
    // By site; empty unless the solution has run on every test.
    std::vector<bool> sites_missed(const Solution& solution) const;
    bool has_caught_any(std::size_t test) const { return records_[test].catches > 0; }

private:
    struct Record {
        std::string key;
        double cost = 0;  // in about milliseconds
        std::uint64_t runs = 0;
        std::uint64_t catches = 0;
    };

    std::vector<std::size_t> order_for(const Suspect& suspect);
    const Baseline* baseline(Solution& solution, std::size_t test);
    Baseline stored_baseline(Solution& solution, std::size_t test);
    void settle(Suspect& suspect, Fate fate, std::optional<std::size_t> test = std::nullopt);

    const Problem& problem_;
    const Judge& judge_;
    Store& store_;
    Warn warn_;
    std::string key_;  // of all the tests
    std::atomic<bool> warned_of_fault_{false};
    std::mutex mutex_;
    std::vector<Record> records_;
    std::map<std::pair<const Solution*, std::size_t>, Baseline> baselines_;
    std::vector<Failure> failures_;
};

}  // namespace gavel::strength
