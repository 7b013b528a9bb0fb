#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "testgen/inputs/guessed_inputs.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

std::vector<infer::Sample> samples_of(const Words& texts) {
    std::vector<infer::Sample> samples;
    for (const std::string& text : texts) samples.emplace_back(text);
    return samples;
}

// Enough for each step to have had two turns.
Words guesses_from(const Words& texts) {
    const GuessedInputs inputs(samples_of(texts), 1, {});
    Words made;
    for (std::uint64_t number = 0; number < 950; ++number) made.push_back(inputs.make(number).text());
    return made;
}

std::vector<std::int64_t> numbers_in(const std::string& text) {
    std::istringstream stream(text);
    std::vector<std::int64_t> numbers;
    for (std::int64_t number = 0; stream >> number;) numbers.push_back(number);
    return numbers;
}

Words assumed_by(const Words& texts, const std::string& input) {
    Words said;
    for (const infer::Assumption& each : GuessedInputs(samples_of(texts), 1, {}).assumptions(Blob::of(input)))
        said.push_back(each.needs + " / " + each.seen);
    return said;
}

TEST(Guesses, ComeOnceEachAndWhatWasSeenComesFirst) {
    const Words made = guesses_from({"10\n", "13\n", "20\n"});
    EXPECT_EQ(std::set(made.begin(), made.end()).size(), made.size());
    EXPECT_THAT(Words(made.begin(), made.begin() + 3), ::testing::ElementsAre("10\n", "13\n", "20\n"));
    const auto place = [&](const char* text) { return std::ranges::find(made, text) - made.begin(); };
    EXPECT_LT(place("18\n"), place("21\n"));
    EXPECT_LT(place("21\n"), place("100\n"));
    EXPECT_LT(place("100\n"), place("1000000000\n"));
    EXPECT_LT(place("1000000000\n"), std::ssize(made));
    EXPECT_THAT(made, ::testing::Each(::testing::Not(HasSubstr("-"))));
}

TEST(Guesses, FollowFromTheSeedInAnyOrder) {
    const auto samples = samples_of({"2\n1 5\n", "3\n4 4 9\n"});
    const GuessedInputs forwards(samples, 7, {});
    const GuessedInputs backwards(samples, 7, {});
    backwards.make(60);
    for (std::uint64_t number = 0; number <= 60; ++number)
        EXPECT_EQ(forwards.make(number).text(), backwards.make(number).text());
    EXPECT_NE(GuessedInputs(samples, 8, {}).make(60).text(), forwards.make(60).text());
}

TEST(Guesses, KeepRelationsThatManyValuesBearOut) {
    std::string queries = "9 12\n";
    for (const char* row : {"1 9", "2 5", "3 3", "4 9", "1 2", "7 8", "5 9", "2 6", "6 9", "1 1", "3 8", "8 9"})
        queries += std::string(row) + '\n';
    std::int64_t largest = 0;
    for (const std::string& input :
         guesses_from({"3 2\n1 3\n2 3\n", "5 8\n1 5\n2 4\n3 5\n1 2\n4 5\n2 3\n1 4\n5 5\n", queries})) {
        const std::vector<std::int64_t> numbers = numbers_in(input);
        ASSERT_EQ(std::ssize(numbers), 2 + 2 * numbers[1]) << input;
        for (std::size_t at = 2; at < numbers.size(); at += 2)
            ASSERT_TRUE(numbers[at] >= 1 && numbers[at] <= numbers[at + 1] && numbers[at + 1] <= numbers[0]) << input;
        largest = std::max(largest, numbers[0]);
    }
    EXPECT_GE(largest, 1000);
}

TEST(Guesses, KeepTheOrderInALineHoweverFewValuesShowIt) {
    std::int64_t largest = 0;
    for (const std::string& input : guesses_from({"3 1\n7 7 7\n2 2\n", "5 2\n1 3 -2 4 5\n1 3\n2 5\n"})) {
        const std::vector<std::int64_t> numbers = numbers_in(input);
        for (auto at = static_cast<std::size_t>(2 + numbers[0]); at < numbers.size(); at += 2)
            ASSERT_TRUE(numbers[at] >= 1 && numbers[at] <= numbers[at + 1] && numbers[at + 1] <= numbers[0]) << input;
        largest = std::max(largest, std::ranges::max(numbers));
    }
    EXPECT_EQ(largest, 1'000'000'000);
    for (const std::string& input : guesses_from({"1 10\n", "3 20\n"}))
        ASSERT_TRUE(std::ranges::is_sorted(numbers_in(input))) << input;
}

TEST(Guesses, WidenWhereThereIsNoDraft) {
    std::size_t most_lines = 0;
    std::int64_t largest = 0;
    for (const std::string& input : guesses_from({"70 60\n", "80 70\n90 60\n"})) {
        const auto lines = static_cast<std::size_t>(std::ranges::count(input, '\n'));
        const std::vector<std::int64_t> numbers = numbers_in(input);
        ASSERT_EQ(numbers.size(), 2 * lines) << input;
        most_lines = std::max(most_lines, lines);
        for (const std::int64_t number : numbers) largest = std::max(largest, number);
    }
    EXPECT_GE(most_lines, 10U);
    EXPECT_GE(largest, 100'000);
}

TEST(Guesses, TakeAConstantForTheCountThatItMayBe) {
    using ::testing::ElementsAre;
    EXPECT_THAT(assumed_by({"1\n6 0\n", "1\n5 3\n"}, "2\n6 0\n5 3\n"), ::testing::Contains("n = 2 / only 1"));
    EXPECT_THAT(assumed_by({"1\n6\n", "1\n5\n"}, "2\n6 5\n"), ElementsAre("n = 2 / only 1"));
    EXPECT_THAT(assumed_by({"2 1\nBG\n", "3 1\nGGB\n"}, "3 2\nGBG\n"), ::testing::Contains("m = 2 / only 1"));
}

TEST(Guesses, NameEachAssumption) {
    using ::testing::ElementsAre;
    EXPECT_THAT(assumed_by({"10\n", "13\n", "20\n"}, "15\n"), ElementsAre());
    EXPECT_THAT(assumed_by({"10\n", "13\n", "20\n"}, "21\n"), ElementsAre("n = 21 / 10 to 20"));
    EXPECT_THAT(assumed_by({"7 1\n", "7 4\n"}, "8 2\n"), ElementsAre("n = 8 / only 7"));
    EXPECT_THAT(assumed_by({"1 2\n", "4 9\n", "6 6\n"}, "5 3\n"), ElementsAre("m < n / m >= n"));
    EXPECT_THAT(assumed_by({"abba\n", "bb\n"}, "abc\n"), ElementsAre("\"c\" in s / only \"ab\""));
    EXPECT_THAT(assumed_by({"0.5\n", "2.25\n"}, "2.5\n"), ElementsAre("item 1 of line 1 = 2.5 / 0.5 to 2.25"));
}

class Guessing : public ::testing::Test {
protected:
    Guessing() {
        for (const char* number : {"10", "13", "20"}) {
            folder.write(std::string("samples/") + number + ".in", std::string(number) + '\n');
            folder.write(std::string("samples/") + number + ".ans", std::string(number) + '\n');
        }
    }

    // Each program reads n, does as told, and prints n.
    Finished stress(const std::string& wrong, const std::string& reference, const Words& flags) const {
        const auto program = [&](const char* name, const std::string& body) {
            return folder.write(name,
                                "#include <assert.h>\n#include <stdio.h>\n#include <time.h>\n"
                                "int main(void) { long long n; scanf(\"%lld\", &n); " +
                                    body + " printf(\"%lld\\n\", n); }\n");
        };
        Words command{"stress", "samples", program("wrong.c", wrong), "--ref", program("right.c", reference)};
        command.insert(command.end(), flags.begin(), flags.end());
        return run_gavel(command, {.folder = folder.path()});
    }

    Scratch folder;
};

TEST_F(Guessing, ReportsTheNearestFindingAndWhatItNeeds) {
    const Finished shown = stress("if (n > 20) n = 0;", "", {"--add"});
    EXPECT_EQ(shown.status, 1) << shown;
    EXPECT_THAT(shown.out, HasSubstr("a guess"));
    EXPECT_THAT(shown.out, HasSubstr("needs       n = 21; the samples have 10 to 20\n"));
    EXPECT_THAT(shown.err, HasSubstr("the case is not added"));
    const auto failure = stress("if (n > 54321) n = 0;", "", {"--json", "--shrink-time", "5m"}).json()["failure"];
    EXPECT_EQ(failure["input"], "54322\n");
    EXPECT_EQ(failure["guess"], true);
    EXPECT_EQ(failure["assumptions"], nlohmann::json::parse(R"([{"needs": "n = 54322", "seen": "10 to 20"}])"));
}

TEST_F(Guessing, AReplayStillSaysThatItIsAGuess) {
    const std::string wrong = "if (n > 20) n = 0;";
    const std::string saved = stress(wrong, "", {"--json"}).json()["failure"]["saved"];
    EXPECT_EQ(folder.read(Path(saved).replace_extension(".guess")), "version 1\nn = 21\t10 to 20\n");
    EXPECT_THAT(stress(wrong, "", {"--replay", saved}).out,
                ::testing::AllOf(HasSubstr("a guess"), HasSubstr("n = 21; the samples have 10 to 20\n")));
    EXPECT_EQ(run_gavel({"grade", "gavel-stress", "right.c"}, {.folder = folder.path()}).err, "");
    const Finished refused = stress(wrong, "", {"--replay", saved, "--add"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("takes no --add"));
}

TEST_F(Guessing, GoesAsFarWithAValidatorAndThenAssumesNothing) {
    folder.write("valid.sh", "#!/bin/sh\nread n\n[ $n -ge 1 ] && [ $n -le 500 ]\n");
    const auto failure = stress("if (n > 60) n = 0;", "", {"--validator", "valid.sh", "--json"}).json()["failure"];
    EXPECT_EQ(failure["input"], "61\n");
    EXPECT_EQ(failure["guess"], false);
    EXPECT_TRUE(failure["assumptions"].empty());
}

TEST_F(Guessing, IsNoPassIfTheReferenceRefusesNearlyAll) {
    for (const char* const taken : {"", " || n == 11"}) {
        const std::string refuses = std::string("if (!(n == 10 || n == 13 || n == 20") + taken + ")) return 1;";
        const Finished refused = stress("", refuses, {"--json", "--cases", "60"});
        EXPECT_EQ(refused.status, 3) << refused;
        EXPECT_EQ(refused.json()["result"], "error");
        EXPECT_THAT(refused.err, HasSubstr("of 57 guessed inputs"));
    }
    const Finished small_domain = stress("", "if (n < 10 || n > 20) return 1;", {"--cases", "60"});
    EXPECT_EQ(small_domain.status, 0) << small_domain;
    EXPECT_THAT(small_domain.out, HasSubstr("passed 11 cases"));
}

TEST_F(Guessing, TakesWhatTheReferenceRefusesAsInvalid) {
    const std::string refuses = "assert(n <= 20); while (n == 2 && clock() < 3 * CLOCKS_PER_SEC) {}";
    const Finished passed = stress("assert(n <= 20 && n != 2);", refuses, {"--json", "--cases", "60"});
    ASSERT_EQ(passed.status, 0) << passed;
    EXPECT_THAT(passed.json()["checked"].get<int>(), ::testing::AllOf(::testing::Ge(11), ::testing::Le(19)));
    EXPECT_THAT(passed.json()["unchecked"].dump(), HasSubstr("taken as invalid"));
}

}  // namespace
}  // namespace gavel::test
