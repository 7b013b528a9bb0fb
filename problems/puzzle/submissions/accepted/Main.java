// Iterative deepening A* on the Manhattan distance, after a parity check.
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;

public class Main {
    private static final int[] tiles = new int[9];

    private static int stepsBetween(int a, int b) {
        return Math.abs(a / 3 - b / 3) + Math.abs(a % 3 - b % 3);
    }

    private static boolean solvableWithin(int moves, int estimate, int blank, int previous) {
        if (estimate == 0 || estimate > moves) return estimate == 0;
        for (int cell = 0; cell < 9; cell++) {
            if (cell == previous || stepsBetween(cell, blank) != 1) continue;
            int tile = tiles[cell];
            int change = stepsBetween(blank, tile - 1) - stepsBetween(cell, tile - 1);
            tiles[blank] = tile;
            if (solvableWithin(moves - 1, estimate + change, cell, blank)) return true;
            tiles[cell] = tile;
        }
        return false;
    }

    public static void main(String[] arguments) throws IOException {
        StreamTokenizer input = new StreamTokenizer(new InputStreamReader(System.in));
        int blank = 0;
        int estimate = 0;
        int inversions = 0;
        for (int cell = 0; cell < 9; cell++) {
            input.nextToken();
            tiles[cell] = (int) input.nval;
            if (tiles[cell] == 0) {
                blank = cell;
                continue;
            }
            estimate += stepsBetween(cell, tiles[cell] - 1);
            for (int before = 0; before < cell; before++) {
                if (tiles[before] > tiles[cell]) inversions++;
            }
        }
        int moves = inversions % 2 == 0 ? estimate : -1;
        while (moves >= 0 && !solvableWithin(moves, estimate, blank, -1)) moves += 2;
        System.out.println(moves);
    }
}
