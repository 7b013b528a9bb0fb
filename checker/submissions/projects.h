#pragma once

#include "checker/submissions/found.h"

// Folders that a build tool or an IDE describes with a file, such as sum.cabal or tsconfig.json.
namespace gavel {

// Whether the folder has a project file for the language of the source.
bool has_project_file(const Found& folder, const Found& source);

// Where the folder's project starts; null if it has no project file, or no one main in a place where projects keep it.
const Found* main_of_project(const Found& folder);

}  // namespace gavel
