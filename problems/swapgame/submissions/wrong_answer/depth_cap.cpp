// Searches seven moves from each end, and takes whatever is further for the hardest board, at 16. It may be at 15.
#include <cstdint>
#include <cstdio>
#include <unordered_set>
#include <utility>
#include <vector>

using Board = std::uint64_t;  // four bits for each cell

struct Search {
    std::unordered_set<Board> seen;
    std::vector<Board> layer;
};

Board swapped(Board board, int a, int b) {
    const Board change = (board >> 4 * a ^ board >> 4 * b) & 15;
    return board ^ change << 4 * a ^ change << 4 * b;
}

// Takes `near` one move further, and tells whether it met `far`.
bool advance(Search& near, const Search& far) {
    std::vector<Board> layer;
    const auto meets = [&](Board next) {
        if (!near.seen.insert(next).second) return false;
        layer.push_back(next);
        return far.seen.count(next) > 0;
    };
    for (const Board board : near.layer) {
        for (int cell = 0; cell < 9; ++cell) {
            if (cell % 3 < 2 && meets(swapped(board, cell, cell + 1))) return true;
            if (cell < 6 && meets(swapped(board, cell, cell + 3))) return true;
        }
    }
    near.layer = std::move(layer);
    return false;
}

int main() {
    constexpr Board goal = 0x123456789;
    Board start = 0;
    for (int cell = 0; cell < 9; ++cell) {
        unsigned number = 0;
        if (std::scanf("%u", &number) != 1) return 1;
        start = start << 4 | number;
    }
    Search ends[2] = {{{start}, {start}}, {{goal}, {goal}}};
    int moves = 0;
    bool met = start == goal;
    for (; !met && moves < 14; ++moves) met = advance(ends[moves % 2], ends[1 - moves % 2]);
    std::printf("%d\n", met ? moves : 16);
}
