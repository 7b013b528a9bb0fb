#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/call/value.h"
#include "checker/support/text.h"

namespace gavel {

struct Type {
    enum class Kind : std::uint8_t { any, integer, real, boolean, string, list, dict, optional, list_node, tree_node };

    Kind kind = Kind::any;    // `any` if none was written
    std::vector<Type> inner;  // one: a list's items, a dict's values, or what an optional holds

    bool operator==(const Type&) const = default;
};

struct Parameter {
    std::string name;
    Type type;
};

// "maxSub(a: list[int]) -> int", or only "maxSub".
struct Signature {
    std::string name;
    bool bare = false;  // only a name, so any arguments will do
    std::vector<Parameter> parameters;
    Type result;                                 // with "-> a", the type of `a`
    std::optional<std::size_t> result_argument;  // with "-> a", which parameter that is
    Words other_names;                           // "first, second": each test is then a Python call of any of them
    std::string prelude;  // Python that runs before a submission; tests may name the literals that it assigns

    // Every parameter and the result have a type, as C, C++ and Java need.
    bool typed() const;
};

// Throws InputError, with the column and the cause.
Signature parse_signature(std::string_view text);
std::string to_string(const Type& type);
std::string to_string(const Signature& signature);

// The value as the type has it: an int becomes a float where one is asked for, and a list a ListNode or TreeNode.
// A tuple stays a tuple. Throws InputError: "the value[2] is 'x', which is not an int".
Value fitted(Value value, const Type& type, std::string_view name = "the value");

// The identifier with which the text starts, if any.
std::string_view name_at_start(std::string_view text);

}  // namespace gavel
