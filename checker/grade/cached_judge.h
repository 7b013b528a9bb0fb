#pragma once

#include <functional>
#include <string>
#include <vector>

#include "checker/cache/memo.h"
#include "checker/grade/judge.h"

// Judging a problem's own programs and answers, without doing again what has been done.
namespace gavel {

// A case by its contents, so that renaming or copying a test costs no run.
struct CaseHashes {
    std::string input;
    std::string answer;
    std::string options;  // those that a submission or a checker sees
};

std::string hash_of_options(const TestOptions& options);
CaseHashes hashes_of(const Case& test);
// By test. Throws InputError.
std::vector<CaseHashes> hash_tests(const Problem& problem, unsigned jobs);

// Whether no expectation forbids the verdict on that test.
bool may_get(const Example& example, Verdict verdict, const Test& test);

struct CachedResult : TestResult {
    bool stored = false;  // by an earlier command, and not run again
};

// Threads share one. The judge and the memo must outlive it. Results come without their evidence.
class CachedJudge {
public:
    CachedJudge(const Judge& judge, Memo& memo);

    // A run that ended by itself counts under any time limit that it fits. A failure that the example
    // must not have is run again each time, as the machine may have been the cause.
    CachedResult run(const Example& example, const Program& program, const Limits& limits, const Test& test,
                     const CaseHashes& hashes) const;
    // `judge` gives the checker's word on the output with this hash. It is kept only if it is the expected one.
    TestResult check(const CaseHashes& hashes, const std::string& output, Verdict expected,
                     const std::function<TestResult()>& judge) const;

private:
    std::optional<CachedResult> recall(const Words& key) const;
    void keep(const Words& key, const TestResult& result) const;

    const Judge& judge_;
    Memo& memo_;
    std::string host_;
};

}  // namespace gavel
