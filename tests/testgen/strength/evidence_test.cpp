// `strengthen` says "no gap" only of what it checked, and adds only what is safe to add.
#include "tests/testgen/strength/weak_problem.h"

namespace gavel::test {
namespace {

using nlohmann::json;

// A C program that reads one number, x, and prints the expression.
std::string printing(const std::string& expression, const std::string& before = "") {
    return fmt::format(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\n    int x;\n    scanf(\"%d\", &x);\n"
        "    {}\n    printf(\"%d\\n\", {});\n}}\n",
        before, expression);
}

class StrengthEvidence : public WeakProblem {
protected:
    // The package `p` becomes one for the absolute value, with no tests yet.
    void start_over(const std::string& problem_yaml, const std::string& spec = "x in -9..9\n") {
        fs::remove_all(scratch_ / "p");
        scratch_.write("p/problem.yaml", problem_yaml);
        scratch_.write("p/.timelimit", "1\n");
        scratch_.write("p/input.spec", spec);
        accept("a.c", printing("abs(x)"));
    }

    void store(const std::string& name, int value) {
        scratch_.write("p/data/" + name + ".in", fmt::format("{}\n", value));
        scratch_.write("p/data/" + name + ".ans", fmt::format("{}\n", std::abs(value)));
    }

    // The sample counts for nothing, and the groups are worth 40 and 60.
    void make_subtasks(int sample, int first, int second) {
        start_over("type: scoring\n");
        scratch_.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\n");
        scratch_.write("p/data/secret/testdata.yaml", "on_reject: continue\ngrader_flags: accept_if_any_accepted\n");
        scratch_.write("p/data/secret/g1/testdata.yaml", "accept_score: 40\ngrader_flags: min\n");
        scratch_.write("p/data/secret/g2/testdata.yaml", "accept_score: 60\ngrader_flags: min\n");
        store("sample/1", sample);
        store("secret/g1/1", first);
        store("secret/g2/1", second);
        scratch_.write("p/submissions/partially_accepted/nosign.c", printing("x"));
    }

    json score_of(const std::string& program) const {
        return gavel({"grade", "p", "p/submissions/" + program, "--json"}).json()["submissions"][0]["score"];
    }

    Finished strengthen_plain(const Words& more) const {
        Words arguments{"strengthen", "t", "--ref", "ref.c", "--mutants", "0", "--seed", "1"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        return gavel(arguments);
    }

    void make_plain(const std::string& input, const std::string& answer) {
        scratch_.write("t/1.in", input);
        scratch_.write("t/1.ans", answer);
        scratch_.write("ref.c", printing("abs(x)"));
    }
};

TEST_F(StrengthEvidence, BoundsAreReadFromATestWithNoFinalNewline) {
    make_plain("1 2", "1\n");
    const Finished run = strengthen_plain({"--spec", "a in -9..9, b in -9..9", "--cases", "5"});
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_THAT(run.out, HasSubstr("a = -9, a = 9, b = -9, b = 9"));
}

TEST_F(StrengthEvidence, BoundsThatCannotBeReadAreCalledUnchecked) {
    make_plain("1 2\n", "1\n");
    const json report = strengthen_plain({"--spec", "a in -9..9", "--cases", "5", "--json"}).json();
    EXPECT_EQ(report["result"], "incomplete");
    EXPECT_EQ(report["isolation"], strongest_isolation());
    EXPECT_THAT(report["unchecked"].get<Words>(),
                ::testing::ElementsAre(HasSubstr("the bounds, as the spec does not describe test 1: line 1"),
                                       HasSubstr("no mutant and no submission was tried")));
}

TEST_F(StrengthEvidence, AShortSearchIsNoPass) {
    make_plain("-9\n", "9\n");
    scratch_.write("t/2.in", "9\n");
    scratch_.write("t/2.ans", "9\n");
    scratch_.write("class/right.c", printing("x < 0 ? -x : x"));
    const Finished brief = strengthen_plain({"class", "--spec", "x in -9..9", "--cases", "5", "--html", "page.html"});
    EXPECT_EQ(brief.status, 3) << brief;
    EXPECT_THAT(brief.out, Not(HasSubstr("No gap found")));
    EXPECT_THAT(brief.out, HasSubstr("the search was too short to tell"));
    EXPECT_THAT(scratch_.read("page.html"), HasSubstr("too short to tell"));
    EXPECT_THAT(scratch_.read("page.html"), HasSubstr("Isolation: " + strongest_isolation()));
    const Finished enough = strengthen_plain({"class", "--spec", "x in -9..9", "--cases", "60"});
    EXPECT_EQ(enough.status, 0) << enough;
    EXPECT_THAT(enough.out, HasSubstr("No gap found"));
}

// A mutant of either comparison burns 0.4 s, and then gives the right answer.
TEST_F(StrengthEvidence, ASlowMutantIsCaughtOnlyIfItBreaksTheTimeLimit) {
    start_over("name: x\n");
    store("secret/1", 3);
    accept("a.c", "#include <time.h>\n#define burn() while (clock() < CLOCKS_PER_SEC * 0.4)\n" +
                      printing("abs(x)", "if (x < 3) { burn(); }\nif (x > 3) { burn(); }"));
    const auto mutants = [&](const std::string& limit, const std::string& duration) {
        return gavel({"strengthen", "p", "--mutants", "20", "--cases", "1", "--time-limit", limit, "--duration",
                      duration, "--json", "-j1"})
            .json()["mutants"];
    };
    const json hurried = mutants("5s", "1ms");
    const json roomy = mutants("5s", "1h");
    const json tight = mutants("0.2s", "1h");
    EXPECT_GT(hurried["stopped"], 0);
    EXPECT_EQ(hurried["caught"], roomy["caught"]);
    EXPECT_EQ(roomy["stopped"], 0);
    EXPECT_EQ(roomy["tried"], tight["tried"]);
    EXPECT_LT(roomy["caught"], tight["caught"]);
}

TEST_F(StrengthEvidence, AReferenceThatFailsAStoredTestProvesNothing) {
    make_plain("-3\n", "-3\n");
    scratch_.write("right.c", printing("x"));
    const Finished run = strengthen_plain({"right.c", "--spec", "x in -9..9", "--cases", "30", "--add", "--json"});
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_EQ(run.json()["disagreements"][0]["program"], "ref.c");
    EXPECT_EQ(run.json()["gaps"], json::array());
    EXPECT_EQ(list_folder(scratch_ / "t").size(), 2U);
}

TEST_F(StrengthEvidence, AFailureThatCostsNothingIsNoCatch) {
    make_subtasks(-3, 2, 9);
    ASSERT_EQ(score_of("partially_accepted/nosign.c"), 100);
    const Finished run = strengthen({"--add"}, 0);
    EXPECT_THAT(run.out, HasSubstr("nosign.c loses less than it should"));
    EXPECT_THAT(run.out, HasSubstr("1 tried: 0 caught, 1 gap"));
    EXPECT_LT(score_of("partially_accepted/nosign.c"), 100);
    EXPECT_EQ(score_of("accepted/a.c"), 100);
}

TEST_F(StrengthEvidence, ASubmissionMustLoseAllThatItIsExpectedTo) {
    make_subtasks(3, -9, 9);
    scratch_.write("p/submissions/partially_accepted/nosign.c", "// @EXPECTED_SCORE@: 60\n" + printing("x"));
    EXPECT_EQ(strengthen({"--json"}, 0).json()["submissions"]["caught"], 1);
    scratch_.write("p/submissions/partially_accepted/nosign.c", "// @EXPECTED_SCORE@: 0\n" + printing("x"));
    EXPECT_EQ(strengthen({"--json"}, 0).json()["submissions"]["caught"], 0);
}

TEST_F(StrengthEvidence, AGroupsOnlyTestIsNotSpare) {
    make_subtasks(3, 2, -9);
    EXPECT_EQ(strengthen({"--json"}, 0, 1).json()["spare_tests"], json::array());
    store("secret/g1/2", 3);
    EXPECT_EQ(strengthen({"--json"}, 0, 1).json()["spare_tests"], json({"secret/g1/2"}));
}

class HangingSolution : public StrengthEvidence, public ::testing::WithParamInterface<std::string> {};

// a.c is the reference.
TEST_P(HangingSolution, IsShownAndSavedAndTheSearchGoesOn) {
    start_over("name: x\n");
    store("secret/1", -9);
    store("secret/2", 9);
    accept(GetParam(),
           "#include <time.h>\n" + printing("abs(x)", "while (x % 2 == 0 && clock() < 20 * CLOCKS_PER_SEC);"));
    const Finished run = strengthen({"--json", "--seed", "1", "--time-limit", "0.2s"}, 0, 40);
    EXPECT_EQ(run.status, 1) << run;
    const json report = run.json();
    ASSERT_EQ(report["disagreements"].size(), 1U) << run;
    const json& hang = report["disagreements"][0];
    EXPECT_EQ(hang["program"], "submissions/accepted/" + GetParam());
    EXPECT_EQ(hang["verdict"], "TLE");
    EXPECT_EQ(std::stoi(scratch_.read(hang["saved"].get<std::string>())) % 2, 0);
    EXPECT_GE(report["cases"], GetParam() == "a.c" ? 10 : 19);  // there are 19 inputs
}

INSTANTIATE_TEST_SUITE_P(Roles, HangingSolution, ::testing::Values("a.c", "b.c"),
                         [](const auto& info) { return info.index == 0 ? "reference" : "other"; });

TEST_F(StrengthEvidence, ACrashOfASolutionDoesNotKeepAProvenTestOut) {
    start_over("name: x\n");
    store("secret/1", -9);
    store("secret/2", 9);
    accept("a.c", printing("abs(x)", "if (x == 0) return 1;"));
    scratch_.write("p/submissions/wrong_answer/w.c", printing("abs(x) + (x == 2)"));
    const Finished run = strengthen({"--add", "--json", "--seed", "1"}, 0, 150);
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_EQ(run.json()["disagreements"][0]["input"], "0\n");
    EXPECT_EQ(run.json()["disagreements"][0]["hole"], true);
    EXPECT_EQ(run.json()["set_aside"], 1);
    EXPECT_THAT(run.json()["rests_on"].get<Words>(),
                ::testing::ElementsAre(HasSubstr("a.c alone"), HasSubstr("may have a hole")));
    EXPECT_EQ(scratch_.read(run.json()["added"].at(0)["path"].get<std::string>()), "2\n");
}

// w.c is wrong for 2 and for every negative number, where the solutions disagree.
TEST_F(StrengthEvidence, AHoleIsReportedAndSetAsideAndTheSearchGoesOn) {
    start_over("name: x\n", "x in -40..9\n");
    store("secret/1", 9);
    accept("b.c", printing("x"));
    scratch_.write("p/submissions/wrong_answer/w.c", printing("x < 0 || x == 2 ? 77 : x"));
    const Finished run = strengthen({"--add", "--seed", "1", "--save", "kept", "--html", "page.html"}, 0, 150);
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_THAT(run.out, ::testing::StartsWith("Hole  submissions/accepted/b.c disagrees with a.c on a valid input"));
    for (const std::string& text : {run.out, scratch_.read("page.html")}) {
        EXPECT_THAT(text, HasSubstr("1 hole in the validator or a solution; 1 gap and 1 unreached bound"));
        EXPECT_THAT(text, HasSubstr("2 solutions that agree"));
        EXPECT_THAT(text, HasSubstr("the holes are many"));
        EXPECT_THAT(text, HasSubstr("kept/hole-"));
    }
    for (const auto& [folder, inputs] : {std::pair("p/data/secret", Words{"9\n", "2\n"}), {"kept", {"2\n"}}}) {
        Words tests;
        for (const Path& file : list_folder(scratch_ / folder)) {
            if (file.extension() == ".in") tests.push_back(Blob::open(file).text());
        }
        EXPECT_EQ(tests, inputs);
    }
}

TEST_F(StrengthEvidence, AnInputThatTheCheckerCannotJudgeIsAHole) {
    start_over("name: x\nvalidation: custom\n");
    scratch_.write("p/output_validators/check.c", R"(#include <stdio.h>
int main(int count, char** words) {
    int answer, output;
    if (count < 3 || fscanf(fopen(words[2], "r"), "%d", &answer) != 1 || answer == 0) return 1;
    return scanf("%d", &output) == 1 && output == answer ? 42 : 43;
})");
    store("secret/1", -9);
    const json report = strengthen({"--add", "--json", "--seed", "1"}, 0, 60).json();
    EXPECT_EQ(report["result"], "failed");
    EXPECT_EQ(report["disagreements"].at(0)["verdict"], "JE");
    EXPECT_EQ(report["added"].at(0)["reason"], "reaches x = 9");
}

TEST_F(StrengthEvidence, ABoundIsReachedByAnInputThatIsNoHole) {
    start_over("name: x\n", "x in 1..9, y in 1..9\n");
    accept("a.c", printing("x", "int y; scanf(\"%d\", &y); if (x == y) return 1;"));
    scratch_.write("p/data/secret/1.in", "1 9\n");
    scratch_.write("p/data/secret/1.ans", "1\n");
    const json report = strengthen({"--add", "--json", "--seed", "1"}, 0, 1).json();
    for (const json& bound : report["bounds"]) EXPECT_NE(bound["reached"], bound["added"].is_string()) << report;
    EXPECT_EQ(gavel({"grade", "p", "p/submissions/accepted/a.c"}).status, 0);
}

// The tests have n of at most 3 and values below 10.
class SmallTests : public StrengthEvidence {
protected:
    void make_sums(const std::string& refused_values) {
        start_over("name: x\n");
        fs::remove(scratch_ / "p/input.spec");
        scratch_.write("p/input_validators/valid.c", fmt::format(R"(#include <stdio.h>
int main(void) {{
    long long n, a;
    if (scanf("%lld", &n) != 1 || n < 1 || n > 100000) return 43;
    while (n--) if (scanf("%lld", &a) != 1 || a < 1 || {}) return 43;
    return scanf("%lld", &a) == EOF ? 42 : 43;
}})",
                                                                 refused_values));
        accept("a.c", summing(""));
        for (const auto& [input, answer] : {std::pair("1\n7\n", "7"), {"2\n9 3\n", "12"}, {"3\n4 8 4\n", "16"}}) {
            scratch_.write(fmt::format("p/data/secret/{}.in", answer), input);
            scratch_.write(fmt::format("p/data/secret/{}.ans", answer), fmt::format("{}\n", answer));
        }
    }

    static std::string summing(const std::string& more) {
        return printing(
            "sum", "int sum = 0, a; for (int i = 0; i < x; i++) { scanf(\"%d\", &a); sum += a % 1000; " + more + " }");
    }
};

TEST_F(SmallTests, InputsGrowToTheValidatorsLimitsAndASlowSubmissionGetsItsTest) {
    make_sums("a > 1000000");
    scratch_.write("p/submissions/wrong_answer/w.c", summing("sum += a > 500000;"));
    scratch_.write("p/submissions/time_limit_exceeded/slow.c", summing("for (volatile int j = 0; j < i; j++);"));
    const Finished run = strengthen({"--add", "--json", "--seed", "1", "--time-limit", "0.2s"}, 0, 60);
    EXPECT_EQ(run.json()["submissions"]["gaps"], 2) << run;
    const Finished after = strengthen({"--json", "--time-limit", "0.2s"}, 0, 1);
    EXPECT_EQ(after.json()["submissions"]["caught"], 2) << after;
}

TEST_F(SmallTests, ALimitThatTheValidatorDoesNotCheckStaysAsInTheTests) {
    make_sums("0");
    scratch_.write("p/submissions/wrong_answer/w.c", summing("sum += a > 500000;"));
    const Finished run = strengthen({"--json", "--seed", "1"}, 0, 20);
    EXPECT_EQ(run.json()["undecided_submissions"], json({"submissions/wrong_answer/w.c"})) << run;
}

// The time is up before the search has tried its first input on the second program.
TEST_F(StrengthEvidence, AnInputThatProvedAGapIsTriedOnEverySuspect) {
    make_plain("9\n", "9\n");
    for (int student = 0; student < 6; ++student)
        scratch_.write(
            fmt::format("class/s{}.py", student),
            fmt::format("import time  # {}\nx = int(input())\nif x < 0: time.sleep(0.3)\nprint(x)\n", student));
    const Finished run = strengthen_plain({"class", "--spec", "x in -9..9", "--duration", "1s", "--json", "-j1"});
    EXPECT_EQ(run.json()["submissions"]["gaps"], 6) << run;
}

TEST_F(StrengthEvidence, NothingIsAddedByASpecThatRejectsTheTests) {
    make_plain("2 7\n", "2\n");
    const Finished run = strengthen_plain({"--spec", "a in 1..5; b in 0..9", "--add"});
    EXPECT_EQ(run.status, 2) << run;
    EXPECT_THAT(run.err, HasSubstr("line 1"));
    EXPECT_EQ(list_folder(scratch_ / "t").size(), 2U);
}

TEST_F(StrengthEvidence, NothingIsAddedThatBreaksTheScores) {
    start_over("type: scoring\n");
    scratch_.write("p/data/secret/testdata.yaml", "accept_score: 100\nrange: 0 100\n");
    store("secret/1", 3);
    const auto before = package_files();
    const Finished run = strengthen({"--add"}, 0, 5);
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_THAT(run.out, HasSubstr("Not added: "));
    EXPECT_EQ(package_files(), before);
    EXPECT_EQ(score_of("accepted/a.c"), 100);
}

// The disk has room for no file, then for one, and so on until all the new tests fit.
TEST_F(StrengthEvidence, AFullDiskLeavesThePackageAsItWas) {
    if (run({"unshare", "-rm", "true"}).status != 0) GTEST_SKIP() << "no mount namespace";
    start_over("name: x\n");
    store("secret/1", 3);
    const std::string script = R"(mkdir m && mount -t tmpfs -o size=1m none m && cp -r p m || exit 9
        for pages in $(seq 0 30); do
            rm -f m/fill; head -c 2M /dev/zero > m/fill 2>/dev/null; truncate -s -$((pages * 4))k m/fill
            "$0" strengthen m/p --mutants 0 --cases 1 --seed 1 --add | grep "bounds, closed by" && break
            diff -r p m/p || exit 8
        done
        rm m/fill; echo refused $pages times; "$0" grade m/p m/p/submissions/accepted/a.c)";
    const Finished finished = run({"unshare", "-rm", "bash", "-c", script, gavel_executable()}, launch());
    EXPECT_EQ(finished.status, 0) << finished;
    EXPECT_THAT(finished.out, Not(HasSubstr("refused 0 times")));
    EXPECT_THAT(finished.out, HasSubstr("3/3"));
}

// Each program tosses a coin for its answer, so only a stored result can agree with the earlier command on them all.
TEST_F(StrengthEvidence, WhatVerifyAndGradeHaveJudgedIsNotRunAgain) {
    start_over("name: x\n");
    fs::remove(scratch_ / "p/input.spec");
    store("secret/1", 1);
    for (int coin = 10; coin < 22; ++coin) {
        for (const char* const folder : {"class", "p/submissions/wrong_answer"})
            scratch_.write(fmt::format("{}/{}.py", folder, coin),
                           fmt::format("import os  # {} {}\nprint(os.urandom(1)[0] % 2)\n", folder, coin));
    }
    Words passed;
    for (const Words& command : {Words{"grade", "p", "class", "--json"}, Words{"verify", "p", "--json"}}) {
        const json earlier = gavel(command).json();
        for (const json& each : earlier["submissions"]) {
            const std::string path = each["path"];
            if (each["verdict"] == "AC" && path.ends_with(".py"))
                passed.push_back(command[0] == "grade" ? path : "submissions/" + path);
        }
    }
    const json report = strengthen({"class", "--json"}, 0, 1).json();
    EXPECT_EQ(report["submissions"]["tried"], 24);
    EXPECT_THAT(report["undecided_submissions"].get<Words>(), ::testing::UnorderedElementsAreArray(passed));
}

}  // namespace
}  // namespace gavel::test
