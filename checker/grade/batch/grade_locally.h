#pragma once

#include "checker/grade/batch/ledger.h"
#include "checker/grade/runner.h"

namespace gavel {

// Builds and runs every submission of the ledger on this host. A fault in one is its JE.
// Throws Interrupted, and whatever the ledger throws.
void grade_locally(const Runner& runner, Ledger& ledger, const Trust& trust = trust_all, bool keeps_results = true);

}  // namespace gavel
