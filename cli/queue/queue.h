#pragma once

#include <functional>
#include <memory>

#include "checker/grade/batch/ledger.h"
#include "cli/queue/flags.h"
#include "testgen/stress/range.h"

// The commands' way to cluster/. A build has either with_nats.cpp or without_nats.cpp behind it.
namespace gavel::cli {

// The workers behind --queue. cluster/jobs/ has the contracts.
class Queue {
public:
    virtual ~Queue() = default;

    virtual void grade(const Problem& problem, const Languages& languages, Ledger& ledger, bool all_tests,
                       const std::function<void(std::size_t)>& progress) = 0;
    virtual std::unique_ptr<RangeRunner> runner(const Problem& problem, const Languages& languages,
                                                const CaseSpec& spec, const SourceFiles& solution) = 0;
};

// Null without --queue. It connects and waits for a worker, and it takes the secrets out of the environment, so call
// it before starting any program.
std::unique_ptr<Queue> queue_from(const Arguments& arguments);

Exit run_worker(const Arguments& arguments);

}  // namespace gavel::cli
