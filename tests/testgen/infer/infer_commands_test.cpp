#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

constexpr const char* greatest = "input()\nprint(max(map(int, input().split())))\n";
// Wrong only if every value is negative.
constexpr const char* greatest_from_zero = "input()\nprint(max(0, *map(int, input().split())))\n";
constexpr const char* even_values = R"(import sys
n = int(input())
a = list(map(int, input().split()))
sys.exit(42 if 1 <= n == len(a) <= 9 and all(x % 2 == 0 and abs(x) <= 90 for x in a) else 43)
)";

class Inferring : public ::testing::Test {
protected:
    void add_tests(const std::string& place, const Words& inputs, const std::string& solution = "") const {
        for (std::size_t at = 0; at < inputs.size(); ++at) {
            folder.write(place + std::to_string(at + 1) + ".in", inputs[at]);
            folder.write(place + std::to_string(at + 1) + ".ans",
                         solution.empty() ? "0\n" : run({"python3", "-c", solution}, {.input = inputs[at]}).out);
        }
    }

    void add_package(const Words& inputs, const std::string& validator, const std::string& solution) const {
        folder.write("package/problem.yaml",
                     "problem_format_version: 2023-07-draft\nname: Package\nlimits:\n  time_limit: 10\n");
        folder.write("package/input_validators/validate.py", validator);
        folder.write("package/submissions/accepted/right.py", solution);
        add_tests("package/data/secret/", inputs, solution);
    }

    Finished gavel(const Words& arguments) const { return run_gavel(arguments, {.folder = folder.path()}); }

    Scratch folder;
    const Words arrays{"3\n4 -8 20\n", "5\n-20 6 6 2 10\n", "4\n2 -4 -6 12\n"};
};

TEST_F(Inferring, PrintsASpecThatValidateAccepts) {
    add_tests("samples/", arrays);
    const Finished inferred = gavel({"infer", "samples"});
    ASSERT_EQ(inferred.status, 0) << inferred;
    folder.write("draft.spec", inferred.out);
    EXPECT_EQ(gavel({"validate", "--spec", "draft.spec", "samples/1.in", "samples/2.in", "samples/3.in"}).status, 0);
    EXPECT_EQ(gavel({"validate", "--spec", "draft.spec", folder.write("wide.in", "3\n1 2 21\n")}).status, 1);
    const auto json = gavel({"infer", "samples", "--json"}).json();
    EXPECT_EQ(json["spec"], "n in 3..5\na[n] in -20..20\n");
    EXPECT_EQ(json["inputs"], 3);
}

TEST_F(Inferring, ExitsWith1IfThereIsNoDraft) {
    add_tests("samples/", {"70 80\n", "70 80\n90 60\n"});
    const Finished inferred = gavel({"infer", "samples"});
    EXPECT_EQ(inferred.status, 1);
    EXPECT_EQ(inferred.out, "");
    EXPECT_THAT(inferred.err, HasSubstr("no spec was found"));
    EXPECT_EQ(gavel({"infer", "samples", "--json"}).json()["spec"], nullptr);
}

TEST_F(Inferring, StressOnAPackageKeepsToItsValidatorAndGoesBelowTheSizesSeen) {
    add_package(arrays, even_values, greatest);
    const Finished found =
        gavel({"stress", "package", folder.write("wrong.py", greatest_from_zero), "--json", "--shrink-time", "5m"});
    ASSERT_EQ(found.status, 1) << found;
    const auto failure = found.json()["failure"];
    EXPECT_THAT(failure["input"].get<std::string>(), ::testing::MatchesRegex("1\n-[0-9]?[02468]\n"));
    EXPECT_EQ(failure["guess"], false);
}

TEST_F(Inferring, StressNeverRunsAnInputThatTheValidatorRejects) {
    add_package(arrays, even_values, greatest);
    const std::string strict =
        "input()\na = list(map(int, input().split()))\nassert all(x % 2 == 0 for x in a)\nprint(max(a))\n";
    const Finished passed = gavel({"stress", "package", folder.write("strict.py", strict), "--json", "--cases", "25"});
    EXPECT_EQ(passed.status, 0) << passed;
    EXPECT_EQ(passed.json()["checked"], 25);
}

TEST_F(Inferring, StressVariesTokensWhereThereIsNoDraft) {
    add_package({"70 60\n", "80 70\n90 60\n"},
                "import sys\nrows = [list(map(int, line.split())) for line in sys.stdin]\n"
                "sys.exit(42 if rows and all(len(row) == 2 and min(row) >= 0 for row in rows) else 43)\n",
                "import sys\nfor line in sys.stdin:\n    a, b = map(int, line.split())\n    print(abs(a - b))\n");
    const std::string wrong =
        "import sys\nfor line in sys.stdin:\n    a, b = map(int, line.split())\n    print(a - b)\n";
    const Finished found =
        gavel({"stress", "package", folder.write("wrong.py", wrong), "--json", "--shrink-time", "5m"});
    ASSERT_EQ(found.status, 1) << found;
    EXPECT_EQ(found.json()["draft"], nullptr);
    EXPECT_EQ(found.json()["failure"]["input"], "0 1\n");
}

TEST_F(Inferring, StressOnSamplesStartsWithTheValuesSeenAndSaysThatItGuesses) {
    add_tests("samples/", arrays, greatest);
    Words command{"stress",
                  "samples",
                  folder.write("wrong.py", greatest_from_zero),
                  "--ref",
                  folder.write("right.py", greatest),
                  "--no-shrink",
                  "--add"};
    const Finished shown = gavel(command);
    EXPECT_EQ(shown.status, 1) << shown;
    EXPECT_THAT(shown.out, HasSubstr("\n  n in 3..5\n  a[n] in -20..20\n"));
    EXPECT_THAT(shown.out, HasSubstr("a guess"));
    EXPECT_THAT(shown.err, HasSubstr("the case is not added"));
    command.emplace_back("--json");
    const auto json = gavel(command).json();
    EXPECT_EQ(json["draft"], "n in 3..5\na[n] in -20..20\n");
    EXPECT_THAT(json["failure"]["input"].get<std::string>(),
                ::testing::MatchesRegex("[345]\n(-(1?[0-9]|20)[ \n]){3,5}"));
    EXPECT_EQ(json["failure"]["guess"], true);
    EXPECT_EQ(json["failure"]["added"], nullptr);
}

TEST_F(Inferring, ShrinkingKeepsTheCountsThatAValidatorLeavesUnchecked) {
    add_tests("samples/", {"2\n1 2\n", "3\n5 2 9\n"});
    folder.write("gen.sh", "#!/bin/sh\necho 5; echo 7 8 9 6 $1\n");
    folder.write("valid.sh", "#!/bin/sh\nread n\n[ $n -ge 1 ]\n");
    folder.write("right.sh", "#!/bin/sh\necho 0\n");
    folder.write("wrong.sh", "#!/bin/sh\nread n\necho $((n >= 4))\n");
    const Finished found =
        gavel(split_words("stress samples wrong.sh --ref right.sh --gen gen.sh --validator valid.sh --add --json"));
    EXPECT_EQ(folder.read(found.json()["failure"]["added"].get<std::string>()), "4\n0 0 0 0\n") << found;
}

TEST_F(Inferring, ArgumentsWidenWithAValidator) {
    folder.write("calls/1.in", "[1, 2]\n");
    folder.write("calls/1.ans", "2\n");
    folder.write("calls/2.in", "[5, 2, 9]\n");
    folder.write("calls/2.ans", "3\n");
    folder.write("valid.sh", "#!/bin/sh\nread a\n[ ${#a} -le 40 ]\n");
    folder.write("right.py", "def f(a):\n    return len(a)\n");
    folder.write("wrong.py", "def f(a):\n    return min(len(a), 3)\n");
    const Finished found = gavel(split_words(
        "stress calls wrong.py --ref right.py --function 'f(a: list[int]) -> int' --validator valid.sh --json"));
    ASSERT_EQ(found.status, 1) << found;
    EXPECT_EQ(nlohmann::json::parse(found.json()["failure"]["input"].get<std::string>()).size(), 4U);
    EXPECT_EQ(found.json()["failure"]["guess"], false);
}

TEST_F(Inferring, StressGoesAsFarAsTheValidatorAllows) {
    add_package(arrays, R"(import sys
n = int(input())
a = list(map(int, input().split()))
sys.exit(42 if 1 <= n == len(a) <= 20000 and all(abs(x) <= 50 for x in a) else 43)
)",
                greatest);
    folder.write("short.py", "assert int(input()) < 19990\nprint(max(map(int, input().split())))\n");
    for (const std::string flags : {"--cases 600", "--worst memory --cases 20"}) {
        const Finished found = gavel(split_words("stress package short.py --no-shrink " + flags));
        EXPECT_EQ(found.status, 1) << flags << found;
        EXPECT_THAT(found.out, HasSubstr("RTE"));
    }
}

TEST_F(Inferring, StressOnSamplesNeedsAReference) {
    add_tests("samples/", arrays);
    const Finished refused = gavel({"stress", "samples", folder.write("right.py", greatest)});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("--ref"));
}

}  // namespace
}  // namespace gavel::test
