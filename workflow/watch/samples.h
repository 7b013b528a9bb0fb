#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/support/file.h"

// The plain folders that a contestant keeps beside a solution.
namespace gavel {

struct SavedSample {
    Path input;
    bool has_other_answer = false;  // it was there already, and was left as it is
};

// Writes sample-N.in and .ans under the first free number, unless a sample has this input. Replaces no file.
SavedSample save_sample(const Path& folder, const std::string& input, const std::optional<std::string>& answer);

// Starts with "./" or "/", so that it is never taken for a bundled problem.
Path folder_of_solution(const Path& solution);
// The folders beside the solution that have a gavel.yaml, by name.
std::vector<Path> problems_beside(const Path& solution);
// As b.cpp is for b, B and B-Two-Arrays.
bool is_named_for(const Path& solution, const Path& folder);
// The folder beside the solution that it is named for; of several, the one that was changed last.
std::optional<Path> problem_named_by(const Path& solution);

}  // namespace gavel
