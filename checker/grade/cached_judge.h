#pragma once

#include "checker/cache/memo.h"
#include "checker/grade/stored_results.h"

namespace gavel {

// TRANSITIONAL: use remembered_check().
struct CachedJudge {
    CachedJudge(const Judge& judge, Store& store) : judge_(judge), store_(store) {}
    TestResult check(const CaseHashes& hashes, const std::string& output, Verdict expected,
                     const std::function<TestResult()>& judge) const {
        return remembered_check(store_, judge_, hashes, output, expected, judge);
    }
    const Judge& judge_;
    Store& store_;
};

}  // namespace gavel
