// Iterative deepening A*. Only vertical swaps move numbers between rows, and only horizontal ones between columns, so
// the swaps needed to get every number into its row, and those for the columns, add up to a lower bound.
#include <cstdio>
#include <utility>

constexpr int first[12] = {0, 1, 3, 4, 6, 7, 0, 1, 2, 3, 4, 5};
constexpr int second[12] = {1, 2, 4, 5, 7, 8, 3, 4, 5, 6, 7, 8};

// A mix says how many numbers in each line (row or column) belong in each line. Four of the nine counts fix the rest,
// so it is the sum of these weights, by the line where a number is and the line where it belongs.
constexpr int weight[3][3] = {{1, 4, 0}, {16, 64, 0}, {0, 0, 0}};
constexpr int sorted_mix = 3 * weight[0][0] + 3 * weight[1][1];

int swaps_needed[256];  // by mix
int home[9];            // where the number in each cell belongs
int mixes[9][9];        // by cell and home: the weight for the rows, and 256 times that for the columns
unsigned may_follow[12];

int count_in(int mix, int line, int belongs) {
    if (line == 2) return 3 - count_in(mix, 0, belongs) - count_in(mix, 1, belongs);
    if (belongs == 2) return 3 - count_in(mix, line, 0) - count_in(mix, line, 1);
    return mix / weight[line][belongs] % 4;
}

void search_mixes() {
    int queue[256] = {sorted_mix};
    for (int next = 0, end = 1; next < end; ++next) {
        const int mix = queue[next];
        for (int move = 0; move < 18; ++move) {
            const int line = move / 9, down = move / 3 % 3, up = move % 3;
            if (count_in(mix, line, down) == 0 || count_in(mix, line + 1, up) == 0) continue;
            const int other =
                mix - weight[line][down] + weight[line + 1][down] - weight[line + 1][up] + weight[line][up];
            if (other == sorted_mix || swaps_needed[other] > 0) continue;
            swaps_needed[other] = swaps_needed[mix] + 1;
            queue[end++] = other;
        }
    }
}

void prepare() {
    search_mixes();
    for (int cell = 0; cell < 9; ++cell) {
        for (int to = 0; to < 9; ++to) mixes[cell][to] = weight[cell / 3][to / 3] + 256 * weight[cell % 3][to % 3];
    }
    // Swaps with no cell in common give the same board in either order, so only one order is tried.
    for (int a = 0; a < 12; ++a) {
        for (int b = 0; b < 12; ++b) {
            const bool touch =
                first[a] == first[b] || first[a] == second[b] || second[a] == first[b] || second[a] == second[b];
            if (b > a || (b < a && touch)) may_follow[a] |= 1U << b;
        }
    }
}

int estimate(int mix) {
    return swaps_needed[mix & 255] + swaps_needed[mix >> 8];
}

bool solvable_within(int moves, int mix, unsigned allowed) {
    if (estimate(mix) == 0) return true;
    for (; allowed != 0; allowed &= allowed - 1) {
        const int swap = __builtin_ctz(allowed), a = first[swap], b = second[swap];
        const int next = mix - mixes[a][home[a]] - mixes[b][home[b]] + mixes[a][home[b]] + mixes[b][home[a]];
        if (estimate(next) >= moves) continue;
        std::swap(home[a], home[b]);
        if (solvable_within(moves - 1, next, may_follow[swap])) return true;
        std::swap(home[a], home[b]);
    }
    return false;
}

int main() {
    prepare();
    int mix = 0;
    int inversions = 0;
    for (int cell = 0; cell < 9; ++cell) {
        if (std::scanf("%d", &home[cell]) != 1) return 1;
        mix += mixes[cell][--home[cell]];
        for (int before = 0; before < cell; ++before) inversions += home[before] > home[cell];
    }
    int moves = inversions % 2;  // every swap changes the parity
    while (!solvable_within(moves, mix, 0xFFF)) moves += 2;
    std::printf("%d\n", moves);
}
