#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/report/feedback_summary.h"

namespace gavel::cli {

// All that is on one student's page.
struct StudentWork {
    std::vector<const SubmissionResult*> submissions;
    std::vector<const Skipped*> skipped;
};

std::map<std::string, StudentWork> work_by_student(const BatchResult& batch);
std::string feedback_page(const BatchResult& batch, const PublicNames& names, const std::string& student,
                          const StudentWork& work);

}  // namespace gavel::cli
