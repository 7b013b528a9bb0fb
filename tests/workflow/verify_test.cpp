#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/checker/problem/packages.h"
#include "tests/checker/problem/reports.h"
#include "workflow/verify/window.h"

namespace gavel::test {
namespace {

using nlohmann::json;

struct Sound {
    std::string name;
    std::string grid;
    std::string export_format;
};

class SoundPackage : public ::testing::TestWithParam<Sound> {};

TEST_P(SoundPackage, VerifiesAndDoesSoAgainFromItsExport) {
    const Path path = source_folder() / "tests/packages" / GetParam().name;
    const Finished finished = verify(path);
    expect_sound(finished);
    EXPECT_EQ(grid_of(finished.json()), GetParam().grid);

    const Scratch scratch;
    const Finished exported =
        run_gavel({"export", path, "--format", GetParam().export_format, "--out", scratch / "p.zip"});
    ASSERT_EQ(exported.status, 0) << exported;
    const Finished again = verify(scratch / "p.zip");
    expect_sound(again);
    EXPECT_EQ(grid_of(again.json()), GetParam().grid);
}

INSTANTIATE_TEST_SUITE_P(
    Verify, SoundPackage,
    ::testing::Values(Sound{"floats", "hungry MLE, rounded WA, slow TLE, third AC", "2025-09"},
                      Sound{"graded", "double AC 100, small WA 40, square WA 0", "2025-09"},
                      Sound{"anysplit", "even WA, one AC, parts AC", "legacy"},
                      Sound{"guess", "bisect_range AC, gives_up RTE, one_by_one WA", "legacy"},
                      Sound{"relay", "cut_short WA, letters AC", "2025-09"},
                      Sound{"subtasks", "close AC 75, double AC 100, not_one WA 50, up_to_500 WA 75", "2025-09"},
                      Sound{"polygon", "even WA 75, main AC 100, not_eight RTE 50", "2025-09"}),
    [](const auto& instance) { return instance.param.name; });

TEST(Verify, ABrokenCheckerIsAFaultOfTheJudgeAndNoVerdict) {
    const Package package("anysplit", {{"output_validator/run", "#!/bin/sh\nexit 0\n"}});
    const Finished finished = verify(package.path());
    EXPECT_EQ(finished.status, 3);
    EXPECT_THAT(check_of(finished, "answers accepted"), HasSubstr("the checker exited"));
    EXPECT_EQ(grid_of(finished.json()), "even JE, one JE, parts JE");
}

TEST(Verify, FindsACheckerThatAcceptsAnything) {
    const Package package("anysplit", {{"output_validator/run", "#!/bin/sh\nexit 42\n"}});
    const Finished finished = verify(package.path());
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(check_of(finished, "junk output rejected"), HasSubstr("sample/1: empty output is accepted"));
    EXPECT_THAT(check_of(finished, "junk output rejected"), HasSubstr("invalid_output/zero: its output is accepted"));
    EXPECT_THAT(check_of(finished, "verdicts as expected"), HasSubstr("even.py: must get WA on some test"));
}

TEST(Verify, NamesABrokenGenerator) {
    const Package package("polygon", {{"files/gen.py", "raise SystemExit('out of ideas')"}});
    const Finished finished = verify(package.path());
    EXPECT_EQ(finished.status, 3);
    EXPECT_THAT(check_of(finished, "tests generated"),
                HasSubstr("tests/03: the generator \\\"gen.py 10 10\\\" exited"));
    EXPECT_EQ(run_gavel({"grade", package.path(), package.path() / "solutions/main.py"}).status, 3);
}

TEST(Verify, FindsAGeneratorThatIsNotRepeatable) {
    const Package package("polygon", {{"files/gen.py", "import os\nprint(5, os.urandom(16).hex())"}});
    package.write({{"solutions/main.py", "print(1, 4)"}});
    EXPECT_THAT(check_of(verify(package.path()), "generators repeatable"), HasSubstr("gave another input"));
}

// Tests and shell scripts alone, so that it is quick.
Files scripted(Files changes) {
    changes.insert(
        {{"problem.yaml", "limits: {time_limit: 2}"},
         {"problem_statement/problem.tex", ""},
         {"data/secret/1.in", "1\n"},
         {"data/secret/1.ans", "1\n"},
         {"data/secret/2.in", "2\n"},
         {"data/secret/2.ans", "2\n"},
         {"input_validators/v/run", "#!/bin/sh\ncase $(cat) in [0-9]) exit 42; esac\necho not a digit\nexit 43\n"},
         {"submissions/accepted/echo.sh", "#!/bin/sh\nread -r n\necho \"$n\"\n"}});
    return changes;
}

TEST(Verify, EachCheckFindsItsFault) {
    struct Row {
        Files changes;
        int status;
        std::string check, finding;
    };
    const std::string validator = "input_validators/v/run";
    const std::vector<Row> rows{
        {{}, 0, "verdicts as expected", "passed"},
        {{{"data/secret/2.in", "22\n"}, {"data/secret/2.ans", "22\n"}}, 1, "inputs valid", "secret/2: v: not a digit"},
        {{{validator, "#!/bin/sh\nexit 0\n"}}, 1, "inputs valid", "42 means valid"},
        {{{validator, "#!/bin/sh\nexit 42\n"}}, 1, "invalid inputs rejected", "random bytes are accepted"},
        {{{"data/invalid_input/fine.in", "3\n"}}, 1, "invalid inputs rejected", "invalid_input/fine: is accepted"},
        {{{"input_validators/broken.c", "int main( {"}}, 3, "validators build", "broken.c"},
        {{{"input_validators/more.viva", "<n>;"}}, 0, "inputs valid", "skipped [][][\"more.viva"},
        {{{"input_validators/more.ctd", "EOF"}}, 1, "inputs valid", "more.ctd:1: EOF"},
        {{{"data/secret/3.in", "2\n"}, {"data/secret/3.ans", "2\n"}},
         0,
         "tests distinct",
         "secret/3 is a duplicate of secret/2"},
        {{{"data/secret/3.in", "2\n"}, {"data/secret/3.ans", "3\n"}}, 1, "tests distinct", "but another answer"},
        {{{"data/secret/2.ans", "1\n"}}, 1, "answers vary", "all 2 answers are the same"},
        {{{"data/secret/2.ans", "3\n"}},
         1,
         "verdicts as expected",
         "echo.sh: got WA on secret/2, where it must get AC"},
        {{{"submissions/accepted/a.c", "int main( {"}}, 1, "verdicts as expected", "a.c: gets CE"},
        {{{"problem.yaml", "languages: [c]"}}, 1, "verdicts as expected", "gets CE: the problem allows only c"},
        {{{"problem.yaml", "limits: {code: 1}"}, {"submissions/accepted/a.c", std::string(1025, ' ')}},
         1,
         "verdicts as expected",
         "a.c: gets CE: the source is larger"},
        {{{"submissions/accepted/a.scala", "object A extends App"}},
         0,
         "verdicts as expected",
         "skipped [][][\"accepted/a.scala"},
        {{{"problem.yaml", "nmae: A"}}, 0, "package well formed", "did you mean name"},
        {{{"problem.yaml", ""}}, 0, "package well formed", "problem.yaml: is empty"},
        {{{"data/secret/2.ans", ""}}, 1, "package well formed", "2.ans: this answer is empty"},
        {{{"problem.yaml", "limits: {output: 1}"}, {"data/secret/2.ans", "2" + std::string(1U << 20U, ' ')}},
         1,
         "answers accepted",
         "is past the output limit of 1 MiB"},
        {{{"submissions/time_limit_exceeded/flood.py", "print(\"y\" * 100_000_000)"}},
         0,
         "verdicts as expected",
         "warning [][\"time_limit_exceeded/flood.py: got OLE on secret/1"}};
    for (const Row& row : rows) {
        const Finished finished = verify(Package(scripted(row.changes)).path());
        EXPECT_EQ(finished.status, row.status) << finished;
        EXPECT_THAT(check_of(finished, row.check), HasSubstr(row.finding));
    }
}

TEST(Verify, ASolutionWhoseSourceIsMissingFails) {
    const Package package("polygon", {});
    package.remove("solutions/even.py");
    EXPECT_THAT(check_of(verify(package.path()), "verdicts as expected"),
                ::testing::AllOf(::testing::StartsWith("failed"), HasSubstr("even.py is missing")));
}

TEST(Verify, StrictTurnsAWarningIntoAnError) {
    EXPECT_EQ(verify(Package(scripted({})).path(), {"--strict"}).status, 0);
    EXPECT_EQ(verify(Package(scripted({{"problem.yaml", "nmae: A"}})).path(), {"--strict"}).status, 1);
}

TEST(Verify, HoldsSubmissionsToScoresAndMessages) {
    const Package package("subtasks", {{"submissions/submissions.yaml",
                                        "accepted:\n  message: bravo\n  secret/3-large: {score: [0, 49]}\n"}});
    package.remove("submissions/wrong_answer");
    package.remove("submissions/partial");
    const std::string findings = check_of(verify(package.path()), "verdicts as expected");
    EXPECT_THAT(findings, HasSubstr("scored 50 on secret/3-large, where it must score 0 to 49"));
    EXPECT_THAT(findings, HasSubstr("bravo"));
}

TEST(Verify, ChecksTheScoreThatACommentExpects) {
    const std::string echo = "#!/bin/sh\nread -r n\necho \"$n\"\n# @EXPECTED_SCORE@: ";
    const Package package(scripted({{"problem.yaml", "type: scoring\nlimits: {time_limit: 2}"},
                                    {"data/secret/testdata.yaml", "accept_score: 50"},
                                    {"submissions/accepted/echo.sh", echo + "50\n"},
                                    {"submissions/partial/less.sh", echo + "12.5\n"}}));
    EXPECT_EQ(check_of(verify(package.path()), "verdicts as expected"),
              R"(failed ["partial/less.sh: scored 50, where it must score 12.5"][][])");
}

// Its checker accepts any number, gives a wrong one no score, and ends a long message with "too small".
Files generously_checked(Files changes) {
    changes.insert(
        {{"problem.yaml", "problem_format_version: 2025-09\nname: A\nuuid: a\ntype: scoring\nlimits: {time_limit: 5}"},
         {"output_validator/run",
          "#!/bin/sh\nread -r n\ncase $n in [0-9]) ;; *) exit 43; esac\n"
          "{ seq 2000; echo too small; } > \"$3/judgemessage.txt\"\n"
          "echo $((n == $(cat \"$2\"))) > \"$3/score_multiplier.txt\"\nexit 42\n"}});
    return scripted(changes);
}

TEST(Verify, AnInvalidOutputNeedsAValidInputAndARejection) {
    const Package package(generously_checked({{"data/invalid_output/a.in", "BAD\n"},
                                              {"data/invalid_output/a.ans", "1\n"},
                                              {"data/invalid_output/a.out", "7\n"}}));
    const Finished finished = verify(package.path(), {"--strict"});
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(check_of(finished, "inputs valid"), HasSubstr("failed [\"invalid_output/a: v: not a digit"));
    EXPECT_THAT(check_of(finished, "junk output rejected"),
                HasSubstr("failed [\"invalid_output/a: its output is accepted with no score"));
}

TEST(Verify, LooksForAMessageInAllThatTheCheckerSays) {
    const Package package(generously_checked({{"submissions/submissions.yaml", "accepted: {message: too small}"}}));
    EXPECT_EQ(check_of(verify(package.path()), "verdicts as expected"), "passed [][][]");
}

TEST(Verify, GivesATestTheFieldsThatGradeDoes) {
    const Package package(generously_checked({}));
    const auto fields = [](const Finished& finished) {
        Words keys;
        const json test = finished.json().at("submissions").at(0).at("tests").at(0);
        for (const auto& field : test.items()) keys.push_back(field.key());
        return keys;
    };
    EXPECT_EQ(fields(verify(package.path())),
              fields(run_gavel({"grade", package.path(), package.path() / "submissions/accepted/echo.sh", "--json"})));
}

TEST(Verify, APartOfThePointsCountsAsRejectedInPolygon) {
    const Package package("polygon", {{"files/check.py",
                                       "import sys\nfull = open(sys.argv[2]).read() == open(sys.argv[3]).read()\n"
                                       "sys.stderr.write('ok' if full else 'points 1')\nsys.exit(0 if full else 7)\n"},
                                      {"solutions/not_eight.py", "print(0)"}});
    package.replace("problem.xml", "files/check.cpp", "files/check.py");
    const auto findings = [&] { return check_of(verify(package.path()), "verdicts as expected"); };
    EXPECT_THAT(findings(), ::testing::AllOf(Not(HasSubstr("not_eight")), Not(HasSubstr("absent"))));
    package.write({{"solutions/not_eight.py", package.scratch.read("package/solutions/main.py")}});
    EXPECT_THAT(findings(), HasSubstr("not_eight.py: must get"));
}

std::string burning(const std::string& seconds, const std::string& mebibytes = "0") {
    return "#include <stdio.h>\n#include <time.h>\nvolatile char held[(" + mebibytes +
           " << 20) + 1];\n"
           "int main(void) { for (unsigned i = 0; i < sizeof held; i += 4096) held[i] = 1;\n"
           "while (clock() < " +
           seconds + " * CLOCKS_PER_SEC) {} putchar(getchar()); }\n";
}

TEST(Verify, WarnsOfThinMarginsAndStopsAfterTwoTimeOuts) {
    const Package package(scripted(
        {{"problem.yaml", "limits: {time_limit: 0.2, time_multiplier: 50, time_safety_margin: 10, memory: 64}"},
         {"data/secret/3.in", "3\n"},
         {"data/secret/3.ans", "3\n"},
         {"submissions/accepted/slow.c", burning("0.02")},
         {"submissions/time_limit_exceeded/near.c", burning("0.4")}}));
    const Finished finished = verify(package.path());
    EXPECT_THAT(check_of(finished, "time margins"), HasSubstr("accepted/slow.c takes"));
    EXPECT_THAT(check_of(finished, "time margins"), HasSubstr("near.c is only just too slow"));
    EXPECT_EQ(finished.json()["submissions"].back()["tests"].size(), 2);

    const Package hungry(scripted({{"submissions/accepted/big.c", burning("0", "94")}}));
    EXPECT_THAT(check_of(verify(hungry.path(), {"--memory-limit", "100"}), "memory margins"), HasSubstr("over 90%"));
}

TEST(Verify, TheWindowRunsSlowSubmissionsPastTheLimit) {
    const Package package(
        scripted({{"problem.yaml", "limits: {time_limit: 0.25, time_multiplier: 2, time_safety_margin: 1.1}"},
                  {"submissions/accepted/slow.c", burning("0.02")},
                  {"submissions/time_limit_exceeded/slower.c", burning("0.5")}}));
    const json window = verify(package.path(), {"--window"}).json()["window"];
    EXPECT_EQ(window["slow"][0]["stopped"], false);
    EXPECT_GE(window["slow"][0]["cpu_ms"], 500);
    EXPECT_GE(window["least_ms"], 40);
    EXPECT_GE(window["suggested_ms"], window["least_ms"]);
    EXPECT_LE(window["suggested_ms"], window["most_ms"]);
    EXPECT_THAT(run_gavel({"verify", package.path(), "--window"}).out,
                ::testing::ContainsRegex("slower.c +[0-9]+ ms +={10}\\|={10,}\n.*Suggested time limit: [0-9]+ ms"));
}

TEST(Verify, TheSuggestedLimitIsARoundOneInTheMiddleOfTheWindow) {
    using std::chrono::milliseconds;
    const auto suggested = [](int right, int slow, bool stopped = false) {
        TimeWindow window{.right = {{.time = milliseconds(right), .stopped = stopped}, {.time = milliseconds(1)}}};
        if (slow > 0) window.slow = {{.time = milliseconds(99'000)}, {.time = milliseconds(slow)}};
        settle_window(window, {.headroom = 2, .overrun = 1.5});
        return window.suggested ? in_milliseconds(*window.suggested) : -1;
    };
    EXPECT_EQ(suggested(500, 13'500), 3000);
    EXPECT_EQ(suggested(2, 4000), 1000);
    EXPECT_EQ(suggested(600, 2400), 1500);
    EXPECT_EQ(suggested(600, 0), 2000);
    EXPECT_EQ(suggested(600, 1700), -1);
    EXPECT_EQ(suggested(600, 0, true), -1);
}

TEST(Verify, AContestEndsInOneTableWhateverBecomesOfEachProblem) {
    const Scratch contest;
    for (const auto& [name, text] : scripted({})) {
        for (const char* const problem : {"a2", "a10", "broken"}) contest.write(Path(problem) / name, text);
    }
    contest.write("contest.yaml", "name: C");
    contest.write("a10/data/secret/2.ans", "3\n");
    contest.write("broken/problem.yaml", "limits: [");
    const Finished finished = run_gavel({"verify", contest.path()});
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.out, HasSubstr("echo.sh: got WA on secret/2"));
    EXPECT_THAT(finished.out,
                ::testing::EndsWith("  problem  result  tests  submissions  time limit  checks\n"
                                    "  a2       passed      2            1         2 s\n"
                                    "  a10      failed      2            1         2 s  failed: verdicts as expected\n"
                                    "  broken   error                                   could not be checked\n\n"
                                    "Not verified: 1 of 3 problems passed\n"));
    fs::remove_all(contest / "broken");
    const Finished report = verify(contest.path());
    EXPECT_EQ(report.status, 1);
    EXPECT_EQ(report.json()["result"], "failed");
    EXPECT_EQ(report.json()["problems"][0]["result"], "passed");
}

TEST(Verify, ShowsTheGridAndWhatOnlyOneTestCatches) {
    const Package package(scripted({{"submissions/wrong_answer/one.sh", "#!/bin/sh\necho 1\n"}}));
    const Finished finished = run_gavel({"verify", package.path()});
    EXPECT_THAT(finished.out, ::testing::ContainsRegex("wrong_answer/one.sh +WA .* \\.W\n"));
    EXPECT_THAT(finished.out, HasSubstr("Caught by only one test:\n  wrong_answer/one.sh  secret/2\n"));
}

TEST(TimeLimit, IsInferredFromTheSolutionsAndThenStays) {
    const Package package(
        scripted({{"problem.yaml", "problem_format_version: 2025-09\nlimits: {time_resolution: 0.001}"},
                  {"submissions/accepted/slow.c", burning("0.1")}}));
    const json limit = verify(package.path()).json()["time_limit_ms"];
    EXPECT_GE(limit, 200);
    EXPECT_LT(limit, 1500);
    EXPECT_EQ(verify(package.path()).json()["time_limit_ms"], limit);
}

TEST(Grade, APolygonInteractorTalksAndItsCheckerDecides) {
    Package package("polygon", {{"files/talk.py",
                                 "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\n"
                                 "open(sys.argv[2], 'w').write(sys.stdin.readline())\n"}});
    package.replace("problem.xml", "<validators>",
                    "<interactor><source path=\"files/talk.py\"/></interactor><validators>");
    const Finished finished = run_gavel({"grade", package.path(), package.path() / "solutions/even.py", "--json"});
    EXPECT_EQ(grid_of(finished.json()), "even WA 75") << finished;
    const Finished unchecked =
        run_gavel({"grade", package.path(), package.path() / "solutions/even.py", "--compare", "case_sensitive"});
    EXPECT_EQ(unchecked.status, 2) << unchecked;
}

TEST(Grade, PartOfTheMarksIsNoPassWhereThereAreNoScores) {
    const Package package(Files{{"1.in", ""}, {"1.ans", ""}});
    const std::string solution = package.scratch.write("a.sh", "#!/bin/sh\n");
    for (const std::string ending : {"'partially correct (50)' >&2; exit 50", "'points 0' >&2; exit 7",
                                     "'points 0.3' >&2; exit 7", "debug >&2; echo 'partially correct (0)' >&2; exit 0",
                                     "got: >&2; echo 'partially correct (100)' >&2; exit 1"}) {
        const std::string checker = package.scratch.write("check.sh", "#!/bin/sh\necho " + ending + "\n");
        EXPECT_EQ(grid_of(run_gavel({"grade", package.path(), solution, "--checker", checker, "--json"}).json()),
                  "a WA");
    }
}

TEST(Grade, IncludedFilesAndATestsOwnFilesAndArgumentsReachTheSubmission) {
    const Package package(
        scripted({{"include/python3/__main__.py", "import sys, mine\nprint(mine.add(sys.argv[1], open('n').read()))"},
                  {"data/secret/1.yaml", "args: ['-4']"},
                  {"data/secret/1.files/n", "5"}}));
    package.remove("data/secret/2.in");
    package.remove("data/secret/2.ans");
    const std::string solution = package.scratch.write("mine.py", "def add(a, b): return int(a) + int(b)");
    EXPECT_EQ(run_gavel({"grade", package.path(), solution}).status, 0);
}

TEST(Grade, FilesSavedOnWindowsGiveTheSameResult) {
    const Package package(Files{{"1.in",
                                 "\xEF\xBB\xBF"
                                 "7\r\n"},
                                {"1.out",
                                 "\xEF\xBB\xBF"
                                 "7!\r\n"},
                                {"2.in", std::string("\xFF\xFE"
                                                     "8\0\r\0\n\0",
                                                     8)},
                                {"2.out", std::string("\xFF\xFE"
                                                      "8\0!\0",
                                                      6)}});
    const std::string solution = package.scratch.write("a.sh", "#!/bin/sh\nread -r n\necho \"$n!\"\n");
    EXPECT_EQ(run_gavel({"grade", package.path(), solution}).status, 0);
    EXPECT_EQ(run_gavel({"grade", package.path(), solution, "--raw-input"}).status, 1);
}

const char* const copier =
    "#include <unistd.h>\nchar b[65536];\n"
    "int main(void) { for (long n; (n = read(0, b, sizeof b)) > 0;) if (write(1, b, n) != n) return 1; }\n";

TEST(Scale, TenThousandTests) {
    const Package package(scripted({{"submissions/accepted/copy.c", copier}}));
    package.remove("input_validators");
    package.remove("submissions/accepted/echo.sh");
    for (int number = 3; number <= 10'000; ++number) {
        const std::string base = package.path() / "data/secret" / std::to_string(number);
        std::ofstream(base + ".in") << number;
        fs::create_hard_link(base + ".in", base + ".ans");
    }
    const Finished finished = verify(package.path());
    ASSERT_EQ(finished.status, 0) << finished.err;
    EXPECT_EQ(finished.json()["submissions"][0]["tests"].size(), 10'000);
}

TEST(Scale, MemoryDoesNotGrowWithATestOf200MB) {
    const Package package(
        scripted({{"problem.yaml", "limits: {time_limit: 20}"}, {"submissions/accepted/copy.c", copier}}));
    package.remove("input_validators");
    package.remove("submissions/accepted/echo.sh");
    ASSERT_EQ(verify(package.path()).status, 0);  // fills the build cache, so that no compiler is measured
    const Bytes small = verify(package.path()).peak_memory;
    const Path base = package.path() / "data/secret/large";
    const std::string megabyte = replace_all(std::string(125'000, 'x'), "x", "1234567\n");
    std::ofstream input(base.string() + ".in");
    for (int count = 0; count < 200; ++count) input << megabyte;
    input.close();
    fs::create_hard_link(base.string() + ".in", base.string() + ".ans");
    const Finished finished = verify(package.path());
    ASSERT_EQ(finished.status, 0) << finished;
    EXPECT_LT(finished.peak_memory.mib(), small.mib() + 40);
}

TEST(Verify, AnAcceptedSolutionThatLosesPointsDrawsAWarning) {
    const Package package("graded",
                          {{"data/testdata.yaml", "on_reject: continue\nrange: 0 120\ngrader_flags: ignore_sample\n"}});
    EXPECT_THAT(check_of(verify(package.path()), "verdicts as expected"),
                HasSubstr("double.py: passes every test, but scores only 100 of 120"));
}

TEST(Verify, AScoreOfZeroNamesTheSampleThatStoppedTheJudging) {
    const Package package("graded", {{"data/testdata.yaml", "range: 0 100\n"}});
    for (const std::string part : {".in", ".ans"})
        package.write({{"data/sample/1" + part, package.scratch.read("package/data/secret/large/2" + part)}});
    EXPECT_THAT(check_of(verify(package.path(), {"small.py"}), "verdicts as expected"),
                HasSubstr("secret does not count, as it fails sample/1 and judging stops there (on_reject: break)"));
}

TEST(Verify, InteractiveTestsWithDifferentSecretsAreNoDuplicates) {
    const Package package("guess", {});
    package.write(
        {{"data/secret/2.in", package.scratch.read("package/data/secret/1.in")}, {"data/secret/2.ans", "other\n"}});
    EXPECT_EQ(check_of(verify(package.path(), {"bisect_range.py"}), "tests distinct"), "passed [][][]");
    package.write({{"data/secret/2.ans", package.scratch.read("package/data/secret/1.ans")}});
    EXPECT_THAT(check_of(verify(package.path(), {"bisect_range.py"}), "tests distinct"), HasSubstr("is a duplicate"));
}

TEST(Verify, WhatCouldNotBeCheckedIsNotCalledVerified) {
    const Package package("floats", {});
    for (const char* const part : {"submissions", "input_validators"}) package.remove(part);
    EXPECT_THAT(run_gavel({"verify", package.path()}).out, HasSubstr("Verified in part"));
    EXPECT_EQ(verify(package.path()).json()["partial"], true);
}

TEST(Verify, APackageThatLacksItsGeneratedTestsGivesNoPass) {
    const Package package("floats", {{"generators/random.py", "print(1)\n"}});
    package.remove("data/secret");
    EXPECT_THAT(check_of(verify(package.path()), "package well formed"), HasSubstr("failed"));
    Words grade{"grade", package.path(), package.path() / "submissions/accepted/third.py"};
    EXPECT_THAT(run_gavel(grade).err, HasSubstr("never generated; make them"));
    grade.insert(grade.end(), {"--tests", "sample"});
    EXPECT_EQ(run_gavel(grade).status, 0);
}

}  // namespace
}  // namespace gavel::test
