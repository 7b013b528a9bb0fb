#pragma once

#include <string>

#include "checker/grade/batch/results.h"
#include "checker/support/blob.h"

namespace gavel::cli {

// For a terminal: the message, the input, both outputs with the first difference marked, and the end of stderr.
std::string format_evidence(const TestResult& result);
std::string format_explanation(const std::optional<Explanation>& explanation);
// A few lines of users' text under a label: its start, or its end. Logs and messages may have been cut before they get
// here, so these do not count the lines that they leave out.
std::string format_head(std::string_view label, std::string_view text, std::size_t lines);
std::string format_tail(std::string_view label, std::string_view text, std::size_t lines);
// These have the whole text, and do.
std::string format_head_of_whole(std::string_view label, const Blob& text, std::size_t lines);
std::string format_tail_of_whole(std::string_view label, std::string_view text, std::size_t lines);

}  // namespace gavel::cli
