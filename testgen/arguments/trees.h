#pragma once

#include <string>

#include "checker/call/value.h"
#include "testgen/spec/spec.h"

// A TreeNode is an array of values and, in an item that Gavel adds to the spec, the children of each node in level
// order. So trees of every shape are drawn and shrunk as any array is.
namespace gavel::arguments {

struct FlatTree {
    Values values;          // in level order, or from left to right
    spec::Values children;  // 1 for a left one, and 2 for a right one
};

// Any children will do: those past the last node are left out, and a node gets one if the tree would end too soon.
Value tree_of(FlatTree flat, bool left_to_right);
FlatTree flattened(const Value& tree, bool left_to_right);

std::string tree_shape_item(const spec::Node& values);
bool is_tree_shape(const spec::Node& node);

}  // namespace gavel::arguments
