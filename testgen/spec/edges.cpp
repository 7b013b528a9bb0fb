#include "testgen/spec/edges.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "checker/support/random.h"
#include "testgen/spec/state.h"

namespace gavel::spec {

Components::Components(Integer vertices, Integer edges) {
    if (vertices > most_made_values || vertices / 4 > edges) return;
    dense_.resize(static_cast<std::size_t>(std::max<Integer>(vertices, 0)));
    std::iota(dense_.begin(), dense_.end(), 0);
}

Integer& Components::parent(Integer vertex) {
    return dense_.empty() ? sparse_.try_emplace(vertex, vertex).first->second
                          : dense_[static_cast<std::size_t>(vertex)];
}

Integer Components::root(Integer vertex) {
    while (parent(vertex) != vertex) {
        const Integer above = parent(parent(vertex));
        parent(vertex) = above;
        vertex = above;
    }
    return vertex;
}

bool Components::join(Integer a, Integer b) {
    const Integer first = root(a);
    const Integer second = root(b);
    parent(first) = second;
    return first != second;
}

std::size_t EdgeCheck::HashEdge::operator()(const Edge& edge) const {
    return Random(Random(static_cast<std::uint64_t>(edge.first)).next() + static_cast<std::uint64_t>(edge.second))
        .next();
}

EdgeCheck::EdgeCheck(const GraphRules& rules, Integer vertices, Integer edges)
    : rules_(rules), vertices_(vertices), components_(vertices, edges) {}

void EdgeCheck::add(Edge edge) {
    const auto [from, to] = edge;
    if (rules_.no_loops && from == to) throw BrokenRule("the edge is a loop");
    const bool is_forest = rules_.acyclic && !rules_.directed;
    if (is_forest || rules_.connected) {
        const bool joins = components_.join(from, to);
        if (!joins && is_forest) throw BrokenRule("the edge closes a cycle, or is there twice");
        joins_ += joins ? 1 : 0;
    }
    if (rules_.simple && !is_forest && !seen_.insert(rules_.directed || from < to ? edge : Edge(to, from)).second) {
        throw BrokenRule("the edge is there twice");
    }
    if (rules_.acyclic && rules_.directed) arcs_.push_back(edge);
}

// Takes away vertices that nothing leads to. Any arc that is left lies on a cycle or after one.
bool has_directed_cycle(std::vector<Edge> arcs) {
    std::ranges::sort(arcs);
    std::unordered_map<Integer, Integer> incoming;
    for (const Edge& arc : arcs) {
        incoming.try_emplace(arc.first, 0);
        ++incoming[arc.second];
    }
    Values free;
    for (const auto& vertex : incoming) {
        if (vertex.second == 0) free.push_back(vertex.first);
    }
    for (std::size_t at = 0; at < free.size(); ++at) {
        for (auto arc = std::ranges::lower_bound(arcs, Edge(free[at], 0)); arc != arcs.end() && arc->first == free[at];
             ++arc) {
            if (--incoming[arc->second] == 0) free.push_back(arc->second);
        }
    }
    return free.size() < incoming.size();
}

void EdgeCheck::finish() {
    if (rules_.connected && joins_ + 1 < vertices_) {
        throw BrokenRule(fmt::format("the graph is not connected: it has {} parts", vertices_ - joins_));
    }
    if (has_directed_cycle(std::move(arcs_))) throw BrokenRule("the graph has a cycle");
}

}  // namespace gavel::spec
