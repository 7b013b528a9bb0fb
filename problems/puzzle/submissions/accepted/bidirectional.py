"""Breadth-first search from both ends, after a parity check."""

import sys

GOAL = "123456780"
NEIGHBOURS = [(1, 3), (0, 2, 4), (1, 5), (0, 4, 6), (1, 3, 5, 7), (2, 4, 8), (3, 7), (4, 6, 8), (5, 7)]


def is_solvable(board: str) -> bool:
    tiles = board.replace("0", "")
    return sum(later < tile for at, tile in enumerate(tiles) for later in tiles[at:]) % 2 == 0


def one_move_on(boards: set[str]) -> set[str]:
    return {
        board.replace("0", "_").replace(board[cell], "0").replace("_", board[cell])
        for board in boards
        for cell in NEIGHBOURS[board.index("0")]
    }


def fewest_moves(start: str) -> int:
    if not is_solvable(start):
        return -1
    # Each end keeps its last two layers: a move leads either back to the older one or to a new board.
    near: tuple[set[str], set[str]] = (set(), {start})
    far: tuple[set[str], set[str]] = (set(), {GOAL})
    moves = 0
    while near[1].isdisjoint(far[1]):
        near, far = far, (near[1], one_move_on(near[1]) - near[0])
        moves += 1
    return moves


print(fewest_moves("".join(sys.stdin.read().split())))
