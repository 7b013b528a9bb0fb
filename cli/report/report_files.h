#pragma once

#include "checker/grade/batch/results.h"
#include "cli/command.h"

// The flags that ask for reports in files.
namespace gavel::cli {

Flags report_file_flags();
bool wants_report_files(const Arguments& arguments);
// Call it before the work. Throws InputError for a path that cannot be written, or that holds a program or a test.
void check_report_files(const Arguments& arguments, const Problem& problem, const Languages& languages);
void write_report_files(const Arguments& arguments, const BatchResult& batch);
// Throws InputError if the file cannot be written, or is a program or a part of the problem.
void check_report_file(const Path& file, const Problem& problem, const Languages& languages);

}  // namespace gavel::cli
