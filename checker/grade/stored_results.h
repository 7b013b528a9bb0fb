#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "checker/cache/store.h"
#include "checker/grade/judge.h"
#include "checker/grade/key.h"

namespace gavel {

// Whether a stored result may stand in for a run.
using Trust = std::function<bool(const TestResult& known, const Test& test)>;

inline bool trust_all(const TestResult& /*known*/, const Test& /*test*/) {
    return true;
}

// Whether no expectation forbids the verdict on that test.
bool may_get(const Example& example, Verdict verdict, const Test& test);
// For one of the package's own programs. A failure that it must not have is run again by each command, as the machine
// may have been the cause. The example must outlive this.
Trust trust_expected_of(const Example& example);

// A part of every key of a time: a home folder, and the cache in it, may be shared by machines of different speeds.
const std::string& host_name();

// With a store, the test's files are read once for as long as it lives. Throws InputError.
CaseHashes hashes_of(const JudgingRules& rules, const Test& test, Store* store);

// The results of programs on one problem's tests, as every command keeps and finds them. `program` is a key of all
// that decides a verdict but for the test and the time limit. Threads share one. The problem and the store must
// outlive it.
class StoredResults {
public:
    // With no store, nothing is kept or found.
    StoredResults(const Problem& problem, Store* store);

    bool has_store() const { return store_ != nullptr; }
    // Throws InputError.
    const CaseHashes& hashes(std::size_t test) const;
    // A run that ended by itself counts under any time limit that it fits. What is not trusted is forgotten.
    std::optional<TestResult> find(const std::string& program, const Limits& limits, std::size_t test,
                                   const Trust& trust) const;
    // The `program` for the test that is judged after this one. In one process, each call bears on all that follow.
    std::string following(const std::string& program, std::size_t test, Verdict verdict) const;
    // Neither JE nor a borderline result is kept.
    void keep(const std::string& program, const Limits& limits, std::size_t test, TestResult result) const;

private:
    struct Hashed {
        std::mutex mutex;
        std::optional<CaseHashes> hashes;
    };

    StoreKey<TestResult> key(const std::string& program, Duration time_limit, std::size_t test) const;

    const Problem& problem_;
    Store* store_;
    mutable std::vector<Hashed> hashed_;
};

// `check` gives the checker's word on the output that has this key. It is kept only if it is the expected one.
TestResult remembered_check(Store& store, const Judge& judge, const CaseHashes& test, const std::string& output,
                            Verdict expected, const std::function<TestResult()>& check);

}  // namespace gavel
