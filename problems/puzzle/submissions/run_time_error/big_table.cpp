// Marks boards in a table of 9^9 bytes. A long search touches far more than 32 MB of it.
#include <cstdio>
#include <queue>
#include <utility>

constexpr int place[9] = {43046721, 4782969, 531441, 59049, 6561, 729, 81, 9, 1};
bool seen[387420489];

int main() {
    int start = 0;
    int goal = 0;
    for (int cell = 0; cell < 9; ++cell) {
        int tile = 0;
        if (std::scanf("%d", &tile) != 1) return 1;
        start += tile * place[cell];
        goal += (cell + 1) % 9 * place[cell];
    }
    seen[start] = true;
    std::queue<std::pair<int, int>> queue;
    for (queue.push({start, 0}); !queue.empty(); queue.pop()) {
        const int board = queue.front().first;
        const int moves = queue.front().second;
        if (board == goal) {
            std::printf("%d\n", moves);
            return 0;
        }
        int blank = 0;
        while (board / place[blank] % 9 != 0) ++blank;
        const auto slide_from = [&](int cell) {
            const int next = board + board / place[cell] % 9 * (place[blank] - place[cell]);
            if (!std::exchange(seen[next], true)) queue.push({next, moves + 1});
        };
        if (blank >= 3) slide_from(blank - 3);
        if (blank < 6) slide_from(blank + 3);
        if (blank % 3 > 0) slide_from(blank - 1);
        if (blank % 3 < 2) slide_from(blank + 1);
    }
    std::printf("-1\n");
}
