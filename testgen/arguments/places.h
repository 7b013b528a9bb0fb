#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "checker/call/value.h"
#include "testgen/spec/spec.h"

namespace gavel::arguments {

using spec::Integer;

// The values that stand in one place, such as the items of the second argument, over all calls.
struct Occurrence {
    const Value* value = nullptr;
    std::size_t call = 0;
};
using Place = std::vector<Occurrence>;

template <typename Test>
bool always(const Place& place, const Test& test) {
    return std::ranges::all_of(place, [&](const Occurrence& each) { return test(*each.value); });
}

inline bool is_integer(const Value& value) {
    return value.kind == Value::Kind::integer && spec::as_integer(value.text);
}

inline bool is_string(const Value& value) {
    return value.kind == Value::Kind::string;
}

inline bool is_list(const Value& value) {
    return value.is_sequence();
}

inline Integer integer_in(const Value& value) {
    return spec::as_integer(value.text).value_or(0);
}

inline Place items_in(const Place& lists) {
    Place items;
    for (const auto& [list, call] : lists) {
        for (const Value& item : list->items) {
            if (list->kind != Value::Kind::tree_node || item.kind != Value::Kind::none) items.push_back({&item, call});
        }
    }
    return items;
}

inline Integer length_of(const Value& value) {
    if (is_string(value)) return std::ssize(value.text);
    const bool has_gaps = value.kind == Value::Kind::tree_node;
    return std::ssize(value.items) - (has_gaps ? std::ranges::count(value.items, Value()) : 0);
}

using ByCall = std::map<std::size_t, Integer>;

// Nothing if it differs within a call.
inline std::optional<ByCall> by_call(const Place& place, Integer (*number_of)(const Value&)) {
    ByCall numbers;
    for (const auto& [value, call] : place) {
        if (numbers.emplace(call, number_of(*value)).first->second != number_of(*value)) return std::nullopt;
    }
    return numbers;
}

}  // namespace gavel::arguments
