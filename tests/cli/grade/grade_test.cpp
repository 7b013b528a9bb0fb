#include <csignal>

#include "classroom.h"

namespace gavel::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using Grade = Classroom;

TEST_F(Grade, OneSubmissionAsJson) {
    add_tests(1, 3);
    add_script("ann", "[ $a = 2 ] && a=7; echo $((a + b)); echo oops >&2");
    const Finished graded = grade({"sum", "class/ann", "--json"});
    EXPECT_EQ(graded.status, 1) << graded;
    const nlohmann::json report = graded.json();
    EXPECT_EQ(report["schema"], 1);
    EXPECT_EQ(report["problem"], "sum");
    const nlohmann::json& ann = report["submissions"].at(0);
    EXPECT_EQ(ann["path"], "class/ann");
    EXPECT_EQ(ann["verdict"], "WA");
    EXPECT_TRUE(ann["score"].is_null());
    EXPECT_GT(ann["memory_kib"], 0);
    EXPECT_EQ(ann["failure"]["input"], "2 100\n");
    EXPECT_EQ(ann["failure"]["stderr"], "oops\n");
    EXPECT_THAT(each(graded, "message", true), ElementsAre("", "line 1: expected 102, got 107"));
    EXPECT_THAT(each(grade({"sum", "class/ann", "--json", "--all"}), "verdict", true), ElementsAre("AC", "WA", "AC"));
}

TEST_F(Grade, TheTerminalShowsTheFirstDifferenceAndTheDefaultLimits) {
    add_tests(1, 30);
    add_script("ann", "[ $a = 25 ] && echo 125 extra || echo $((a + b))");
    const Finished graded = grade({"sum", "class/ann"});
    EXPECT_THAT(graded.out, HasSubstr("time limit 2 s (default), memory limit 256 MiB (default)"));
    EXPECT_THAT(graded.out, ContainsRegex("1 and 23 more +AC"));
    EXPECT_THAT(graded.out, HasSubstr("  input       25 100\n"));
    EXPECT_THAT(graded.out, HasSubstr("  received    125 extra\n                  ^\n"));
    EXPECT_THAT(graded.out, HasSubstr("24/30 tests passed"));
    EXPECT_THAT(graded.out, Not(HasSubstr("\x1b")));
    EXPECT_THAT(grade({"sum", "class/ann", "--time-limit", "1", "--memory-limit", "64"}).out,
                Not(HasSubstr("default")));
}

TEST_F(Grade, TheNumberOfJobsChangesNothing) {
    add_tests(1, 12);
    // The first failure is the slowest to arrive.
    add_script("ann",
               "[ $a = 3 ] && { i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done; echo 0; exit; }\n"
               "[ $a -gt 3 ] && exit 1; echo $((a + b))");
    for (const char* jobs : {"1", "2", "8"}) {
        const Finished graded = grade({"sum", "class/ann", "--json", "-j", jobs});
        EXPECT_THAT(each(graded, "verdict"), ElementsAre("WA")) << jobs;
        EXPECT_THAT(each(graded, "verdict", true), ElementsAre("AC", "AC", "WA")) << jobs;
    }
}

TEST_F(Grade, HostileSubmissionsChangeNobodyElsesVerdict) {
    add_tests(1, 2);
    add_script("1-right", right);
    add_script("2-slow", "i=0; while [ $i -lt 20000000 ]; do i=$((i + 1)); done");
    add_script("3-loud", "i=0; while [ $i -lt 100000 ]; do echo 01234567890123456789; i=$((i + 1)); done");
    scratch.write("class/4-hungry.c",
                  "int main() { static volatile char a[200 << 20];"
                  " for (int i = 0; i < 200 << 20; i += 4096) a[i] = 1; }");
    scratch.write("class/5-crash.c", "int main() { return *(volatile int*)0; }");
    scratch.write("class/6-copy.c", "#include \"7-right.c\"\n");
    scratch.write("class/7-right.c",
                  "#include <stdio.h>\nint main() { int a; scanf(\"%d\", &a); printf(\"%d\", a + 100); }");
    const Finished graded = grade(
        {"sum", "class", "--json", "-j3", "--time-limit", "500ms", "--memory-limit", "64", "--output-limit", "10KB"});
    EXPECT_EQ(graded.status, 1) << graded;
    EXPECT_THAT(each(graded, "verdict"), ElementsAre("AC", "TLE", "OLE", "MLE", "RTE", "CE", "AC"));
    EXPECT_THAT(each(graded, "passed"), ElementsAre("2", "0", "0", "0", "0", "0", "2"));
}

TEST_F(Grade, AMissingToolchainIsThatSubmissionsJudgeError) {
    add_tests(1, 1);
    scratch.write("config/gavel/languages.yaml",
                  "version: 1\nlanguages:\n  absent:\n    extensions: [.abs]\n    package: absent-lang\n"
                  "    run: [no-such-interpreter, '{program}/{entry}']\n");
    scratch.write("class/ann.abs", "");
    add_script("bob", right);
    const Finished graded =
        run_gavel({"grade", "sum", "class", "--json"}, launch({"XDG_CONFIG_HOME=" + scratch / "config"}));
    EXPECT_EQ(graded.status, 3) << graded;
    EXPECT_THAT(each(graded, "verdict"), ElementsAre("JE", "AC"));
    EXPECT_THAT(graded.err, HasSubstr("absent-lang"));
}

TEST_F(Grade, ProgramsOfSeveralFiles) {
    add_tests(1, 1);
    scratch.write("class/ann/main.c",
                  "#include <stdio.h>\n#include \"lib/add.h\"\nint main() { printf(\"%d\", add()); }");
    scratch.write("class/ann/lib/add.h", "int add(void);");
    scratch.write("class/ann/lib/add.c", "int add(void) { return 101; }");
    scratch.write("class/bob/start.py", "import helper\nprint(helper.value)");
    scratch.write("class/bob/helper.py", "value = 101");
    const Finished graded = grade({"sum", "class", "--json"});
    EXPECT_EQ(graded.status, 0) << graded;
    EXPECT_THAT(each(graded, "path"), ElementsAre("class/ann", "class/bob"));
}

TEST_F(Grade, AProblemAmongTheSubmissionsIsPassedOver) {
    scratch.write("class/sum/1.in", "1 2\n");
    scratch.write("class/sum/1.out", "3\n");
    scratch.write("class/sum/generator.py", "");
    add_script("ann", right);
    const Finished graded = grade({"class/sum", "class", "--json"});
    EXPECT_THAT(each(graded, "path"), ElementsAre("class/ann"));
    EXPECT_EQ(graded.json()["skipped"],
              nlohmann::json::parse(R"([{"path": "class/sum", "reason": "the problem itself"}])"));
}

TEST_F(Grade, AProblemsRulesOnLanguageAndSizeAreCompileErrors) {
    scratch.write("p/problem.yaml",
                  "problem_format_version: 2025-09\nname: P\nlanguages: [c]\n"
                  "limits: {time_limit: 2, code: 1}\n");
    scratch.write("p/data/secret/1.in", "1\n");
    scratch.write("p/data/secret/1.ans", "\n");
    scratch.write("class/ann.c", "int main() {}");
    scratch.write("class/bob.py", "");
    scratch.write("class/cy.c", "int main() {}" + std::string(2000, ' '));
    const Finished graded = grade({"p", "class", "--json"});
    EXPECT_THAT(each(graded, "verdict"), ElementsAre("AC", "CE", "CE"));
    EXPECT_THAT(each(graded, "message"), ElementsAre("", HasSubstr("allows only c"), HasSubstr("limit of 1 KiB")));
}

TEST_F(Grade, ScoresAndGroupsAreInEveryView) {
    scratch.write("p/problem.yaml",
                  "problem_format_version: 2025-09\nname: P\ntype: scoring\nlimits: {time_limit: 2}\n");
    for (const auto& [group, points] : {std::pair{"easy", 30}, {"hard", 70}}) {
        const Path folder = Path("p/data/secret") / group;
        scratch.write(folder / "test_group.yaml", fmt::format("max_score: {}\n", points));
        scratch.write(folder / "1.in", fmt::format("{} 0\n", points));
        scratch.write(folder / "1.ans", fmt::format("{}\n", points));
    }
    add_script("ann", "echo 30");
    const Finished graded = grade({"p", "class", "--csv", "marks.csv", "--feedback", "pages"});
    EXPECT_EQ(graded.status, 1);
    EXPECT_THAT(graded.out, ContainsRegex("secret/hard +WA +0/70"));
    EXPECT_THAT(graded.out, HasSubstr("score 30/100"));
    EXPECT_THAT(scratch.read("marks.csv"), HasSubstr(",WA,1,2,30,100,"));
    EXPECT_THAT(scratch.read("pages/ann.html"), HasSubstr("score 30/100"));
    EXPECT_THAT(each(grade({"p", "class", "--json"}), "score"), ElementsAre("30.0"));
}

TEST_F(Grade, AFailedInteractiveTestShowsItsTranscriptAndTheCheckersMessage) {
    scratch.write("p/problem.yaml",
                  "problem_format_version: 2025-09\nname: P\ntype: interactive\nlimits: {time_limit: 5}\n");
    scratch.write("p/data/secret/1.in", "\n");
    scratch.write("p/data/secret/1.ans", "\n");
    scratch.write("p/output_validator/run",
                  "#!/bin/sh\necho 2 3; read x; echo \"$x is off\" > \"$3/judgemessage.txt\"; exit 43\n");
    add_script("ann", "echo 6");
    const Finished graded = grade({"p", "class/ann"});
    EXPECT_THAT(graded.out, HasSubstr("6 is off")) << graded;
    EXPECT_THAT(graded.out, HasSubstr("  transcript  < 2 3\n              > 6\n"));
}

TEST_F(Grade, BadInputIsOneMessageAndStatusTwo) {
    add_tests(1, 1);
    add_script("ann", right);
    scratch.write("notes.txt", "");
    const std::vector<std::pair<Words, std::string>> cases{
        {{"sum", "nobody.cpp"}, "nobody.cpp: cannot read"},
        {{"sum", "notes.txt"}, "--language"},
        {{"sum", "class", "--language", "pyhton"}, "did you mean"},
        {{"sum", "class", "--csv", "class/ann"}, "will not replace it"},
        {{"sum", "class", "--html", "sum/1.out"}, "will not replace it"},
        {{"sum", "class", "--csv", "r", "--junit", "./r"}, "another report"},
        {{"sum", "class", "--csv", "class"}, "--csv: class"},
        {{"sum", "class", "--feedback", "notes.txt"}, "--feedback: notes.txt"}};
    for (const auto& [arguments, message] : cases) {
        const Finished graded = grade(arguments);
        EXPECT_EQ(graded.status, 2) << graded;
        EXPECT_THAT(graded.err, HasSubstr(message));
        EXPECT_EQ(graded.out, "");
    }
}

TEST_F(Grade, AnInterruptLeavesNoReportAndNoTemporaryFile) {
    add_tests(1, 20);
    add_script("ann", right);
    scratch.write("class/bob.py", "import time\ntime.sleep(3)");
    ASSERT_EQ(run({"python3", "-m", "zipfile", "-c", "class.zip", "class"}, launch()).status, 0);
    Process gavel(gavel_argv({"grade", "sum", "class.zip", "--csv", "out/marks.csv", "-j2"}), launch());
    ASSERT_TRUE(eventually([&] { return fs::exists(scratch / "cache/gavel/results/results-1.sqlite"); }));
    gavel.signal(SIGINT);
    EXPECT_EQ(gavel.wait().status, 130);
    EXPECT_TRUE(fs::is_empty(scratch / "out"));
    EXPECT_TRUE(fs::is_empty(scratch / "cache/gavel/tmp"));
}

TEST_F(Grade, ExplainNamesTheLineAndKeepsTheVerdict) {
    add_tests(9, 9);
    scratch.write("class/1 배열.cpp",
                  "#include <cstdio>\nint a[9];\nint main() {\n  int n; scanf(\"%d\", &n);\n"
                  "  printf(\"%d\", a[n]);\n}");
    scratch.write("class/2.c",
                  "#include <stdio.h>\nint a[2][3];\nint main() {\n  int n; scanf(\"%d\", &n);\n"
                  "  a[n * 10000000][0] = 1;\n  printf(\"%d\", a[n % 2][0]);\n}");
    scratch.write("class/3.cpp",
                  "#include <vector>\nint main(int n, char**) {\n  std::vector<int> v(1);\n  return v.at(n);\n}");
    scratch.write("class/4.c", "int main() {}");
    add_script("5", "exit 1");
    const Finished plain = grade({"sum", "class"});
    EXPECT_THAT(plain.out, HasSubstr("Add --explain"));
    const Finished explained = grade({"sum", "class", "--json", "--explain"});
    EXPECT_THAT(each(explained, "verdict"), ElementsAre("WA", "RTE", "RTE", "WA", "RTE"));
    EXPECT_THAT(each(explained, "explanation"), ElementsAre(HasSubstr("index 9 is outside `int a[9]`, 1 배열.cpp:5"),
                                                            HasSubstr("index 90000000 is outside `int a[2][3]`, 2.c:5"),
                                                            ContainsRegex("std::out_of_range is never caught.*3.cpp:4"),
                                                            HasSubstr("found no bad memory access"), "null"));
}

}  // namespace
}  // namespace gavel::test
