#include "checker/support/installation.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdlib>

#include "checker/support/error.h"

namespace gavel {
namespace {

const Path& install_prefix() {
    static const Path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
    return prefix;
}

Path folder_from_environment(const char* variable) {
    const char* const value = std::getenv(variable);
    return value != nullptr && *value != 0 ? fs::absolute(value) : Path();
}

// Containers often run a user with no home that it can write to.
Path fallback_cache_root() {
    Path folder = fs::temp_directory_path() / fmt::format("gavel-cache-{}", ::geteuid());
    ::mkdir(folder.c_str(), 0700);
    struct stat status {};
    if (::lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != ::geteuid()) {
        throw JudgeError(folder.string() + " is not ours to use; set XDG_CACHE_HOME to a folder that you can write to");
    }
    return folder;
}

Path cache_root() {
    if (const Path chosen = folder_from_environment("XDG_CACHE_HOME"); !chosen.empty()) return chosen / "gavel";
    const Path home = home_folder();
    const bool usable = !home.empty() && (::access((home / ".cache").c_str(), W_OK) == 0 ||
                                          (errno == ENOENT && ::access(home.c_str(), W_OK) == 0));
    return usable ? home / ".cache/gavel" : fallback_cache_root();
}

}  // namespace

std::string_view version() {
    return GAVEL_VERSION;
}

Path helper_executable() {
    return install_prefix() / "libexec/gavel/gavel-helper";
}

Path data_folder() {
    return install_prefix() / "share/gavel";
}

Path cache_folder(std::string_view part) {
    const Path root = cache_root();
    Path folder = part.empty() ? root : root / part;
    std::error_code error;
    if (fs::is_directory(folder, error)) return folder;
    // It holds other people's programs and secret tests.
    if (fs::create_directories(root, error)) fs::permissions(root, fs::perms::owner_all, error);
    if (!error) fs::create_directories(folder, error);
    if (error) {
        throw JudgeError(fmt::format("cannot make the cache folder {}: {}; XDG_CACHE_HOME can name another place",
                                     folder.string(), error.message()));
    }
    return folder;
}

Path config_folder() {
    const Path chosen = folder_from_environment("XDG_CONFIG_HOME");
    if (!chosen.empty()) return chosen / "gavel";
    return (home_folder().empty() ? Path("/nonexistent") : home_folder()) / ".config/gavel";
}

Path home_folder() {
    return folder_from_environment("HOME");
}

}  // namespace gavel
