#pragma once

#include <optional>
#include <string_view>

#include "checker/grade/batch/results.h"
#include "checker/grade/judge.h"

namespace gavel {

// The first RTE or WA of a C or C++ submission; null if there is none, or if a hint has named the cause.
const TestRecord* explainable_failure(const SubmissionResult& result, bool crashes_only = false);

// Rebuilds the source with sanitizers and the library's assertions, and runs it on that test. There is always an
// explanation, if only that nothing was found. Throws only Interrupted.
Explanation explain_failure(Engine& engine, const Problem& problem, const Judge& judge, const Source& source,
                            const TestRecord& failure);
// The same for a case that is no test of the problem.
Explanation explain_case(Engine& engine, const JudgingRules& rules, const Judge& judge, const SourceFiles& source,
                         const Case& test);

}  // namespace gavel
