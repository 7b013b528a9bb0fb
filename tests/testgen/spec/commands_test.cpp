// The commands that take a spec, through the real binary.
#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

using ::testing::AllOf;
using ::testing::StartsWith;

constexpr const char* list_spec = "n in 1..1e5; a[n] in 1..1e9";

// Adds up a list. `first` runs once n is known.
std::string adder(const std::string& type, const std::string& first = "") {
    return "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main(void) { int n, x; " + type +
           R"( sum = 0; scanf("%d", &n); )" + first +
           R"( while (n-- > 0 && scanf("%d", &x) == 1) sum += x; printf("%lld\n", (long long)sum); })";
}

class SpecCommands : public ::testing::Test {
protected:
    Finished gavel(const Words& arguments, const std::string& input = "") const {
        return run_gavel(arguments, {.input = input, .folder = scratch.path()});
    }

    void write_package(const std::string& spec, const std::string& plan) const {
        scratch.write("p/problem.yaml", "name: Sum\nlimits: {time_limit: 2}\n");
        scratch.write("p/input.spec", spec);
        scratch.write("p/gavel.yaml", "version: 1\nplan:\n" + plan);
        scratch.write("p/data/sample/1.in", "2\n1 2\n");
        scratch.write("p/data/sample/1.ans", "3\n");
        scratch.write("p/submissions/accepted/right.c", adder("long long"));
    }

    Scratch scratch;
    std::string right = scratch.write("right.c", adder("long long"));
    std::string narrow = scratch.write("narrow.c", adder("unsigned"));
};

TEST_F(SpecCommands, AFailedRuleIsShownAsItWasWritten) {
    const std::pair<std::string, std::string> rules[] = {
        {"n > 2", "2 > 2"},          {"5 <= n", "5 <= 2"},    {"sum(a) >= 2 * 5", "7 >= 10"}, {"1 > len(a)", "1 > 2"},
        {"n < min(a) - 2", "2 < 1"}, {"n > max(a)", "2 > 4"}, {"a[1] > a[2]", "3 > 4"}};
    for (const auto& [rule, values] : rules) {
        const Finished refused =
            gavel({"validate", "--spec", "n in 0..9; a[n] in 0..9; require " + rule, "-"}, "2\n3 4\n");
        EXPECT_THAT(refused.out, HasSubstr(", as " + values + " is false")) << refused;
    }
}

TEST_F(SpecCommands, StressFindsAnOverflowAndShrinksIt) {
    const Finished finished = gavel({"stress", narrow, "--ref", right, "--spec", list_spec, "--json"});
    ASSERT_EQ(finished.status, 1) << finished;
    EXPECT_THAT(finished.json()["failure"]["input"], StartsWith("5\n"));
    EXPECT_EQ(finished.json()["failure"]["expected"], "4294967296\n");
}

TEST_F(SpecCommands, ASlowReferenceIsKeptWithinItsReach) {
    const std::string slow =
        scratch.write("slow.c", adder("long long", "while (n > 100 && clock() < 20 * CLOCKS_PER_SEC) {}"));
    const Finished finished = gavel(
        {"stress", right, "--ref", slow, "--spec", list_spec, "--cases", "70", "--tool-time-limit", "0.5", "--json"});
    ASSERT_EQ(finished.status, 0) << finished;
    EXPECT_EQ(finished.json()["cases"], 70);
    EXPECT_GE(finished.json()["checked"], 60);
    EXPECT_LT(finished.json()["checked"], 70);
    EXPECT_THAT(finished.json()["largest_checked"], ::testing::MatchesRegex("n = [0-9]{1,2}"));
}

TEST_F(SpecCommands, AReferenceThatFailsOnASmallInputIsAnError) {
    const std::string broken = scratch.write("broken.c", adder("long long", "if (n == 2) abort();"));
    const Finished finished = gavel({"stress", right, "--ref", broken, "--spec", list_spec, "--json"});
    EXPECT_EQ(finished.status, 3) << finished;
    EXPECT_EQ(finished.json()["result"], "error");
}

TEST_F(SpecCommands, WithNoReferenceOnlyCrashesCount) {
    const Finished passed = gavel({"stress", narrow, "--spec", list_spec, "--cases", "25"});
    EXPECT_EQ(passed.status, 0) << passed;
    EXPECT_THAT(passed.out,
                AllOf(HasSubstr("no answer, but only crashes and limits"), HasSubstr("not reached: n = 100000")));

    const std::string crash = scratch.write("crash.c", adder("long long", "if (n > 1024) abort();"));
    const auto failure = gavel({"stress", crash, "--spec", list_spec, "--json"}).json()["failure"];
    EXPECT_EQ(failure["verdict"], "RTE");
    EXPECT_EQ(failure["answered"], false);
    EXPECT_THAT(failure["input"], StartsWith("1025\n1 1 1"));
    EXPECT_THAT(failure["saved"], ::testing::EndsWith(".txt"));
}

TEST_F(SpecCommands, ExhaustiveTriesEveryInputOrRefuses) {
    const Words search{"stress",  narrow,         "--ref",     right,    "--spec",
                       list_spec, "--exhaustive", "--restart", "--json", "--where"};
    Words arguments = search;
    arguments.emplace_back("n <= 3 and a <= 3");
    const Finished all = gavel(arguments);
    EXPECT_EQ(all.json()["cases"], 3 + 9 + 27) << all;
    EXPECT_EQ(all.json()["exhausted"], true);
    arguments.back() = "n <= 4";
    const Finished refused = gavel(arguments);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("too many inputs"));
}

TEST_F(SpecCommands, WorstGoesToFullSize) {
    const std::string hungry = scratch.write(
        "hungry.c",
        adder("long long",
              "volatile char* p = malloc(40000L * n); for (long i = 0; i < 40000L * n; i += 4000) p[i] = 1;"));
    const Finished finished = gavel(
        {"stress", hungry, "--spec", "n in 1..1000; a[n] in 1..1e9", "--worst", "memory", "--cases", "6", "--json"});
    ASSERT_EQ(finished.status, 0) << finished;
    EXPECT_GT(finished.json()["worst"]["memory_kib"], 35000);
}

TEST_F(SpecCommands, ValidateNamesThePlaceAndTheRule) {
    const std::pair<std::string, std::string> faults[] = {
        {"2\n1 0\n", "line 2, column 3"},   {"2\n1  2\n", "line 2, column 3"},
        {"2\n1 02\n", "line 2, column 3"},  {"2\n1 2", "line 2, column 4"},
        {"2\n1 2 \n", "line 2, column 4"},  {"2\r\n1 2\r\n", "line 1, column 2"},
        {"2\n1 2\n\n", "line 3, column 1"}, {"3\n1 2\n", "line 2, column 4"},
        {"", "line 1, column 1"},           {"1\n18446744073709551617\n", "line 2, column 1"}};
    for (const auto& [input, place] : faults) {
        const Finished finished = gavel({"validate", "--spec", list_spec, "-"}, input);
        EXPECT_EQ(finished.status, 1) << input;
        EXPECT_THAT(finished.out, HasSubstr(place)) << input;
    }
    EXPECT_THAT(gavel({"validate", "--spec", list_spec, "-"}, "2\n1 0\n").out,
                AllOf(HasSubstr("a[2] = 0"), HasSubstr("1..1e9")));
    EXPECT_EQ(gavel({"validate", "--spec", list_spec, "-"}, "2\n1 2\n").status, 0);
}

TEST_F(SpecCommands, PastedCharactersAreReadAsTheyAreMeant) {
    const std::tuple<std::string, std::string, std::string> rows[] = {
        {"n\u00a0in 1..9", "9", "10"},
        {"n in −9…9 # \"−", "-9", "-10"},
        {"n in 1..2·10^5", "200000", "200001"},
        {"n in 1..2×10¹²", "2000000000000", "2000000000001"},
        {"n in 0..9; require 1 ≤ n ≤ 5 and n ≠ 3", "5", "3"},
        {"“a”, \"×\", s[1] of “#.”", "a × #", "a * #"},
        {"x in 0..1.000 decimals 3", "1.000", "1.001"}};
    for (const auto& [spec, valid, invalid] : rows) {
        EXPECT_EQ(gavel({"validate", "--spec", spec, "-"}, valid + '\n').status, 0) << spec;
        EXPECT_EQ(gavel({"validate", "--spec", spec, "-"}, invalid + '\n').status, 1) << spec;
    }
}

TEST_F(SpecCommands, AFaultInASpecIsMarked) {
    const std::pair<std::string, std::string> faults[] = {{"n in 1..9; a[n] in 1..9 distnct", "did you mean distinct?"},
                                                          {"size in 1..9; a[szie] in 1..9", "did you mean size?"},
                                                          {"n in 1..9; repaet n { x in 1..9 }", "did you mean repeat?"},
                                                          {"n in 1..9; repeat n { x in 1..9", "never closed"},
                                                          {"version 3; n in 1..9", "reads specs of versions 1 and 2"},
                                                          {"n in 1..200.000", "mark of thousands"},
                                                          {"n in 1..∞", "the character \"∞\""},
                                                          {"n in 1..10^20", "does not fit in 64 bits"},
                                                          {"n in " + std::string(40, '(') + "1", "nested 32 deep"}};
    for (const auto& [spec, message] : faults) {
        const Finished finished = gavel({"validate", "--spec", spec, "-"});
        EXPECT_EQ(finished.status, 2) << spec;
        EXPECT_THAT(finished.err, AllOf(HasSubstr(message), HasSubstr("^"))) << spec;
    }
}

TEST_F(SpecCommands, ASpecThatNoInputMeetsNamesTheRule) {
    const std::pair<std::string, std::string> faults[] = {
        {"n in 5..9; a[n] in 1..4 distinct", "distinct"},
        {"n in 1..4, m in 7..9; graph n m simple", "simple"},
        {"n in 1..9; a[n] in 1..9; require sum(a) > 100", "sum(a) > 100"},
        {"n in 1..9; require n * n == 5", "n * n == 5"}};
    for (const auto& [spec, rule] : faults) {
        const Finished finished = gavel({"stress", right, "--spec", spec});
        EXPECT_EQ(finished.status, 2) << spec;
        EXPECT_THAT(finished.err, HasSubstr(rule));
    }
}

TEST_F(SpecCommands, APlanDrawsFromItAndVerifyHoldsGroupsToIt) {
    write_package("version 1\nn in 1..1000\na[n] in 1..1e9\ngroup small { require n <= 3 }\n",
                  "  - {name: top, group: small, draw: spec, shape: upper}\n"
                  "  - {name: five, group: large, draw: spec, where: n <= 5, shape: lower}\n");
    const Finished made = gavel({"gen", "p"});
    ASSERT_EQ(made.status, 0) << made;
    EXPECT_EQ(scratch.read("p/data/secret/small/01-top.in"), "3\n1000000000 1000000000 1000000000\n");
    EXPECT_EQ(scratch.read("p/data/secret/large/02-five.in"), "5\n1 1 1 1 1\n");
    EXPECT_EQ(gavel({"verify", "p"}).status, 0);
    EXPECT_EQ(gavel({"stress", "p", narrow}).status, 1);

    scratch.write("p/data/secret/small/by-hand.in", "4\n1 1 1 1\n");
    scratch.write("p/data/secret/small/by-hand.ans", "4\n");
    const Finished verified = gavel({"verify", "p"});
    EXPECT_EQ(verified.status, 1);
    EXPECT_THAT(verified.out, AllOf(HasSubstr("by-hand"), HasSubstr("n <= 3")));
}

TEST_F(SpecCommands, APlanOfVersion1KeepsItsLimitOnValues) {
    write_package("n in 1..4096; repeat n { row[n] of \"01\" }", "  - {name: top, draw: spec, shape: upper}\n");
    scratch.write("p/data/sample/1.in", "1\n1\n");
    scratch.write("p/data/sample/1.ans", "1\n");
    scratch.write("p/submissions/accepted/right.c", "#include <stdio.h>\nint main(void) { puts(\"1\"); }");
    const Finished made = gavel({"gen", "p"});
    ASSERT_EQ(made.status, 0) << made;
    EXPECT_EQ(scratch.read("p/data/secret/01-top.in").substr(0, 7), "2000\n11");
}

TEST_F(SpecCommands, AValidatorFiltersWhatIsDrawn) {
    const std::string even = scratch.write("even.c", adder("long long", "return n % 2;"));
    const std::string picky = scratch.write("picky.c", adder("long long", "if (n % 2 == 1 || n > 4) abort();"));
    const Finished finished =
        gavel({"stress", picky, "--validator", even, "--spec", "n in 1..20; a[n] in 1..9", "--json"});
    EXPECT_EQ(finished.json()["failure"]["input"], "6\n1 1 1 1 1 1\n") << finished;
}

}  // namespace
}  // namespace gavel::test
