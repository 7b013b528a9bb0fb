#pragma once

#include <functional>
#include <optional>
#include <string>

#include "checker/cache/store.h"
#include "checker/support/blob.h"
#include "checker/support/text.h"

namespace gavel {

std::string content_hash(const Blob& content);

// What work has found out, kept in the store under a list of all that it rests on. Threads share one.
class Memo {
public:
    enum class Use : std::uint8_t {
        all,
        own,  // only what this one has saved, as --no-cache asks
    };

    explicit Memo(Warn warn, Use use = Use::all);

    Use use() const { return use_; }
    std::optional<Store::Text> find(const Words& key);
    void save(const Words& key, const std::string& text = "");
    // Skips `check` if it has found no fault before. A fault is never kept, as its cause may lie outside the key.
    std::optional<std::string> fault(const Words& key, const std::function<std::optional<std::string>()>& check);

private:
    Store store_;
    Use use_;
};

}  // namespace gavel
