#include <algorithm>
#include <numeric>
#include <set>

#include "checker/support/random.h"
#include "testgen/shrink/edits.h"
#include "tests/harness/harness.h"
#include "tests/testgen/shrink/test_shrinker.h"

namespace gavel::test {
namespace {

// `fails` says whether an input is both valid and failing. It may throw for one that is not valid.
std::string shrunk(const std::string& text, const std::function<bool(const Grid&)>& fails) {
    EXPECT_TRUE(fails(parse_grid(text)));
    TestShrinker shrinker(text, [&](const std::string& edit) {
        bool failed = false;
        error_of([&] { failed = fails(parse_grid(edit)); });
        return failed;
    });
    shrink_text(shrinker, true);
    return shrinker.smallest().text();
}

std::size_t number_at(const Grid& grid, std::size_t line, std::size_t column) {
    return parse_count(grid.at(line).at(column));
}

std::string random_line(Random& random, std::size_t count) {
    Words numbers;
    while (numbers.size() < count) numbers.push_back(std::to_string(1 + random.below(900)));
    return join(numbers, " ") + '\n';
}

TEST(ShrinkText, LowersANumberToTheThreshold) {
    const auto fails = [](const Grid& grid) {
        return grid.size() == 1 && grid[0].size() == 1 && std::stoll(grid[0][0]) < -46340;
    };
    EXPECT_EQ(shrunk("-987654321\n", fails), "-46341\n");
}

TEST(ShrinkText, KeepsParallelArraysAsLongAsEachOther) {
    Random random(1);
    const auto fails = [](const Grid& grid) {
        const std::size_t n = number_at(grid, 0, 0);
        if (grid.size() != 3 || grid[0].size() != 2 || grid[1].size() != n || grid[2].size() != n) return false;
        for (std::size_t at = 0; at < n; ++at) {
            if (number_at(grid, 1, at) > 800 && number_at(grid, 2, at) > 500) return true;
        }
        return false;
    };
    const std::string weights = random_line(random, 70);
    EXPECT_EQ(shrunk("70 999\n" + weights + random_line(random, 70), fails), "1 0\n801\n501\n");
}

TEST(ShrinkText, KeepsAPermutation) {
    const auto fails = [](const Grid& grid) {
        std::vector<std::size_t> values;
        for (const std::string& token : grid.at(1)) values.push_back(parse_count(token, 1, number_at(grid, 0, 0)));
        return std::set(values.begin(), values.end()).size() == number_at(grid, 0, 0) &&
               values.size() == number_at(grid, 0, 0) && !std::ranges::is_sorted(values);
    };
    EXPECT_EQ(shrunk("12\n5 12 3 1 9 7 11 2 8 10 4 6\n", fails), "2\n2 1\n");
}

TEST(ShrinkText, KeepsATree) {
    Random random(2);
    std::string tree = "40\n";
    for (std::size_t vertex = 40; vertex > 1; --vertex)
        tree += std::to_string(1 + random.below(vertex - 1)) + ' ' + std::to_string(vertex) + '\n';
    const auto has_a_fork = [](const Grid& grid) {
        const std::size_t n = number_at(grid, 0, 0);
        if (grid.size() != n) return false;
        std::vector<std::size_t> part(n + 1);
        std::iota(part.begin(), part.end(), 0);
        std::vector<int> degree(n + 1);
        for (std::size_t line = 1; line < n; ++line) {
            const std::size_t a = parse_count(grid[line].at(0), 1, n);
            const std::size_t b = parse_count(grid[line].at(1), 1, n);
            if (part[a] == part[b]) return false;
            std::ranges::replace(part, std::size_t{part[a]}, std::size_t{part[b]});
            ++degree[a];
            ++degree[b];
        }
        return std::ranges::max(degree) >= 3;
    };
    EXPECT_EQ(parse_grid(shrunk(tree, has_a_fork))[0][0], "4");
}

TEST(ShrinkText, TakesRowsAndColumnsOutOfAGrid) {
    const auto fails = [](const Grid& grid) {
        const auto fits = [&](const Words& row) {
            return row.size() == 1 && row[0].size() == number_at(grid, 0, grid[0].size() - 1);
        };
        return grid.size() == number_at(grid, 0, 0) + 1 && std::all_of(grid.begin() + 1, grid.end(), fits) &&
               contains(render(grid), "##");
    };
    EXPECT_EQ(shrunk("4 7\n.#.....\n....#..\n..##..#\n#......\n", fails), "1 2\n##\n");
    EXPECT_EQ(parse_grid(shrunk("5\n.#...\n....#\n..##.\n#....\n.....\n", fails))[0][0], "2");
}

TEST(ShrinkText, KeepsOneOfManyTestCases) {
    const auto fails = [](const Grid& grid) {
        bool found = false;
        std::size_t line = 1;
        for (std::size_t left = number_at(grid, 0, 0); left > 0; --left, line += 2) {
            if (grid.at(line + 1).size() != number_at(grid, line, 0)) return false;
            found = found || std::ranges::count(grid[line + 1], "77") > 0;
        }
        return found && line == grid.size();
    };
    EXPECT_EQ(shrunk("4\n3\n1 2 3\n2\n9 8\n4\n5 77 6 4\n1\n3\n", fails), "1\n1\n77\n");
}

TEST(ShrinkText, KeepsOnlyTheNeededOfManyCasesOfSeveralLines) {
    for (const int needed : {1, 2}) {
        Random random(4);
        std::string boards = "100\n";
        for (int board = 0; board < 100; ++board) {
            boards += (board % 40 == 17 ? "0 0 0 0\n" : random_line(random, 4)) + random_line(random, 4);
        }
        const auto fails = [&](const Grid& grid) {
            int found = 0;
            for (std::size_t line = 1; line < grid.size(); ++line) {
                if (grid[line].size() != 4) return false;
                for (const std::string& token : grid[line]) parse_count(token, line % 2 == 0 ? 1 : 0, 900);
                found += grid[line] == Words(4, "0") ? 1 : 0;
            }
            return grid.size() == 1 + 2 * number_at(grid, 0, 0) && found >= needed;
        };
        const std::string board = "0 0 0 0\n1 1 1 1\n";
        EXPECT_EQ(shrunk(boards, fails), needed == 1 ? "1\n" + board : std::string("2\n").append(board).append(board));
    }
}

TEST(ShrinkText, KeepsTwoOfCasesThatDifferInLength) {
    const auto fails = [](const Grid& grid) {
        std::set<std::size_t> cases_with_77;
        std::size_t line = 1;
        for (std::size_t left = number_at(grid, 0, 0); left > 0; --left) {
            for (std::size_t rows = parse_count(grid.at(line++).at(0), 1, 9); rows > 0; --rows, ++line) {
                if (grid.at(line).size() != 2) return false;
                if (grid[line][0] == "77") cases_with_77.insert(left);
            }
        }
        return cases_with_77.size() >= 2 && line == grid.size();
    };
    EXPECT_EQ(shrunk("4\n2\n5 6\n7 8\n1\n77 0\n3\n1 2\n3 4\n5 6\n2\n9 9\n77 0\n", fails), "2\n1\n77 0\n1\n77 0\n");
}

TEST(ShrinkText, LowersEqualNumbersTogether) {
    const auto fails = [](const Grid& grid) {
        return grid.size() == 1 && grid[0].size() == 2 && grid[0][0] == grid[0][1] && number_at(grid, 0, 0) > 6;
    };
    EXPECT_EQ(shrunk("17 17\n", fails), "7 7\n");
}

TEST(ShrinkText, SurvivesAnyText) {
    Random random(3);
    const Words pieces{" ", " ", "\n", "\n", "0", "1", "2", "3", "-", ".", "a", "9223372036854775807", "\r\n"};
    for (int round = 0; round < 300; ++round) {
        std::string text;
        for (std::size_t left = random.below(30); left > 0; --left) text += pieces[random.below(pieces.size())];
        const auto fails = [&, first = true](const Grid&) mutable {
            return std::exchange(first, false) || random.below(10) == 0;
        };
        EXPECT_LE(shrunk(text, fails).size(), text.size());
    }
}

}  // namespace
}  // namespace gavel::test
