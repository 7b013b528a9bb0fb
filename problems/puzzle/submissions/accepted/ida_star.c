// Iterative deepening A* in plain C, after a parity check.
#include <stdio.h>
#include <stdlib.h>

static int tiles[9];

static int steps_between(int a, int b) {
    return abs(a / 3 - b / 3) + abs(a % 3 - b % 3);
}

static int solvable_within(int moves, int blank, int previous) {
    int estimate = 0;
    for (int cell = 0; cell < 9; ++cell) {
        if (cell != blank) estimate += steps_between(cell, tiles[cell] - 1);
    }
    if (estimate == 0 || estimate > moves) return estimate == 0;
    for (int cell = 0; cell < 9; ++cell) {
        if (cell == previous || steps_between(cell, blank) != 1) continue;
        tiles[blank] = tiles[cell];
        if (solvable_within(moves - 1, cell, blank)) return 1;
        tiles[cell] = tiles[blank];
    }
    return 0;
}

int main(void) {
    int blank = 0;
    int inversions = 0;
    for (int cell = 0; cell < 9; ++cell) {
        if (scanf("%d", &tiles[cell]) != 1) return 1;
        if (tiles[cell] == 0) blank = cell;
        for (int before = 0; before < cell; ++before) inversions += tiles[cell] != 0 && tiles[before] > tiles[cell];
    }
    int moves = inversions % 2 == 0 ? 0 : -1;
    while (moves >= 0 && !solvable_within(moves, blank, -1)) ++moves;
    printf("%d\n", moves);
    return 0;
}
