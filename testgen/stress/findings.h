#pragma once

#include <string_view>

#include "checker/grade/judge.h"
#include "checker/support/file_change.h"

// Keeps the cases that a search finds. Nothing here replaces a file.
namespace gavel {

// Stages <label>-<hash of the input>.in and .ans in a change of `folder`, unless the very same pair is there, and
// returns the input's path. A case with no answer is a .txt file, so that the folder stays one of whole tests.
Path stage_case(FileChange& change, const Path& folder, std::string_view label, const Case& test);
// The same as a change of its own, which lands even after Ctrl-C.
Path save_case(const Path& folder, std::string_view label, const Case& test);

// Throws InputError if something else is in its place.
void check_save_folder(const Path& folder);

}  // namespace gavel
