#pragma once

#include "workflow/stress.h"

namespace gavel {

// The findings in the job's folder that are for its problem, the newest first. Many problems may share the folder, so
// the command beside each finding says whose it is. `Test::sample` is set for one that was pasted.
std::vector<Test> saved_findings(const StressJob& job, const Problem& problem);

// Makes a saved case one of those, even if it was first found for another problem.
void claim_finding(const StressJob& job, const Path& input);
// Returns the input's path.
Path save_pasted_finding(const StressJob& job, const Case& test);

}  // namespace gavel
