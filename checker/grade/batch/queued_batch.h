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
          trust_(std::move(trust)),
          one_process_(in_one_process(problem.rules)) {}

    void narrow(std::size_t job, const std::string& key, std::vector<std::size_t>& tests) override {
        // Other machines have other timings, so their results are kept apart from this one's. The key has the limits.
        keys_[job] = "queue " + key;
        std::vector<std::size_t> to_run;
        std::string program = keys_[job];
        for (const std::size_t test : tests) {
            if (!wanted(job, test)) continue;
            const std::optional<TestResult> known = stored_.find(program, {}, test, trust_);
            if (!known && one_process_) return;  // the process must make the earlier calls too
            if (known) program = stored_.following(program, test, known->verdict);
            known ? Batch::record(job, test, *known) : to_run.push_back(test);
        }
        tests = std::move(to_run);
    }

    void record(std::size_t job, std::size_t test, const TestResult& result) override {
        Batch::record(job, test, result);
        if (!keys_.contains(job)) return;
        stored_.keep(keys_[job], {}, test, result);
        keys_[job] = stored_.following(keys_[job], test, result.verdict);
    }

private:
    StoredResults stored_;
    Trust trust_;
    bool one_process_;
    std::map<std::size_t, std::string> keys_;
};

}  // namespace gavel
