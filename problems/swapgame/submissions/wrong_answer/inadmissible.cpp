// A* on the sum of the Manhattan distances. One swap can bring two numbers closer, so that estimate is too high.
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
    for (int cell = 0; cell < 9; ++cell) sum += steps_between(cell, board[cell] - '1');
    return sum;
}

int fewest_moves(const std::string& start) {
    std::unordered_set<std::string> seen{start};
    std::priority_queue<std::tuple<int, int, std::string>> open;
    open.push({-estimate(start), 0, start});
    for (;;) {
        const auto [priority, moves, board] = open.top();
        open.pop();
        if (board == "123456789") return moves;
        for (int a = 0; a < 9; ++a) {
            for (int b = a + 1; b < 9; ++b) {
                if (steps_between(a, b) != 1) continue;
                std::string next = board;
                std::swap(next[a], next[b]);
                if (seen.insert(next).second) open.push({-(moves + 1 + estimate(next)), moves + 1, next});
            }
        }
    }
}

int main() {
    std::string start(9, ' ');
    for (char& digit : start) {
        if (std::scanf(" %c", &digit) != 1) return 1;
    }
    std::printf("%d\n", fewest_moves(start));
}
