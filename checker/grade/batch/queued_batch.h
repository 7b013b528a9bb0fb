#pragma once

#include <map>
#include <string>
#include <vector>

#include "checker/grade/batch/batch.h"
#include "checker/grade/stored_results.h"

namespace gavel {

// A batch that workers run. They have no store, so their results are kept and found here. One thread calls it.
class QueuedBatch final : public Batch {
public:
    QueuedBatch(const Problem& problem, const Languages& languages, const std::vector<Submission>& submissions,
                BatchOptions options, Store* store, Trust trust)
        : Batch(problem, languages, submissions, std::move(options)),
          stored_(problem, store),
          trust_(std::move(trust)) {}

    void narrow(std::size_t job, const std::string& key, std::vector<std::size_t>& tests) override {
        // Other machines have other timings, so their results are kept apart from this one's. The key has the limits.
        keys_[job] = "queue " + key;
        std::vector<std::size_t> to_run;
        for (const std::size_t test : tests) {
            if (!wanted(job, test)) continue;
            const std::optional<TestResult> known = stored_.find(keys_[job], {}, test, trust_);
            known ? Batch::record(job, test, *known) : to_run.push_back(test);
        }
        tests = std::move(to_run);
    }

    void record(std::size_t job, std::size_t test, const TestResult& result) override {
        Batch::record(job, test, result);
        if (keys_.contains(job)) stored_.keep(keys_[job], {}, test, result);
    }

private:
    StoredResults stored_;
    Trust trust_;
    std::map<std::size_t, std::string> keys_;
};

}  // namespace gavel
