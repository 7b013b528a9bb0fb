#pragma once

#include <string>

#include "checker/grade/batch/results.h"
#include "cli/report/output_change.h"

namespace gavel::cli {

// Stages a page for each student, and removes none. A student keeps the file of an earlier run, and never gets one
// that is another's. Returns the names of the folder's other pages.
Words stage_feedback_pages(OutputChange& change, const Path& folder, const BatchResult& batch,
                           const std::string& subject);

}  // namespace gavel::cli
