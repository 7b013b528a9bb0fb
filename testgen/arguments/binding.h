#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "checker/call/signature.h"
#include "testgen/spec/spec.h"

// Which part of a spec gives which argument. docs/spec.md states the rules.
namespace gavel::arguments {

// A node of the spec, as it gives one value.
struct Binding {
    std::size_t node = 0;
    Type::Kind kind = Type::Kind::any;  // of the value
    Type::Kind each = Type::Kind::any;  // of each of an item's numbers
    Values choices;                     // what a choice's words stand for
    std::vector<Binding> parts;         // what each round of a loop gives
    bool in_rows = false;               // a round gives a list of its parts, after the two ends of an edge
};

// One for each argument. Throws InputError.
std::vector<Binding> bind(const spec::Spec& spec, const Signature& signature);
// The spec's text, with the item of trees.h after each array that is a TreeNode.
std::string with_tree_shapes(const spec::Spec& spec, const std::vector<Binding>& bindings);

// The one number that a length such as 2*n+1 rests on, and its value when the length is `count`.
struct Size {
    std::size_t node = 0;
    spec::Integer value = 0;
    bool is_exact = true;  // if not, no value gives that length
};

std::optional<Size> size_behind(const spec::Expression& length, spec::Integer count);

}  // namespace gavel::arguments
