// The flags that `grade` and `stress` share: --sanitize, --explain, --interactor, --tests, and any that is repeated.
#include "tests/cli/grade/classroom.h"

namespace gavel::test {
namespace {

class SolvingFlags : public Classroom {
protected:
    // Builds are shared with the other tests, as those with sanitizers are slow.
    Finished gavel(const std::string& line) const { return run_gavel(split_words(line), {.folder = scratch.path()}); }

    // Prints the right sum, and overflows on line 5 on its way there.
    void add_overflow() const {
        scratch.write("sum.c",
                      "#include <stdio.h>\nint main(void) {\n    int a, b;\n    scanf(\"%d %d\", &a, &b);\n"
                      "    volatile int unused = a + 2147483647;\n    printf(\"%d\\n\", a + b);\n}\n");
    }

    // The solution must double the number that it is told.
    void add_interactor() const {
        scratch.write("judge.sh", "#!/bin/sh\nread n <\"$1\"\necho $n\nread got\n[ \"$got\" = $((2 * n)) ]\n");
        add_script("double.sh", "echo $((2 * a))");
        add_script("square.sh", "echo $((a * a))");
    }
};

TEST_F(SolvingFlags, SanitizeFailsARightOutputOnAReportAndNamesTheLine) {
    add_tests(1, 1);
    add_overflow();
    EXPECT_EQ(gavel("grade sum sum.c").status, 0);
    const Finished graded = gavel("grade sum sum.c --sanitize --time-limit 1s --json");
    EXPECT_EQ(graded.status, 1);
    const auto submission = graded.json()["submissions"][0];
    EXPECT_EQ(submission["verdict"], "RTE");
    EXPECT_EQ(submission["explanation"]["line"], 5);
    EXPECT_EQ(submission["limits"]["cpu_ms"], 10'000);
    EXPECT_EQ(submission["limits"]["memory_kib"], 1024 * 1024);

    const auto failure = gavel("stress sum.c --spec 'a in 0..9, b in 0..9' --sanitize --json").json()["failure"];
    EXPECT_EQ(failure["input"], "1 0\n");
    EXPECT_EQ(failure["explanation"]["line"], 5);
    EXPECT_EQ(gavel(failure["replay"].get<std::string>().substr(6)).status, 1);
}

TEST_F(SolvingFlags, SanitizePassesACleanProgramThatLeaksAndLeavesOtherLanguagesAlone) {
    add_tests(1, 2);
    scratch.write("class/clean.c",
                  "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n    int *n = malloc(8);\n"
                  "    scanf(\"%d %d\", n, n + 1);\n    printf(\"%d\\n\", n[0] + n[1]);\n}\n");
    add_script("right.sh", right);
    const Finished graded = gavel("grade sum class --sanitize --no-cache");
    EXPECT_EQ(graded.status, 0) << graded;
    EXPECT_THAT(graded.err, HasSubstr("--sanitize is for C and C++"));
}

TEST_F(SolvingFlags, TheReportOfTheUsersOwnSanitizerIsShown) {
    add_overflow();
    const Finished stressed =
        gavel("stress sum.c --spec 'a in 1..9, b in 0..9' --cases 5 --compile-flags -fsanitize=undefined");
    EXPECT_THAT(stressed.err, HasSubstr("sum.c:5:"));
    EXPECT_THAT(stressed.err, HasSubstr("signed integer overflow"));
}

TEST_F(SolvingFlags, StressExplainsAWrongAnswer) {
    add_overflow();
    add_script("ref.sh", "echo -1");
    const Finished stressed = gavel("stress sum.c --ref class/ref.sh --spec 'a in 1..9, b in 0..9' --explain");
    EXPECT_THAT(stressed.out, HasSubstr("wrong answer"));
    EXPECT_THAT(stressed.out, ::testing::ContainsRegex("explained .*sum.c:5"));
}

TEST_F(SolvingFlags, AnInteractorNeedsNoPackageAndNoAnswers) {
    add_interactor();
    scratch.write("tests/1.in", "2\n");
    scratch.write("tests/2.in", "3\n");
    const Finished graded = gavel("grade tests class --interactor judge.sh --no-cache --json");
    EXPECT_EQ(each(graded, "verdict", true), (Words{"AC", "AC", "AC", "WA"})) << graded;

    EXPECT_EQ(gavel("stress class/double.sh --interactor judge.sh --spec 'n in 2..9' --cases 5").status, 0);
    const auto failure =
        gavel("stress class/square.sh --interactor judge.sh --spec 'n in 2..9' --json").json()["failure"];
    EXPECT_EQ(failure["input"], "3\n");
    EXPECT_EQ(gavel(failure["replay"].get<std::string>().substr(6)).status, 1);
}

TEST_F(SolvingFlags, AnInteractorMaySpeakKattisAndItsFaultIsNoVerdict) {
    add_interactor();
    scratch.write("tests/1.in", "2\n");
    scratch.write("kattis.sh", scratch.read("judge.sh") + "exit $((42 + $?))\n");
    EXPECT_EQ(gavel("grade tests class/double.sh --interactor kattis.sh --checker-protocol kattis").status, 0);
    EXPECT_EQ(gavel("grade tests class/double.sh --interactor kattis.sh").status, 3);
}

TEST_F(SolvingFlags, TestsChoosesByName) {
    add_tests(1, 12);
    add_script("right.sh", right);
    EXPECT_EQ(each(gavel("grade sum class/right.sh --tests '1*' --tests 3 --json"), "name", true),
              (Words{"1", "3", "10", "11", "12"}));
    const Finished none = gavel("grade sum class/right.sh --tests sample");
    EXPECT_EQ(none.status, 2);
    EXPECT_THAT(none.err, HasSubstr("no test matches \"sample\""));
}

TEST_F(SolvingFlags, SomeOfTheTestsGiveNoScore) {
    scratch.write("p/problem.yaml",
                  "problem_format_version: 2025-09\nname: Sum\ntype: scoring\nlimits: {time_limit: 5}\n");
    for (const std::string name : {"sample/1", "secret/1", "secret/2"}) {
        scratch.write("p/data/" + name + ".in", "1 2\n");
        scratch.write("p/data/" + name + ".ans", "3\n");
    }
    add_script("right.sh", right);
    add_script("wrong.sh", "echo 0");
    const Finished graded = gavel("grade p class --tests secret/1 --no-cache --json");
    EXPECT_EQ(each(graded, "verdict"), (Words{"AC", "WA"})) << graded;
    EXPECT_EQ(each(graded, "score"), (Words{"null", "null"}));
}

TEST_F(SolvingFlags, AStressTestThatTheClockEndedSaysSoAndHowToGoOn) {
    add_script("right.sh", right);
    const std::string stress = "stress class/right.sh --spec 'a in 0..9, b in 0..9' ";
    EXPECT_THAT(gavel(stress + "--duration 500ms --cases 1000000").out, HasSubstr("by the clock; a longer --duration"));
    EXPECT_THAT(gavel(stress + "--duration 100s --cases 2").out, Not(HasSubstr("by the clock")));
}

TEST_F(SolvingFlags, EveryGeneratorIsUsedAndNoRepeatedFlagIsDroppedInSilence) {
    scratch.write("gen.sh", "#!/bin/sh\necho $1 ${2:-0}\n");
    add_script("ref.sh", right);
    add_script("first.sh", "echo $a");
    const std::string stress = "stress class/first.sh --ref class/ref.sh --cases 4 --no-shrink ";
    EXPECT_EQ(gavel(stress + "--gen gen.sh").status, 0);
    EXPECT_EQ(gavel(stress + "--gen 'gen.sh {seed} 7' --gen gen.sh").status, 1);
    EXPECT_EQ(gavel(stress + "--gen gen.sh --gen 'gen.sh {seed} 7'").status, 1);
    EXPECT_THAT(gavel(stress + "--gen gen.sh --cases 3").err, HasSubstr("--cases is given more than once"));
}

}  // namespace
}  // namespace gavel::test
