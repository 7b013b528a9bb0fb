#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/problem/problem.h"
#include "checker/support/file_change.h"

// The plain folders that a contestant keeps beside a solution.
namespace gavel {

struct SampleText {
    std::string input;
    std::optional<std::string> answer;
};

struct SavedSample {
    Path input;
    bool has_other_answer = false;  // it was there already, and was left as it is
};

// Stages PREFIXsample-N.in and .ans under the first free numbers, but not for an input that one has already. The change
// is of `folder`, and the prefix may name a folder in that. Replaces no file.
std::vector<SavedSample> stage_samples(FileChange& change, const Path& folder, const std::string& prefix,
                                       const std::vector<SampleText>& samples);
// Writes NAME.ans, if `input_file` is a NAME.in that holds this input and has none. Returns whether it did.
bool add_answer(const Path& input_file, const std::string& input, const std::string& answer);

// One folder may hold a whole contest. With b.cpp in it, b.in, b2.in and b-sample-1.in are no tests for a.cpp.
void leave_out_others_tests(std::vector<Test>& tests, const Path& solution);
// Whether the folder states no limit or checker, so that judging goes the same without it.
bool has_only_tests(const Path& folder);

// Starts with "./" or "/", so that it is never taken for a bundled problem.
Path folder_of_solution(const Path& solution);
// The folders beside the solution that have a gavel.yaml, by name.
std::vector<Path> problems_beside(const Path& solution);
// As b.cpp is for b, B and B-Two-Arrays.
bool is_named_for(const Path& solution, const Path& folder);
// The folder beside the solution that it is named for; of several, the one that was changed last.
std::optional<Path> problem_named_by(const Path& solution);

}  // namespace gavel
