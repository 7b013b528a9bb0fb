#pragma once

#include "checker/cache/store.h"
#include "checker/support/text.h"

namespace gavel {

// TRANSITIONAL: use Store.
class Memo : public Store {
public:
    enum class Use : std::uint8_t { all, own };
    struct Text {
        std::string text;
    };

    explicit Memo(Warn warn, Use use = Use::all) : Store(std::move(warn), use == Use::all) {}

    std::optional<Text> find(const Words& key) {
        const auto found = Store::find(store_key<std::string>("memo", key));
        return found ? std::optional(Text{*found}) : std::nullopt;
    }
    void save(const Words& key, const std::string& text = "") {
        Store::save(store_key<std::string>("memo", key), text);
    }
    std::optional<std::string> fault(const Words& key, const std::function<std::optional<std::string>()>& check) {
        if (find(key)) return std::nullopt;
        std::optional<std::string> found = check();
        if (!found) save(key);
        return found;
    }
    using Store::fault;
};

}  // namespace gavel
