#include "checker/language/build_cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "checker/sandbox/bundle.h"
#include "checker/sandbox/run.h"
#include "checker/support/error.h"

namespace gavel {
namespace {

// Written last and removed with the rest, so it also marks the folder as whole.
constexpr const char* build_log_name = ".gavel-log";

// Or a power cut could leave a whole-looking folder with an empty program in it, which would be blamed on its author.
void flush_to_disk(const Path& folder) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file() && ::fdatasync(open_file(entry.path()).get()) != 0 && errno != EINVAL) {
            throw JudgeError(with_errno(entry.path().string() + ": cannot write"));
        }
    }
}

}  // namespace

std::optional<CachedBuild> find_build(const std::string& key) {
    const Path folder = programs_folder() / key;
    Fd lease(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lease) return std::nullopt;
    ::flock(lease.get(), LOCK_SH);
    if (::faccessat(lease.get(), build_log_name, R_OK, 0) != 0) return std::nullopt;
    struct stat status {};
    constexpr time_t an_hour = 3600;
    if (::fstat(lease.get(), &status) == 0 && status.st_mtime < ::time(nullptr) - an_hour)
        ::futimens(lease.get(), nullptr);
    return CachedBuild{folder, std::make_shared<const Fd>(std::move(lease)),
                       Blob::open(folder / build_log_name).text()};
}

CachedBuild store_build(const std::string& key, const Blob& files, const std::string& log) {
    // It is tried again if an eviction takes the folder before we hold it, or left half of an old one.
    for (int attempt = 0; attempt < 3; ++attempt) {
        const TempFolder staging;
        const Path draft = staging.path() / "build";
        make_folder(draft);
        fs::permissions(draft, static_cast<fs::perms>(0755));
        unpack(keep_in_bundle(files, [](const std::string& name) { return !name.starts_with('.'); }), draft);
        flush_to_disk(draft);
        write_file(draft / build_log_name, log);
        const Path folder = programs_folder() / key;
        if (::rename(draft.c_str(), folder.c_str()) != 0 && errno != ENOTEMPTY && errno != EEXIST) {
            throw JudgeError(with_errno(folder.string() + ": cannot write"));
        }
        if (auto build = find_build(key)) return *build;
        std::error_code ignored;
        fs::remove_all(folder, ignored);
    }
    throw JudgeError("a build keeps vanishing from " + programs_folder().string());
}

Blob files_of_build(const Path& folder) {
    return keep_in_bundle(pack_folder(folder), [](const std::string& name) { return name != build_log_name; });
}

}  // namespace gavel
