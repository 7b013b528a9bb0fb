#include "reference/distance_table.h"

#include <algorithm>
#include <cstring>

#include "reference/proof.h"

namespace gavel::reference {
namespace {

// Gives the next distance to the new neighbours of every board at `distance`, and tells whether there was such a board.
// The table itself is the queue: going through it in order keeps the look-ups close together, and a minimum needs no
// branch. The puzzle is a constant so that its moves unroll.
template <Puzzle puzzle>
bool expand_layer(std::uint8_t* const distances, std::uint8_t distance) {
    const Ranker& ranker = Ranker::instance();
    const auto further = static_cast<std::uint8_t>(distance + 1);
    const auto next_from = [&](Rank first) {
        const auto* const found =
            static_cast<std::uint8_t*>(std::memchr(distances + first, distance, board_count - first));
        return found != nullptr ? static_cast<Rank>(found - distances) : board_count;
    };
    bool any = false;
    for (Rank rank = next_from(0); rank < board_count; rank = next_from(rank + 1)) {
        const Board board = ranker.board(rank);
        for_each_move(puzzle, board, [&](Swap swap) {
            std::uint8_t& known = distances[ranker.rank(board.after(swap))];
            known = std::min(known, further);
        });
        any = true;
    }
    return any;
}

}  // namespace

DistanceTable::DistanceTable(Puzzle puzzle) : puzzle_(puzzle), distances_(board_count, not_reached) {
    const auto expand = puzzle == Puzzle::swapgame ? expand_layer<Puzzle::swapgame> : expand_layer<Puzzle::sliding>;
    distances_[rank_of(Board())] = 0;
    for (std::uint8_t distance = 0; expand(distances_.data(), distance); ++distance) greatest_ = distance;
}

std::vector<Swap> DistanceTable::shortest_solution(Board board) const {
    std::vector<Swap> moves;
    for (int left = distance(board); left > 0; --left) {
        Swap closer{};
        for_each_move(puzzle_, board, [&](Swap swap) {
            if (distance(board.after(swap)) == left - 1) closer = swap;
        });
        moves.push_back(closer);
        board = board.after(closer);
    }
    return moves;
}

std::optional<std::string> DistanceTable::prove() const {
    std::string input(std::size_t{2} * cell_count, ' ');
    return find_flaw(puzzle_, [&](std::string_view digits) {
        for (std::size_t at = 0; at < digits.size(); ++at) input[2 * at] = digits[at];
        return distance(parse_board(puzzle_, input));
    });
}

}  // namespace gavel::reference
