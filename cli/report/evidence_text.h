#pragma once

#include <string>

#include "checker/grade/batch/results.h"

namespace gavel::cli {

// For a terminal: the message, the input, both outputs with the first difference marked, and the end of stderr.
std::string format_evidence(const TestResult& result);
std::string format_explanation(const std::optional<Explanation>& explanation);
// A few lines of users' text under a label: its start, or its end.
std::string format_head(std::string_view label, std::string_view text, std::size_t lines);
std::string format_tail(std::string_view label, std::string_view text, std::size_t lines);

}  // namespace gavel::cli
