#include <algorithm>
#include <cstdlib>

#include "checker/support/random.h"
#include "testgen/shrink/shrinker.h"

namespace gavel {
namespace {

// The sum of the tiles' steps from where they belong.
int disorder_of(Rank rank) {
    constexpr int side = reference::side;
    const reference::Board board = reference::board_of(rank);
    int sum = 0;
    for (int cell = 0; cell < side * side; ++cell) {
        const auto home = static_cast<int>(board.tile(static_cast<unsigned>(cell)));
        sum += std::abs(cell / side - home / side) + std::abs(cell % side - home % side);
    }
    return sum;
}

class BoardShrinker {
public:
    BoardShrinker(const Boards& boards, Shrinker& shrinker)
        : boards_(boards), shrinker_(shrinker), best_(boards.parse(shrinker.smallest())), classes_(boards.by_class()) {}

    void run() {
        if (boards_.table().distance(best_) == reference::unreachable) tidy_unsolvable();
        descend();
        for (const std::size_t each : {3U, 9U, 27U, 81U}) {
            if (offer(draw_nearer(each))) descend();
        }
    }

private:
    bool offer(Ranks ranks) {
        const auto failing = shrinker_.offer(std::move(ranks), [&](Rank rank) { return boards_.text_of(rank); });
        best_ = failing.value_or(best_);
        return failing.has_value();
    }

    // A fault is likely to show again on the way to the goal.
    void descend() {
        for (Ranks nearer; nearer.empty() || offer(nearer);) {
            nearer = boards_.path_to_goal(best_);
            if (nearer.size() < 2) return;
            std::ranges::reverse(nearer);
            nearer.pop_back();
            const reference::DistanceTable& table = boards_.table();
            const reference::Board board = reference::board_of(best_);
            for_each_move(table.puzzle(), board, [&](reference::Swap swap) {
                const Rank next = rank_of(board.after(swap));
                if (table.distance(next) < table.distance(best_) && std::ranges::count(nearer, next) == 0)
                    nearer.push_back(next);
            });
        }
    }

    // Up to `each` boards of every smaller distance, the nearest first.
    Ranks draw_nearer(std::size_t each) {
        const std::size_t distances = static_cast<std::size_t>(boards_.table().greatest_distance()) + 1;
        Ranks drawn;
        for (std::size_t distance = 0; distance < std::min(boards_.class_of(best_), distances); ++distance) {
            Ranks& left = classes_[distance];
            for (std::size_t count = 0; count < each && !left.empty(); ++count)
                drawn.push_back(random_.take_from(left));
        }
        return drawn;
    }

    void tidy_unsolvable() {
        constexpr std::size_t most_offered = 200;
        const int disorder = disorder_of(best_);
        std::vector<std::pair<int, Rank>> tidier;
        for (Rank rank = 0; rank < reference::board_count; ++rank) {
            if (boards_.table().distance(rank) != reference::unreachable) continue;
            if (const int other = disorder_of(rank); other < disorder) tidier.emplace_back(other, rank);
        }
        std::ranges::sort(tidier);
        Ranks ranks;
        for (std::size_t at = 0; at < std::min(tidier.size(), most_offered); ++at) ranks.push_back(tidier[at].second);
        offer(ranks);
    }

    const Boards& boards_;
    Shrinker& shrinker_;
    Rank best_;
    std::vector<Ranks> classes_;
    Random random_{0, "shrink"};
};

}  // namespace

void shrink_board(const Boards& boards, Shrinker& shrinker) {
    BoardShrinker(boards, shrinker).run();
}

}  // namespace gavel
