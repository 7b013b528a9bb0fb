#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference/puzzle.h"

namespace gavel::reference {

constexpr int unreachable = -1;

// The fewest moves from every board to the goal, by one breadth-first search from the goal.
class DistanceTable {
public:
    explicit DistanceTable(Puzzle puzzle);

    Puzzle puzzle() const { return puzzle_; }
    int greatest_distance() const { return greatest_; }
    int distance(Rank rank) const { return distances_[rank] == not_reached ? unreachable : distances_[rank]; }
    int distance(Board board) const { return distance(rank_of(board)); }
    // Empty for the goal and for a board that cannot reach it.
    std::vector<Swap> shortest_solution(Board board) const;
    // Holds the whole table to the rules in proof.h, and returns the first flaw.
    std::optional<std::string> prove() const;

private:
    static constexpr std::uint8_t not_reached = 255;

    Puzzle puzzle_;
    std::vector<std::uint8_t> distances_;
    int greatest_ = 0;
};

}  // namespace gavel::reference
