// Treats the board as one row of nine, so a tile can slide from the end of one row to the start of the next.
#include <stdio.h>
#include <stdlib.h>

static int tiles[9];
static const int steps[4] = {-3, -1, 1, 3};

static int solvable_within(int moves, int blank, int previous) {
    int estimate = 0;
    for (int cell = 0; cell < 9; ++cell) {
        const int gap = abs(cell - (tiles[cell] - 1));
        if (cell != blank) estimate += gap / 3 + gap % 3;
    }
    if (estimate == 0 || estimate > moves) return estimate == 0;
    for (int way = 0; way < 4; ++way) {
        const int cell = blank + steps[way];
        if (cell < 0 || cell > 8 || cell == previous) continue;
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
