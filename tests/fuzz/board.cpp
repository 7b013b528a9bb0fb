#include "checker/support/encoding.h"
#include "reference/puzzle.h"
#include "tests/fuzz/fuzz.h"

void gavel::fuzz::try_input(std::string_view bytes) {
    using namespace reference;
    for (const Puzzle puzzle : {Puzzle::swapgame, Puzzle::sliding}) {
        try {
            const Board board = parse_board(puzzle, clean_text(bytes));
            require(board_of(rank_of(board)) == board, "a board has each tile once");
            require(parse_board(puzzle, format_board(puzzle, board)) == board, "a board reads back as itself");
        } catch (const BadBoard&) {
        }
    }
}
