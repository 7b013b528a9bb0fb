#include "checker/cache/memo.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include "checker/support/hash.h"
#include "checker/support/installation.h"

namespace gavel {
namespace {

// Gavel's own code makes and checks inputs too, so only the very build that wrote an entry reads it.
std::string this_build() {
    struct stat status {};
    if (::stat("/proc/self/exe", &status) != 0) throw JudgeError(with_errno("/proc/self/exe"));
    return fmt::format("{} {} {}.{}", version(), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

std::string memo_key(const Words& key) {
    static const std::string build = this_build();
    return Hasher().add(build).add(key).hex();
}

}  // namespace

std::string content_hash(const Blob& content) {
    return Hasher().add(content).hex();
}

Memo::Memo(Warn warn, Use use) : store_(std::move(warn)), use_(use) {}

std::optional<Store::Text> Memo::find(const Words& key) {
    std::optional<Store::Text> found = store_.find_text(memo_key(key));
    if (!found || found->own || use_ == Use::all) return found;
    // If the work now fails, nothing is saved, and the next command must not fall back on the old success.
    store_.forget_earlier(memo_key(key));
    return std::nullopt;
}

void Memo::save(const Words& key, const std::string& text) {
    store_.save_text(memo_key(key), text);
}

std::optional<std::string> Memo::fault(const Words& key, const std::function<std::optional<std::string>()>& check) {
    if (find(key)) return std::nullopt;
    std::optional<std::string> found = check();
    if (!found) save(key);
    return found;
}

}  // namespace gavel
