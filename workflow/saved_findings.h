#pragma once

#include "workflow/stress.h"

// The folder of findings. Many problems may share it, so NAME.owners beside each finding says whose it is.
namespace gavel {

constexpr std::string_view pasted_label = "pasted";

// Throws InputError if something else is in its place.
void check_save_folder(const Path& folder);

// Saves a case that is nobody's, even after Ctrl-C, and returns its input's path. It replaces no file.
Path save_case(const Path& folder, std::string_view label, const Case& test);

// What an input that no validator has passed rests on. Nothing for any other input.
using Guess = std::optional<std::vector<Assumed>>;

struct FoundCase {
    Case test;
    Guess guess;
};

// Saves the case for the job's problem, with its replay command and any case that it was shrunk from, even after
// Ctrl-C. Throws InputError and JudgeError, and then nothing is saved.
SavedFinding save_finding(const StressJob& job, std::string_view label, const FoundCase& found,
                          const FoundCase* original, const Warn& warn);

// From NAME.guess beside a saved input. Throws InputError if that is malformed.
Guess saved_guess(const Path& input);

// Those for the job's problem, the newest first. `Test::sample` is set for one that was pasted.
std::vector<Test> saved_findings(const StressJob& job, const Problem& problem, const Warn& warn);

}  // namespace gavel
