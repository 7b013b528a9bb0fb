#include "checker/language/installed.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "checker/language/named_files.h"
#include "checker/sandbox/system_call.h"
#include "checker/support/hash.h"
#include "checker/support/interrupt.h"

namespace gavel {
namespace {

// Installers keep a file's modification time, but nobody can keep its time of change.
void add_stamp(Hasher& hasher, const std::string& path) {
    struct stat status {};
    ::stat(path.c_str(), &status);
    hasher.add(fmt::format("{} {} {}.{}", path, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
}

// `above` guards against a loop of links.
void add_tree_stamp(Hasher& hasher, const std::string& path, std::vector<ino_t>& above) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return add_stamp(hasher, path);
    if (std::ranges::count(above, status.st_ino) > 0) return;
    throw_if_interrupted();
    above.push_back(status.st_ino);
    Words names = names_in(AT_FDCWD, path.c_str());
    std::ranges::sort(names);
    for (const std::string& name : names) {
        if (name != "__pycache__" && !name.starts_with('.')) add_tree_stamp(hasher, Path(path) / name, above);
    }
    above.pop_back();
}

}  // namespace

std::string stamp_of(const std::vector<Path>& paths) {
    Hasher hasher;
    for (const Path& path : paths) add_stamp(hasher, path);
    return hasher.hex();
}

std::string stamp_of_trees(const std::vector<Path>& folders) {
    static std::mutex mutex;
    static std::map<std::vector<Path>, std::pair<std::string, Clock::time_point>> kept;
    const Clock::time_point start = Clock::now();
    if (const std::lock_guard lock(mutex); start < kept[folders].second) return kept[folders].first;
    Hasher hasher;
    std::vector<ino_t> above;
    for (const Path& folder : folders) add_tree_stamp(hasher, folder, above);
    const std::lock_guard lock(mutex);
    return (kept[folders] = {hasher.hex(), start + 10 * since(start)}).first;
}

bool has_module_of(const Path& folder, const std::string& imports) {
    if (imports.empty()) return false;
    const auto is_named = [&](const std::string& name) { return has_word(imports, name.substr(0, name.find('.'))); };
    // Nothing is known of what an archive holds.
    return fs::is_regular_file(folder) || std::ranges::any_of(names_in(AT_FDCWD, folder.c_str()), is_named);
}

}  // namespace gavel
