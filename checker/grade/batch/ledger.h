#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "checker/language/source.h"
#include "checker/problem/verdict.h"
#include "checker/sandbox/run.h"

namespace gavel {

// The seam between knowing what to grade and running it. A job is one submission, and jobs are numbered from 0.
// Whoever runs a job calls, from any threads: open, built, narrow, wanted and record for each test, and finish.
// An exception from any of these ends the whole batch.
class Ledger {
public:
    struct Compilation {
        std::string log;
        std::string worker;                  // empty for this host
        std::optional<Isolation> isolation;  // of that worker
    };

    virtual ~Ledger() = default;

    virtual std::size_t size() const = 0;
    // Nothing if the job is over already, as when its language is not allowed.
    virtual std::optional<SourceFiles> open(std::size_t job) = 0;
    // Takes out the tests whose results are known elsewhere. `key` is the Judge's for the program.
    virtual void narrow(std::size_t /*job*/, const std::string& /*key*/, std::vector<std::size_t>& /*tests*/) {}
    // False once the test cannot change the outcome.
    virtual bool wanted(std::size_t job, std::size_t test) const = 0;
    // Only the first result of a test counts.
    virtual void record(std::size_t job, std::size_t test, const TestResult& result) = 0;
    // At any time between open and the job's end.
    virtual void built(std::size_t job, const Compilation& compilation) = 0;
    // Each opened job ends with one of these two. A job that lacks the result of a wanted test finishes as JE.
    virtual void finish(std::size_t job) = 0;
    virtual void reject(std::size_t job, Verdict verdict, const std::string& reason) = 0;  // CE or JE
};

}  // namespace gavel
