#include "reference/board.h"

#include <algorithm>

namespace gavel::reference {

Board::Board(const std::array<unsigned, cell_count>& tiles) : packed_(0) {
    for (unsigned cell = 0; cell < cell_count; ++cell) packed_ |= std::uint64_t{tiles[cell]} << (4 * cell);
}

const Ranker& Ranker::instance() {
    static const Ranker ranker;
    return ranker;
}

Ranker::Ranker() {
    std::array<unsigned, cell_count> tiles{0, 1, 2, 3, 4, 5, 6, 7, 8};
    for (Board& order : orders_) {
        order = Board(tiles);
        std::next_permutation(tiles.begin() + 4, tiles.end());
    }
    for (unsigned start = 0; start < arrangements_of_four; ++start) {
        const Board board = rising_ends_[start] = Board(tiles);
        std::reverse(tiles.begin() + 4, tiles.end());
        std::next_permutation(tiles.begin(), tiles.end());

        const std::uint64_t cells = board.packed_ & 0xFFFFU;
        starts_[cells] = static_cast<std::uint16_t>(start);
        for (unsigned left = 0; left < 5; ++left) {
            middles_[start * cell_count + board.tile(4 + left)] = static_cast<std::uint16_t>(start * 5 + left);
        }
        unsigned order = 0;
        for (unsigned cell = 0; cell < 4; ++cell) {
            order *= 4 - cell;
            for (unsigned later = cell + 1; later < 4; ++later) order += board.tile(later) < board.tile(cell) ? 1U : 0U;
        }
        ends_[cells] = static_cast<std::uint8_t>(order);
    }
}

}  // namespace gavel::reference
