// A* whose estimate counts the blank as a tile, and so can be too high: it then settles for a longer solution.
#include <cstdio>
#include <cstdlib>
#include <queue>
#include <string>
#include <tuple>
#include <unordered_set>

int steps_between(int a, int b) {
    return std::abs(a / 3 - b / 3) + std::abs(a % 3 - b % 3);
}

int estimate(const std::string& board) {
    int sum = 0;
    for (int cell = 0; cell < 9; ++cell) sum += steps_between(cell, board[cell] == '0' ? 8 : board[cell] - '1');
    return sum;
}

int fewest_moves(const std::string& start) {
    std::unordered_set<std::string> seen{start};
    std::priority_queue<std::tuple<int, int, std::string>> open;
    open.push({-estimate(start), 0, start});
    for (;;) {
        const auto [priority, moves, board] = open.top();
        open.pop();
        if (board == "123456780") return moves;
        const int blank = static_cast<int>(board.find('0'));
        for (int cell = 0; cell < 9; ++cell) {
            if (steps_between(cell, blank) != 1) continue;
            std::string next = board;
            std::swap(next[blank], next[cell]);
            if (seen.insert(next).second) open.push({-(moves + 1 + estimate(next)), moves + 1, next});
        }
    }
}

int main() {
    std::string start(9, ' ');
    int inversions = 0;
    for (int cell = 0; cell < 9; ++cell) {
        if (std::scanf(" %c", &start[cell]) != 1) return 1;
        for (int before = 0; before < cell; ++before) inversions += start[cell] != '0' && start[before] > start[cell];
    }
    std::printf("%d\n", inversions % 2 == 0 ? fewest_moves(start) : -1);
}
