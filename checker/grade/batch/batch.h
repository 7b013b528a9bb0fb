#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "checker/grade/batch/ledger.h"
#include "checker/grade/batch/results.h"
#include "checker/submissions/discover.h"

namespace gavel {

struct BatchProgress {
    std::size_t tests_done = 0;
    std::size_t tests = 0;  // not counting those that are known to need no run
    std::size_t submissions_done = 0;
};

struct BatchOptions {
    bool all_tests = false;  // go on past a failure
    Grader grader;
    std::function<void(const BatchProgress&)> progress;
};

// The ledger of one `grade` command: applies the problem's rules, and gathers the results.
// All that it is given must outlive it.
class Batch : public Ledger {
public:
    Batch(const Problem& problem, const Languages& languages, const std::vector<Submission>& submissions,
          BatchOptions options);
    ~Batch() override;

    std::size_t size() const override { return submissions_.size(); }
    std::optional<SourceFiles> open(std::size_t job) override;
    void built(std::size_t job, const Compilation& compilation) override;
    bool wanted(std::size_t job, std::size_t test) const override;
    void record(std::size_t job, std::size_t test, const TestResult& result) override;
    void finish(std::size_t job) override;
    void reject(std::size_t job, Verdict verdict, const std::string& reason) override;

    // Once every job has ended. The caller fills in the isolation and the skipped files.
    BatchResult take_result() { return std::move(result_); }

private:
    struct OpenJob;

    Outcome conclude(const OpenJob& state, std::vector<TestRecord>& tests) const;
    void close(std::size_t job, Outcome outcome);

    const Problem& problem_;
    const Languages& languages_;
    const std::vector<Submission>& submissions_;
    BatchOptions options_;

    mutable std::mutex mutex_;
    std::vector<std::unique_ptr<OpenJob>> open_;  // null before a job is opened and after it has ended
    BatchProgress progress_;
    BatchResult result_;
};

}  // namespace gavel
