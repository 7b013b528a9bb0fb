// Iterative deepening A* on the Manhattan distance, which a move updates with two look-ups. Parity settles the -1.
#include <cstdio>
#include <cstdlib>

int tiles[9];
int from_home[9][9];  // by tile, then cell
constexpr int neighbours[9][5] = {{1, 3, -1},    {0, 2, 4, -1}, {1, 5, -1},    {0, 4, 6, -1}, {1, 3, 5, 7, -1},
                                  {2, 4, 8, -1}, {3, 7, -1},    {4, 6, 8, -1}, {5, 7, -1}};

bool solvable_within(int moves, int estimate, int blank, int previous) {
    if (estimate == 0) return true;
    for (const int* cell = neighbours[blank]; *cell >= 0; ++cell) {
        const int tile = tiles[*cell];
        const int next_estimate = estimate - from_home[tile][*cell] + from_home[tile][blank];
        if (*cell == previous || next_estimate >= moves) continue;
        tiles[blank] = tile;
        if (solvable_within(moves - 1, next_estimate, *cell, blank)) return true;
        tiles[*cell] = tile;
    }
    return false;
}

int main() {
    for (int tile = 1; tile < 9; ++tile) {
        for (int cell = 0; cell < 9; ++cell) {
            from_home[tile][cell] = std::abs(cell / 3 - (tile - 1) / 3) + std::abs(cell % 3 - (tile - 1) % 3);
        }
    }
    int blank = 0;
    int estimate = 0;
    int inversions = 0;
    for (int cell = 0; cell < 9; ++cell) {
        if (std::scanf("%d", &tiles[cell]) != 1) return 1;
        if (tiles[cell] == 0) blank = cell;
        estimate += from_home[tiles[cell]][cell];
        for (int before = 0; before < cell; ++before) inversions += tiles[cell] != 0 && tiles[before] > tiles[cell];
    }
    int moves = inversions % 2 == 0 ? estimate : -1;
    // Each move changes the estimate by one, so the answer has its parity.
    while (moves >= 0 && !solvable_within(moves, estimate, blank, -1)) moves += 2;
    std::printf("%d\n", moves);
}
