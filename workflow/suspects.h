#pragma once

#include <deque>

#include "testgen/strength/suspect.h"
#include "workflow/strengthen.h"

// The programs that `strengthen` works with, built.
namespace gavel {

// The package's solutions, with those that are quickest to try first, or for want of any, the job's reference.
// Throws InputError if there is none.
void gather_solutions(const StrengthenJob& job, Workspace& workspace, std::deque<strength::Solution>& solutions,
                      const Warn& note_unchecked);

// The job's submissions, and those of the package that should fail. Returns how many of the job's do not compile.
std::size_t gather_submissions(const StrengthenJob& job, Workspace& workspace, std::deque<strength::Suspect>& suspects,
                               const Warn& note_unchecked);

}  // namespace gavel
