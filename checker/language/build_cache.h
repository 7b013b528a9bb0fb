#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/support/blob.h"

namespace gavel {

// A folder of programs_folder(), kept from eviction for as long as the lease lives.
struct CachedBuild {
    Path folder;
    std::shared_ptr<const Fd> lease;
    std::string log;
    std::vector<Path> dependencies;  // the host's files that went into it
    std::string stamp;               // of those
};

// Empty if there is none, or if it or one of its dependencies has changed in any way since it was stored.
std::optional<CachedBuild> find_build(const std::string& key);
// Stores the bundle's files, in place of a damaged build. If another process got there first, its folder is used.
CachedBuild store_build(const std::string& key, const Blob& files, const std::string& log,
                        const std::vector<Path>& dependencies = {});

// The bundle that was stored in the folder.
Blob files_of_build(const Path& folder);

}  // namespace gavel
