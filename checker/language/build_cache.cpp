#include "checker/language/build_cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <vector>

#include "checker/language/installed.h"
#include "checker/sandbox/bundle.h"
#include "checker/sandbox/run.h"
#include "checker/support/error.h"
#include "checker/support/hash.h"

namespace gavel {
namespace {

constexpr const char* build_log_name = ".gavel-log";
// The stamp of the dependencies, and then their paths, a line each.
constexpr const char* build_dependencies_name = ".gavel-dependencies";
// Holds seal_of() the folder as it was built. A damaged program would otherwise be blamed on its author.
constexpr const char* build_seal_name = ".gavel-seal";

// Reading a precompiled header would take much of the time that it saves, so a file as large as that is known by its
// times.
bool is_too_large_to_read(const fs::directory_entry& entry) {
    return entry.is_regular_file() && Bytes{entry.file_size()} > mebibytes(16);
}

// A power cut can keep a file's size and times, and lose its bytes.
void flush_large_files(const Path& folder) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (is_too_large_to_read(entry) && ::fdatasync(open_file(entry.path()).get()) != 0 && errno != EINVAL) {
            throw JudgeError(with_errno(entry.path().string() + ": cannot write"));
        }
    }
}

// A hash of the name, mode and content of everything in the folder.
std::string seal_of(const Path& folder) {
    std::vector<fs::directory_entry> entries{fs::directory_entry(folder)};
    entries.insert(entries.end(), fs::recursive_directory_iterator(folder), fs::recursive_directory_iterator());
    std::sort(entries.begin(), entries.end());
    Hasher hasher;
    hasher.add("seal 2");
    for (const fs::directory_entry& entry : entries) {
        const Path name = entry.path().lexically_relative(folder);
        if (name == build_seal_name) continue;
        struct stat status {};
        if (::lstat(entry.path().c_str(), &status) != 0) throw JudgeError(with_errno(entry.path().string()));
        hasher.add(name.native()).add(status.st_mode);
        if (!S_ISREG(status.st_mode)) continue;
        if (is_too_large_to_read(entry)) {
            for (const long number : {status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec}) {
                hasher.add(static_cast<std::uint64_t>(number));
            }
        } else {
            hasher.add(Blob::open(entry.path()));
        }
    }
    return hasher.hex();
}

bool is_whole(const Path& folder) {
    try {
        return read_file(folder / build_seal_name, kibibytes(1)) == seal_of(folder);
    } catch (const std::runtime_error&) {
        return false;  // a part of it is missing or cannot be read
    }
}

}  // namespace

std::optional<CachedBuild> find_build(const std::string& key) {
    const Path folder = programs_folder() / key;
    Fd lease(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lease) return std::nullopt;
    ::flock(lease.get(), LOCK_SH);
    // It may have been evicted before the lock, and another may stand in its place.
    struct stat held {};
    struct stat named {};
    if (::fstat(lease.get(), &held) != 0 || ::stat(folder.c_str(), &named) != 0) return std::nullopt;
    if (held.st_ino != named.st_ino || !is_whole(folder)) return std::nullopt;
    constexpr time_t an_hour = 3600;
    if (held.st_mtime < ::time(nullptr) - an_hour) ::futimens(lease.get(), nullptr);
    CachedBuild build{folder, std::make_shared<const Fd>(std::move(lease)), Blob::open(folder / build_log_name).text()};
    const std::string listed = Blob::open(folder / build_dependencies_name).text();
    const auto lines = split(listed, '\n');
    build.dependencies.assign(lines.begin() + 1, lines.end());
    build.stamp = stamp_of(build.dependencies);
    return build.stamp == lines.front() ? std::optional(std::move(build)) : std::nullopt;
}

CachedBuild store_build(const std::string& key, const Blob& files, const std::string& log,
                        const std::vector<Path>& dependencies) {
    // It is tried again if an eviction takes the folder before we hold it.
    for (int attempt = 0; attempt < 3; ++attempt) {
        const TempFolder staging;
        const Path draft = staging.path() / "build";
        make_folder(draft);
        fs::permissions(draft, static_cast<fs::perms>(0755));
        unpack(keep_in_bundle(files, [](const std::string& name) { return !name.starts_with('.'); }), draft);
        flush_large_files(draft);
        write_file(draft / build_log_name, log);
        std::string listed = stamp_of(dependencies);
        for (const Path& path : dependencies) listed += '\n' + path.native();
        write_file(draft / build_dependencies_name, listed);
        write_file(draft / build_seal_name, seal_of(draft));

        // One at a time, or of two who mend the same build, the second could remove what the first is running.
        const Fd turn(::open(programs_folder().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        ::flock(turn.get(), LOCK_EX);
        if (auto build = find_build(key)) return *build;
        const Path folder = programs_folder() / key;
        ::chmod(folder.c_str(), 0700);  // a folder must be writable to be moved
        std::error_code absent;
        fs::rename(folder, staging.path() / "damaged", absent);
        if (::rename(draft.c_str(), folder.c_str()) != 0 && errno != ENOTEMPTY && errno != EEXIST) {
            throw JudgeError(with_errno(folder.string() + ": cannot write"));
        }
        if (auto build = find_build(key)) return *build;
    }
    throw JudgeError("a build keeps vanishing from " + programs_folder().string());
}

Blob files_of_build(const Path& folder) {
    return keep_in_bundle(pack_folder(folder), [](const std::string& name) { return !name.starts_with(".gavel-"); });
}

}  // namespace gavel
