#include "testgen/arguments/trees.h"

#include <fmt/core.h>

#include <array>
#include <numeric>
#include <vector>

namespace gavel::arguments {
namespace {

constexpr std::string_view shape_suffix = "__shape";

// By node, in level order: its left and its right child. 0 is the root, and so stands for none.
using Links = std::vector<std::array<std::size_t, 2>>;

Links links_of(const spec::Values& children) {
    Links links(children.size());
    for (std::size_t node = 0, next = 1; node < links.size(); ++node) {
        const spec::Integer wanted = children[node] == 0 && next == node + 1 ? 1 : children[node];
        if (wanted % 2 == 1 && next < links.size()) links[node][0] = next++;
        if (wanted >= 2 && next < links.size()) links[node][1] = next++;
    }
    return links;
}

// By node: where its value is. A tree may be too deep for recursion.
std::vector<std::size_t> places_of(const Links& links, bool left_to_right) {
    std::vector<std::size_t> places(links.size());
    std::iota(places.begin(), places.end(), 0);
    if (!left_to_right || links.empty()) return places;
    std::vector<std::size_t> waiting;
    const auto descend = [&](std::size_t node) {
        for (waiting.push_back(node); links[node][0] != 0; waiting.push_back(node)) node = links[node][0];
    };
    descend(0);
    for (std::size_t place = 0; !waiting.empty(); ++place) {
        const std::size_t node = waiting.back();
        waiting.pop_back();
        places[node] = place;
        if (links[node][1] != 0) descend(links[node][1]);
    }
    return places;
}

}  // namespace

Value tree_of(FlatTree flat, bool left_to_right) {
    const Links links = links_of(flat.children);
    const std::vector<std::size_t> places = places_of(links, left_to_right);
    Values items;
    if (!links.empty()) items.push_back(std::move(flat.values[places[0]]));
    for (const auto& children : links) {
        for (const std::size_t child : children)
            items.push_back(child != 0 ? std::move(flat.values[places[child]]) : Value());
    }
    while (!items.empty() && items.back().kind == Value::Kind::none) items.pop_back();
    return Value::of_items(std::move(items), Value::Kind::tree_node);
}

FlatTree flattened(const Value& tree, bool left_to_right) {
    const Values& items = tree.items;
    const auto has = [&](std::size_t at) { return at < items.size() && items[at].kind != Value::Kind::none; };
    FlatTree flat;
    std::vector<const Value*> nodes;
    for (std::size_t at = 0; at < items.size(); ++at) {
        if (!has(at)) continue;
        flat.children.push_back((has(2 * nodes.size() + 1) ? 1 : 0) + (has(2 * nodes.size() + 2) ? 2 : 0));
        nodes.push_back(&items[at]);
    }
    const std::vector<std::size_t> places = places_of(links_of(flat.children), left_to_right);
    flat.values.resize(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) flat.values[places[node]] = *nodes[node];
    return flat;
}

std::string tree_shape_item(const spec::Node& values) {
    return fmt::format("{0}{1}[len({0})] in {{leaf, left, right, both}}", values.name, shape_suffix);
}

bool is_tree_shape(const spec::Node& node) {
    return node.name.ends_with(shape_suffix);
}

}  // namespace gavel::arguments
