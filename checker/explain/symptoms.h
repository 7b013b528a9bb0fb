#pragma once

#include <string>
#include <string_view>

#include "checker/grade/batch/results.h"

// What one failure looks like, in terms that other programs' failures can share.
namespace gavel {

struct Symptom {
    std::string words;    // true of every failure that has it: "Prints no newline at the end"
    std::string key;      // tells apart failures that have the same words
    std::string example;  // this failure's own details; may be empty
};

Symptom compile_symptom(const SubmissionResult& submission, std::string_view log);
// Of a run that crashed or broke a limit. `fault` is its line, or null.
Symptom ending_symptom(const TestResult& result, const Fault* fault);
// Of a WA. A wrong value has no words; its key stands for what was printed, or left in a file.
Symptom output_symptom(const TestResult& result);

// The line of a compiler's log that says why the build failed.
std::string first_error(std::string_view log);

}  // namespace gavel
