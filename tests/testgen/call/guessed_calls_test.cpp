// The arguments of a function go past the stored calls as any guessed input does.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "testgen/arguments/plain_calls.h"
#include "testgen/inputs/guessed_inputs.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

using ::testing::ElementsAre;

class GuessedCalls : public ::testing::Test {
protected:
    void guess_from(const std::string& signature, const Words& calls) {
        std::vector<infer::StoredInput> stored;
        std::vector<infer::Sample> samples;
        for (const std::string& call : calls) {
            stored.push_back({"test", Bytes{call.size()}, [call] { return call; }});
            samples.emplace_back(call);
        }
        const auto notation = arguments::notation_of(stored, parse_signature(signature));
        ASSERT_NE(notation, nullptr);
        inputs.emplace(samples, 1, InputFilter{}, notation);
    }

    // Each step has a turn among them.
    std::vector<nlohmann::json> made() const {
        std::vector<nlohmann::json> calls;
        for (std::uint64_t number = 0; number < 370; ++number) {
            const std::string text(trim(inputs->make(number).text()));
            calls.push_back(nlohmann::json::parse('[' + replace_all(text, "\n", ",") + ']'));
        }
        return calls;
    }

    Words assumed_by(const std::string& call) const {
        Words said;
        for (const infer::Assumption& each : inputs->assumptions(Blob::of(call)))
            said.push_back(each.needs + " / " + each.seen);
        return said;
    }

    std::optional<GuessedInputs> inputs;
};

TEST_F(GuessedCalls, KeepSignsAndLengthsAndComeOnce) {
    guess_from("f(a: list[int], b: list[int], n: int) -> int", {"[3]\n[-4]\n1\n", "[7, 2, 9]\n[5, -1, 0]\n3\n"});
    std::size_t longest = 0;
    std::int64_t largest = 0;
    const auto calls = made();
    for (const nlohmann::json& call : calls) {
        ASSERT_TRUE(call[0].size() == call[2] && call[1].size() == call[2]) << call;
        longest = std::max(longest, call[0].size());
        for (const std::int64_t value : call[0]) {
            ASSERT_GE(value, 0) << call;
            largest = std::max(largest, value);
        }
    }
    EXPECT_EQ(std::set(calls.begin(), calls.end()).size(), calls.size());
    EXPECT_GE(longest, 100U);
    EXPECT_GE(largest, 1'000'000'000);
    EXPECT_THAT(assumed_by("[7, 2, 10]\n[5, -1, 0]\n3\n"), ElementsAre("a[i] = 10 / 2 to 9"));
}

TEST_F(GuessedCalls, WordsGetOtherLettersAndKeepTheirType) {
    guess_from("f(s: str, digits: str, flag: bool, x: float) -> int",
               {"\"\"\n\"12\"\ntrue\n0.5\n", "\"abba\"\n\"7\"\nfalse\n2.25\n", "\"b\"\n\"305\"\ntrue\n1.0\n"});
    std::set<char> letters;
    std::size_t empty = 0;
    for (const nlohmann::json& call : made()) {
        ASSERT_TRUE(call[1].is_string() && call[2].is_boolean() && call[3].is_number()) << call;
        const std::string word = call[0];
        letters.insert(word.begin(), word.end());
        empty += word.empty() ? 1 : 0;
    }
    EXPECT_TRUE(letters.contains('z'));
    EXPECT_FALSE(letters.contains('"'));
    EXPECT_GT(empty, 1U);
    EXPECT_THAT(assumed_by("\"abc\"\n\"12\"\ntrue\n0.5\n"), ::testing::Contains("\"c\" in s / only \"ab\""));
}

TEST_F(GuessedCalls, GridsStayRectangularAndPairsInOrder) {
    const std::string pairs = "[[1, 9], [2, 5], [3, 4], [4, 9], [1, 2], [7, 8], [5, 9], [2, 6], [6, 9], [3, 8]]\n";
    guess_from("f(grid: list[list[int]], spans: list[list[int]]) -> int",
               {"[[1]]\n[[2, 3]]\n", "[[1, 0, 2, 5], [4, 4, 1, 0]]\n" + pairs});
    std::size_t widest = 0;
    for (const nlohmann::json& call : made()) {
        for (const nlohmann::json& row : call[0]) {
            ASSERT_EQ(row.size(), call[0][0].size()) << call;
            widest = std::max(widest, row.size());
        }
        for (const nlohmann::json& span : call[1]) ASSERT_TRUE(span.size() == 2 && span[0] <= span[1]) << call;
    }
    EXPECT_GE(widest, 10U);
}

TEST_F(GuessedCalls, TreesTakeAnyShapeAndRowsAnyLength) {
    guess_from("f(root: TreeNode, rows: list[list[int]]) -> int",
               {"[]\n[[]]\n", "[5, 7, 1]\n[[1], [], [2, 3, 4, 1]]\n", "[2, 6]\n[]\n"});
    const auto calls = made();
    EXPECT_TRUE(std::ranges::any_of(
        calls, [](const nlohmann::json& call) { return call[0].size() > 10 && call[0][1].is_null(); }));
    EXPECT_THAT(assumed_by("[5, null, 7, 1]\n[[1], [], [2, 3, 4, 1]]\n"), ElementsAre());
    EXPECT_THAT(assumed_by("[5, 7, 1]\n[[1], [], [2, 3, 4, 1, 1]]\n"),
                ::testing::Contains("len(rows[i]) = 5 / 0 to 4"));
}

}  // namespace
}  // namespace gavel::test
