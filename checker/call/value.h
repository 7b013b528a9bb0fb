#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "checker/support/units.h"

namespace gavel {

// The limits on a test's arguments, and on a result.
constexpr std::size_t most_nesting = 100;
constexpr std::size_t most_values = 2'000'000;  // a list counts as one, and so does each of its items
constexpr Bytes most_value_text = mebibytes(64);

// An argument or a result, as data.
struct Value {
    enum class Kind : std::uint8_t {
        none,
        boolean,
        integer,
        real,
        string,
        bytes,
        list,
        tuple,
        set,
        dict,
        list_node,
        tree_node,
        other  // only described, and equal to nothing
    };

    Kind kind = Kind::none;
    bool truth = false;
    double real = 0;
    std::string text;          // of a string, bytes or other; of an integer, its digits with no plus or leading zero
    std::vector<Value> items;  // of a dict: key, value, key, value; of a tree: level order, none for a missing child

    static Value of_bool(bool truth) { return {.kind = Kind::boolean, .truth = truth}; }
    static Value of_int(std::int64_t number) { return {.kind = Kind::integer, .text = std::to_string(number)}; }
    static Value of_float(double number) { return {.kind = Kind::real, .real = number}; }
    static Value of_string(std::string text) { return {.kind = Kind::string, .text = std::move(text)}; }
    static Value of_items(std::vector<Value> items, Kind kind = Kind::list) {
        return {.kind = kind, .items = std::move(items)};
    }

    bool is_number() const { return kind == Kind::integer || kind == Kind::real; }
    bool is_sequence() const {
        return kind == Kind::list || kind == Kind::tuple || kind == Kind::list_node || kind == Kind::tree_node;
    }
    // The very same, kinds too. For a verdict, see comparison.h.
    bool operator==(const Value&) const = default;
};

using Values = std::vector<Value>;

// On one line. Nodes are written as lists.
std::string python_text(const Value& value);
// As JSON, with tuples as lists; as python_text() if JSON cannot hold it. This is how tests and results are stored.
std::string stored_text(const Value& value);
// python_text(), printable, and cut with "..." after about `most` bytes.
std::string shown(const Value& value, std::size_t most = 120);

// Whether it can be stored and read again: it holds nothing that is only described, and its strings are UTF-8.
bool is_data(const Value& value);
// Whether Python allows it as a key, or in a set.
bool is_hashable(const Value& value);

}  // namespace gavel
