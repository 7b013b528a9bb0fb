#include "checker/cache/store.h"

#include <sys/stat.h>

#include "checker/support/hash.h"
#include "checker/support/installation.h"

namespace gavel {

std::string content_hash(const Blob& content) {
    return Hasher().add(content).hex();
}

std::string hash_for_this_build(std::string_view bytes) {
    static const std::string build = [] {
        struct stat status {};
        if (::stat("/proc/self/exe", &status) != 0) throw JudgeError(with_errno("/proc/self/exe"));
        return encode(version(), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    }();
    return Hasher().add(build).add(bytes).hex();
}

std::optional<Database::Row> Store::find_row(const std::string& key) {
    std::optional<Database::Row> row = database_.find(key);
    if (!row || !row->earlier || reuse_) return row;
    // If the work now fails, nothing is saved, and the next command must not fall back on the old success.
    database_.forget(key);
    return std::nullopt;
}

std::optional<std::string> Store::fault(const StoreKey<bool>& key,
                                        const std::function<std::optional<std::string>()>& check) {
    if (find(key)) return std::nullopt;
    std::optional<std::string> found = check();
    if (!found) save(key, true);
    return found;
}

std::string Store::once(const std::string& name, const std::function<std::string()>& make) {
    std::unique_lock lock(mutex_);
    if (const auto known = made_once_.find(name); known != made_once_.end()) return known->second;
    lock.unlock();
    std::string made = make();
    lock.lock();
    return made_once_[name] = std::move(made);
}

}  // namespace gavel
