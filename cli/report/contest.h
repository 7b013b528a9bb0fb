#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "workflow/verify/contest.h"

namespace gavel::cli {

std::string contest_problem_text(const ContestProblem& problem);
std::string contest_table(const std::vector<ContestProblem>& contest);
Json contest_json(const std::vector<ContestProblem>& contest);

}  // namespace gavel::cli
