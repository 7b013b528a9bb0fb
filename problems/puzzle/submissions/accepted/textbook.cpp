// Breadth-first search as most people write it: the board as a nine-digit number, and a set of those seen.
#include <iostream>
#include <queue>
#include <set>
#include <string>
#include <utility>

int main() {
    int start = 0;
    for (int cell = 0; cell < 9; ++cell) {
        int tile = 0;
        std::cin >> tile;
        start = start * 10 + (tile == 0 ? 9 : tile);
    }
    const int row_step[] = {-1, 1, 0, 0};
    const int column_step[] = {0, 0, -1, 1};
    std::set<int> seen{start};
    std::queue<std::pair<int, int>> queue;
    for (queue.push({start, 0}); !queue.empty(); queue.pop()) {
        const auto [board, moves] = queue.front();
        if (board == 123456789) {
            std::cout << moves << '\n';
            return 0;
        }
        const std::string digits = std::to_string(board);
        const int blank = static_cast<int>(digits.find('9'));
        for (int way = 0; way < 4; ++way) {
            const int row = blank / 3 + row_step[way];
            const int column = blank % 3 + column_step[way];
            if (row < 0 || row > 2 || column < 0 || column > 2) continue;
            std::string next = digits;
            std::swap(next[blank], next[row * 3 + column]);
            const int number = std::stoi(next);
            if (seen.insert(number).second) queue.push({number, moves + 1});
        }
    }
    std::cout << -1 << '\n';
}
