#pragma once

#include <string>

#include "cli/command.h"
#include "cli/console.h"
#include "workflow/stress.h"

namespace gavel::cli {

Exit stress_exit_status(const StressReport& report);

// Of the limit that `report.worst` names, from 0 to 1.
double share_of_limit(const StressReport& report, const CaseResult& tried_case);

// "sol.cpp on sum: time limit 1 s, memory limit 256 MiB, ", `more`, and the isolation.
std::string format_solution_heading(const BuiltSolution& solution, std::string_view more = "");
// "WA  wrong answer on sample-1"
std::string format_verdict_line(Verdict verdict, const std::string& where = "");
std::string format_compile_error(const std::string& log);

// The fault, if any, is left for standard error.
std::string format_stress_report(const StressReport& report);
std::string format_stress_outcome(const StressReport& report);  // the same with no heading
Json stress_report_to_json(const StressReport& report);

}  // namespace gavel::cli
