#pragma once

#include "checker/grade/batch/ledger.h"
#include "checker/grade/judge.h"

namespace gavel {

// Builds and runs every job of the ledger on this host. Each of `workers` threads takes a job of its own, so that no
// test is run in vain; once no job is left, they share the tests of those that are still going.
// A fault in one job is that job's JE. Throws Interrupted, and whatever the ledger throws.
void run_jobs(Engine& engine, const Problem& problem, const Judge& judge, Ledger& ledger, unsigned workers);

}  // namespace gavel
