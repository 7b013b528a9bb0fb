#include "reference/distance_table.h"

#include <algorithm>

#include "reference/proof.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

using namespace reference;
using ::testing::ElementsAre;
using ::testing::Optional;

std::vector<int> histogram(const DistanceTable& table) {
    std::vector<int> boards(static_cast<std::size_t>(table.greatest_distance()) + 1);
    for (Rank rank = 0; rank < board_count; ++rank) {
        if (table.distance(rank) != unreachable) ++boards.at(static_cast<std::size_t>(table.distance(rank)));
    }
    return boards;
}

int answer_to(const DistanceTable& table, std::string_view digits) {
    char text[18] = "                 ";
    for (std::size_t at = 0; at < digits.size(); ++at) text[2 * at] = digits[at];
    return table.distance(parse_board(table.puzzle(), text));
}

TEST(Ranker, CountsPermutationsInOrder) {
    std::array<unsigned, cell_count> tiles{0, 1, 2, 3, 4, 5, 6, 7, 8};
    Rank rank = 0;
    do {
        const Board board(tiles);
        ASSERT_TRUE(rank_of(board) == rank && board_of(rank) == board && tiles[board.cell_of(rank % 9)] == rank % 9)
            << rank;
        ++rank;
    } while (std::next_permutation(tiles.begin(), tiles.end()));
    EXPECT_EQ(rank, board_count);
}

TEST(DistanceTable, SwapGameHasTheKnownDistances) {
    const DistanceTable table(Puzzle::swapgame);
    EXPECT_THAT(histogram(table), ElementsAre(1, 12, 88, 470, 1978, 6658, 18081, 38936, 65246, 83000, 76688, 48316,
                                              18975, 4024, 382, 24, 1));
    EXPECT_EQ(answer_to(table, "213759846"), 4);
    EXPECT_EQ(answer_to(table, "987654321"), 16);
    EXPECT_EQ(table.prove(), std::nullopt);
}

TEST(DistanceTable, SlidingPuzzleHasTheKnownDistances) {
    const DistanceTable table(Puzzle::sliding);
    // OEIS A089473.
    EXPECT_EQ(histogram(table), (std::vector{1,     2,     4,     8,     16,    20,   39,   62,   116,   152,   286,
                                             396,   748,   1024,  1893,  2512,  4485, 5638, 9529, 10878, 16993, 17110,
                                             23952, 20224, 24047, 15578, 14560, 6274, 3910, 760,  221,   2}));
    EXPECT_EQ(answer_to(table, "103425786"), 3);
    EXPECT_EQ(answer_to(table, "360812745"), -1);
    EXPECT_EQ(answer_to(table, "647850321"), 31);
    EXPECT_EQ(answer_to(table, "867254301"), 31);
    EXPECT_EQ(table.prove(), std::nullopt);
}

TEST(DistanceTable, ShortestSolutionsAreLegalAndReachTheGoal) {
    for (const Puzzle puzzle : {Puzzle::swapgame, Puzzle::sliding}) {
        const DistanceTable table(puzzle);
        for (Rank rank = 0; rank < board_count; rank += 997) {
            Board board = board_of(rank);
            const std::vector<Swap> moves = table.shortest_solution(board);
            ASSERT_EQ(static_cast<int>(moves.size()), std::max(table.distance(rank), 0));
            for (const Swap move : moves) {
                ASSERT_TRUE(move.second == move.first + 3 || (move.second == move.first + 1 && move.second % 3 != 0));
                ASSERT_TRUE(puzzle == Puzzle::swapgame || board.tile(move.first) == blank_tile ||
                            board.tile(move.second) == blank_tile);
                board = board.after(move);
            }
            ASSERT_EQ(board == Board(), table.distance(rank) != unreachable);
        }
    }
}

TEST(Proof, CatchesEachKindOfFlaw) {
    const DistanceTable table(Puzzle::sliding);
    const auto flaw_if = [&](std::string_view board, int claimed) {
        return find_flaw(Puzzle::sliding,
                         [&](std::string_view digits) { return digits == board ? claimed : answer_to(table, digits); });
    };
    EXPECT_THAT(flaw_if("012345687", 5), Optional(HasSubstr("parity is odd")));
    EXPECT_THAT(flaw_if("012345678", -1), Optional(HasSubstr("can reach the goal")));
    EXPECT_THAT(flaw_if("012345678", 0), Optional(HasSubstr("only the goal")));
    EXPECT_THAT(flaw_if("867254301", 29), Optional(HasSubstr("no neighbour is one move closer")));
    EXPECT_THAT(flaw_if("867254301", 33), Optional(HasSubstr("differs by more than 1")));
}

TEST(ParseBoard, NamesTheFault) {
    const auto error = [](const char* text) { return error_of([&] { parse_board(Puzzle::swapgame, text); }); };
    EXPECT_EQ(error(" 1\t2 3\r\n4 5 6\n\n7 8 9"), "");
    EXPECT_EQ(error("1 2 3\n4 5 6\n7 8 0\n"), "line 3: \"0\" is not a number from 1 to 9");
    EXPECT_THAT(error("1 2 3\n4 2"), HasSubstr("line 2: \"2\" appears twice"));
    EXPECT_THAT(error("1 2 3 4 5 6 7 8 9 1"), HasSubstr("comes after the nine numbers"));
    EXPECT_THAT(error("1 2 3"), HasSubstr("and this has 3"));
}

}  // namespace
}  // namespace gavel::test
