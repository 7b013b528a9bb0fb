#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "testgen/stress/search.h"
#include "testgen/stress/stress_test.h"

// The unit of work in a stress test. It needs only a StressTest, so it can run here or on another machine.
namespace gavel {

enum class Cost { time, memory };

struct CaseRange {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    bool keep_going = false;    // past a failure
    std::optional<Cost> worst;  // also return the accepted cases that cost most of this
};

// Which cases had an answer to check the output by.
struct Checked {
    std::map<std::string, std::uint64_t> unanswered;  // how many had none, by the reason
    Bytes largest_size;                               // of an input that had one
    std::uint64_t largest = 0;

    void add(const Checked& more);
};

struct RangeResult {
    std::uint64_t tried = 0;            // from the start of the range
    std::vector<std::uint64_t> failed;  // the numbers of those that failed
    std::optional<CaseResult> first_failure;
    std::vector<CaseResult> costliest;  // a few, the worst first
    Duration most_cpu{};
    Bytes most_memory;
    std::vector<std::string> inputs;     // fingerprints of the generated ones, to notice repeats
    std::optional<std::string> fault;    // on our side, in the case after those tried
    std::string worker;                  // empty for this host
    std::optional<Isolation> isolation;  // of that worker
    Checked checked;
};

// Tries the cases in order, until a fault, a failure that ends the range, or one that is not wanted.
// Throws only Interrupted.
RangeResult run_range(const StressTest& tester, const CaseRange& range, const Wanted& wanted);

// Adds the case to a list such as RangeResult::costliest, if it belongs there.
void keep_if_costly(std::vector<CaseResult>& costliest, const CaseResult& tried_case, Cost cost);

// Where a search sends its ranges.
class RangeRunner {
public:
    virtual ~RangeRunner() = default;

    // How many threads call run() at once.
    virtual unsigned lanes() const = 0;
    // How many ranges may be under way just now, if that is fewer.
    virtual unsigned capacity() const { return lanes(); }
    // How many cases the next range should have. A search that is out of time still waits for the ranges it began.
    virtual std::uint64_t range_size() = 0;
    // As run_range(). It may throw JudgeError, and may return any result once `range.first` is not wanted.
    virtual RangeResult run(const CaseRange& range, const Wanted& wanted) = 0;
    // The search has ended, so any range that is still running can be dropped.
    virtual void close() {}
};

class LocalRunner : public RangeRunner {
public:
    LocalRunner(const StressTest& tester, unsigned jobs) : tester_(tester), jobs_(jobs) {}

    unsigned lanes() const override { return jobs_; }
    std::uint64_t range_size() override { return 1; }
    RangeResult run(const CaseRange& range, const Wanted& wanted) override { return run_range(tester_, range, wanted); }

private:
    const StressTest& tester_;
    unsigned jobs_;
};

}  // namespace gavel
