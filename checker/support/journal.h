#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "checker/support/error.h"
#include "checker/support/file.h"

// How a FileChange lands. Its drafts wait in a hidden folder. Once a journal stands beside them, the change is decided,
// and whoever next locks the folder can finish it: a draft that is still there has not landed yet.
namespace gavel::journal {

constexpr std::string_view staging_name = ".gavel-change";

struct Step {
    std::string name;   // within the folder
    std::string draft;  // its name in the staging folder; empty for a removal
    std::string stamp;  // of the file that the step may replace or remove
};

// The size and time of a file, which change when it is edited. Empty if nothing has that name.
std::string stamp_of(const Path& path);
// A name beside `path` that nothing has: marks.kept.csv, or for a test 1.in.edited, which no loader takes for one.
Path name_to_keep(const Path& path, bool is_test);

// Keeps other changes out of the folder. Throws InputError if one is still there after `patience`.
Fd lock(const Path& folder, std::chrono::seconds patience);
// With the lock held. Throws InputError and JudgeError, and the message says whether anything has changed.
void land(const Path& folder, std::vector<Step> steps, const Warn& warn);
// With the lock held: finishes a change that was decided, and drops the drafts of one that was not.
void recover(const Path& folder, const Warn& warn);
bool is_pending(const Path& folder);

}  // namespace gavel::journal
