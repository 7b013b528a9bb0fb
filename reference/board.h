#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace gavel::reference {

constexpr unsigned side = 3;
constexpr unsigned cell_count = side * side;

// A board's place in lexicographic order. The goal has rank 0.
using Rank = std::uint32_t;
constexpr Rank board_count = 362'880;

// Two cells that share a side, counted row by row from 0.
struct Swap {
    unsigned first;
    unsigned second;
};

constexpr std::array<Swap, 12> neighbour_swaps{
    {{0, 1}, {1, 2}, {3, 4}, {4, 5}, {6, 7}, {7, 8}, {0, 3}, {1, 4}, {2, 5}, {3, 6}, {4, 7}, {5, 8}}};

// Nine tiles, four bits each. A tile is named by the cell where it belongs, so both puzzles have the same goal.
class Board {
public:
    Board() = default;  // the goal
    explicit Board(const std::array<unsigned, cell_count>& tiles);

    unsigned tile(unsigned cell) const { return packed_ >> (4 * cell) & 0xFU; }

    unsigned cell_of(unsigned wanted) const {
        // Subtracting one from every cell borrows first from the cell that has become zero.
        constexpr std::uint64_t ones = 0x111111111;
        const std::uint64_t others = packed_ ^ (ones * wanted);
        return static_cast<unsigned>(__builtin_ctzll((others - ones) & ~others & ones << 3U)) / 4;
    }

    Board after(Swap swap) const {
        const std::uint64_t change = tile(swap.first) ^ tile(swap.second);
        Board next;
        next.packed_ = packed_ ^ change << (4 * swap.first) ^ change << (4 * swap.second);
        return next;
    }

    friend bool operator==(Board, Board) = default;

private:
    friend class Ranker;

    std::uint64_t packed_ = 0x876543210;
};

// Goes between boards and ranks by look-ups in small tables.
class Ranker {
public:
    static const Ranker& instance();

    Rank rank(Board board) const {
        const unsigned start = starts_[board.packed_ & 0xFFFFU];
        return middles_[start * cell_count + board.tile(4)] * Rank{24} + ends_[board.packed_ >> 20U];
    }

    Board board(Rank rank) const {
        const Board rising = rising_ends_[rank / orders_of_five];
        const Board order = orders_[rank % orders_of_five];
        Board board;
        board.packed_ = rising.packed_ & 0xFFFFU;
#pragma GCC unroll 5
        for (unsigned cell = 4; cell < cell_count; ++cell) {
            board.packed_ |= std::uint64_t{rising.tile(order.tile(cell))} << (4 * cell);
        }
        return board;
    }

private:
    Ranker();

    static constexpr std::size_t four_cells = 0x8888 + 1;
    static constexpr std::size_t arrangements_of_four = 3024;
    static constexpr Rank orders_of_five = 120;

    std::array<std::uint16_t, four_cells> starts_{};                          // the rank of the first four cells
    std::array<std::uint16_t, arrangements_of_four * cell_count> middles_{};  // from that, the rank of the first five
    std::array<std::uint8_t, four_cells> ends_{};                             // the rank of the last four cells' order
    std::array<Board, arrangements_of_four> rising_ends_;                     // the first board with each start
    std::array<Board, orders_of_five> orders_;                                // the boards with the goal's start
};

inline Rank rank_of(Board board) {
    return Ranker::instance().rank(board);
}

inline Board board_of(Rank rank) {
    return Ranker::instance().board(rank);
}

}  // namespace gavel::reference
