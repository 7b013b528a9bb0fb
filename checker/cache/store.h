#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "checker/cache/codec.h"
#include "checker/cache/database.h"
#include "checker/cache/result_codec.h"
#include "checker/support/blob.h"

namespace gavel {

template <typename Value>
struct StoreKey {
    std::string hash;
};

std::string content_hash(const Blob& content);
// Gavel's own code makes, checks and lays out what is stored, so the hash is that of this very build too.
std::string hash_for_this_build(std::string_view bytes);

// The key of a kind of value, from all that the value rests on. A part is anything that codec.h takes.
template <typename Value, typename... Parts>
StoreKey<Value> store_key(std::string_view kind, const Parts&... parts) {
    return {hash_for_this_build(encode(kind, parts...))};
}

// What work has found out, for later commands. Any of it may be lost at any moment. Threads share one.
// It throws JudgeError if the disk fails.
class Store {
public:
    // Without `reuse`, it finds only what it has saved itself.
    explicit Store(Warn warn, bool reuse = true) : database_(std::move(warn)), reuse_(reuse) {}

    // `earlier` is told whether another command saved it.
    template <typename Value>
    std::optional<Value> find(const StoreKey<Value>& key, bool* earlier = nullptr) {
        const std::optional<Database::Row> row = find_row(key.hash);
        if (!row) return std::nullopt;
        if (earlier != nullptr) *earlier = row->earlier;
        return decode<Value>(row->bytes);
    }

    template <typename Value>
    void save(const StoreKey<Value>& key, const std::type_identity_t<Value>& value) {
        database_.save(key.hash, encode(value));
    }

    template <typename Value>
    void forget(const StoreKey<Value>& key) {
        database_.forget(key.hash);
    }

    // The value that is stored, or else the one that `make` gives.
    template <typename Value, typename Make>
    Value remember(const StoreKey<Value>& key, const Make& make) {
        if (std::optional<Value> known = find(key)) return std::move(*known);
        Value value = make();
        save(key, value);
        return value;
    }

    // Skips `check` if it has found no fault before. A fault is never kept, as its cause may lie outside the key.
    std::optional<std::string> fault(const StoreKey<bool>& key,
                                     const std::function<std::optional<std::string>()>& check);

    // For what is costly to work out and cannot change while this store lives. It stays in memory.
    std::string once(const std::string& name, const std::function<std::string()>& make);

private:
    std::optional<Database::Row> find_row(const std::string& key);

    Database database_;
    bool reuse_;
    std::mutex mutex_;
    std::map<std::string, std::string> made_once_;
};

}  // namespace gavel
