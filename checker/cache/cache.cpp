#include "checker/cache/cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "checker/cache/store.h"
#include "checker/support/installation.h"
#include "checker/support/interrupt.h"

namespace gavel {
namespace {

constexpr std::chrono::minutes trim_interval{5};

struct CachedBuild {
    Path folder;
    fs::file_time_type used;
    Bytes size;
};

// Another Gavel may be removing the folder meanwhile, so errors only end the count.
Bytes size_of_build(const Path& folder) {
    Bytes total;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        struct stat status {};
        if (::lstat(entry->path().c_str(), &status) == 0) total.count += static_cast<std::uint64_t>(status.st_size);
    }
    return total;
}

std::vector<CachedBuild> builds_oldest_first() {
    std::vector<CachedBuild> builds;
    for (const Path& folder : list_folder(cache_folder("builds"))) {
        throw_if_interrupted();
        std::error_code gone;
        const auto used = fs::last_write_time(folder, gone);
        if (!gone && fs::is_directory(folder, gone)) builds.push_back({folder, used, size_of_build(folder)});
    }
    std::ranges::sort(builds, {}, &CachedBuild::used);
    return builds;
}

Bytes total_size(const std::vector<CachedBuild>& builds) {
    Bytes total;
    for (const CachedBuild& build : builds) total = total + build.size;
    return total;
}

// The folder is moved away first, so that a kill cannot leave half a build under its name.
bool evict(const Path& folder) {
    const Fd fd(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!fd || ::flock(fd.get(), LOCK_EX | LOCK_NB) != 0) return false;
    const Path bin = cache_folder("builds") / ("removed-" + folder.filename().string().substr(0, 200));
    std::error_code error;
    fs::rename(folder, bin, error);
    fs::remove_all(error ? folder : bin, error);
    return !error;
}

Path trim_stamp() {
    return cache_folder() / "trimmed";
}

}  // namespace

Bytes cache_cap() {
    const char* const chosen = std::getenv("GAVEL_CACHE_SIZE");
    if (chosen == nullptr || *chosen == 0) return mebibytes(4096);
    return in_context("GAVEL_CACHE_SIZE", [&] { return parse_size(chosen); });
}

CacheUsage cache_usage(const Warn& warn) {
    const std::vector<CachedBuild> builds = builds_oldest_first();
    const std::uint64_t results = Store::size_on_disk().count > 0 ? Store(warn).count() : 0;
    return {builds.size(), total_size(builds), results, Store::size_on_disk()};
}

void clear_cache() {
    Store::erase();
    for (const Path& folder : list_folder(cache_folder("builds"))) evict(folder);
    std::error_code ignored;  // a worker holds its own links to the files that it is using
    for (const Path& file : list_folder(cache_folder("received"))) fs::remove(file, ignored);
    // The folders stay, as another Gavel may be about to write in them. So do its drafts, which are hidden.
    for (const char* const part : {"stress", "strength", "timings", "verdicts"}) {
        for (const Path& file : list_folder(cache_folder(part))) {
            std::error_code gone;
            if (!file.filename().native().starts_with('.')) fs::remove(file, gone);
        }
    }
}

void trim_cache(const Warn& warn) {
    const std::uint64_t cap = cache_cap().count;
    const Fd stamp(::open(trim_stamp().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    if (stamp) ::futimens(stamp.get(), nullptr);

    const std::vector<CachedBuild> builds = builds_oldest_first();
    std::uint64_t in_builds = total_size(builds).count;
    // Each kind may keep half of the cap, and whatever the other does not use.
    const Bytes room_for_results{cap - std::min(in_builds, cap / 2)};
    if (Store::size_on_disk() > room_for_results) Store(warn).shrink_to(room_for_results);
    const std::uint64_t in_results = Store::size_on_disk().count;
    for (const CachedBuild& build : builds) {
        if (in_builds + in_results <= cap) break;
        if (evict(build.folder)) in_builds -= build.size.count;
    }
}

void trim_cache_if_due(const Warn& warn) {
    std::error_code never;
    const auto trimmed = fs::last_write_time(trim_stamp(), never);
    if (never || std::chrono::abs(fs::file_time_type::clock::now() - trimmed) > trim_interval) trim_cache(warn);
}

}  // namespace gavel
