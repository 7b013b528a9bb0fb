#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "reference/board.h"

namespace gavel::reference {

enum class Puzzle { swapgame, sliding };

// "swapgame" and "puzzle", as the bundled problems are called.
std::string_view name_of(Puzzle puzzle);
std::optional<Puzzle> puzzle_named(std::string_view name);

constexpr unsigned blank_tile = cell_count - 1;

// The one thing that the two puzzles differ in. Every move is undone by making it again.
template <typename Visit>
void for_each_move(Puzzle puzzle, Board board, Visit&& visit) {
    if (puzzle == Puzzle::swapgame) {
#pragma GCC unroll 12
        for (const Swap swap : neighbour_swaps) visit(swap);
        return;
    }
    const unsigned blank = board.cell_of(blank_tile);
    if (blank >= side) visit(Swap{blank - side, blank});
    if (blank % side > 0) visit(Swap{blank - 1, blank});
    if (blank % side < side - 1) visit(Swap{blank, blank + 1});
    if (blank + side < cell_count) visit(Swap{blank, blank + side});
}

// The number that the problem's input has for a tile.
constexpr unsigned label_of(Puzzle puzzle, unsigned tile) {
    return puzzle == Puzzle::sliding && tile == blank_tile ? 0 : tile + 1;
}

// The message names the line and the cause, and may quote the text as it is.
class BadBoard : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Nine numbers with any whitespace between them. Throws BadBoard.
Board parse_board(Puzzle puzzle, std::string_view text);
// Three lines of three numbers, as in the tests.
std::string format_board(Puzzle puzzle, Board board);

}  // namespace gavel::reference
