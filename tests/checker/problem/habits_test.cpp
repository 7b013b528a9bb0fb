// What packages from other judges take for granted.
#include <nlohmann/json.hpp>

#include "tests/checker/problem/packages.h"
#include "tests/checker/problem/reports.h"

namespace gavel::test {
namespace {

Files answering_seven(Files more) {
    more.insert({{"problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}\nconstants: {n: 7}"},
                 {"data/secret/1.in", "1\n"},
                 {"data/secret/1.ans", "7\n"}});
    return more;
}

Finished grade(const Package& package, const std::string& program, Words flags = {}) {
    flags.insert(flags.begin(), {"grade", package.path(), program, "--json"});
    return run_gavel(flags);
}

nlohmann::json result_of(const Finished& finished) {
    return finished.json().at("submissions").at(0);
}

TEST(Habits, ConstantsReachOnlyThePackagesOwnCode) {
    const std::string leak = "print('{{n}}')\n";
    const Package package(
        answering_seven({{"submissions/accepted/a.py", leak}, {"include/c/n.h", "#define N {{n}}\n"}}));
    EXPECT_EQ(grade(package, package.path() / "submissions/accepted/a.py").status, 0);
    EXPECT_EQ(result_of(grade(package, package.scratch.write("a.py", leak)))["verdict"], "WA");
    const std::string nested_braces =
        "#include <stdio.h>\n#include \"n.h\"\n"
        "int main(void) { int n = 0, a[1][1] = {{n}}; printf(\"%d\", N + a[0][0]); }\n";
    EXPECT_EQ(grade(package, package.scratch.write("a.c", nested_braces)).status, 0);
}

TEST(Habits, ASubmissionFindsItsOwnTheIncludedAndTheTestsFiles) {
    const Package package(answering_seven({{"include/default/a", "1"},
                                           {"include/default/b", "100"},
                                           {"data/secret/1.files/b", "2"},
                                           {"submissions/accepted/sum/c", "4"},
                                           {"submissions/accepted/sum/main.py",
                                            "import os\nassert sorted(os.listdir()) == ['a', 'b', 'c', 'main.py']\n"
                                            "print(sum(int(open(name).read()) for name in 'abc'))\n"}}));
    const std::string program = package.path() / "submissions/accepted/sum";
    for (const Words& flags : {Words{}, Words{"--isolation", "none"}}) {
        const Finished finished = grade(package, program, flags);
        EXPECT_EQ(finished.status, 0) << finished;
    }
}

TEST(Habits, TheFilesForAVariantOfALanguageAreForItAlone) {
    const Package package(answering_seven({{"include/default/n", "7"}, {"include/python3numpy/n", "8"}}));
    const std::string program = package.scratch.write("a.py", "print(open('n').read())");
    EXPECT_EQ(result_of(grade(package, program))["verdict"], "AC");
    EXPECT_EQ(result_of(grade(package, program, {"--language", "python3numpy"}))["failure"]["output"], "8\n");
}

TEST(Habits, AStatedOutputLimitIsFinal) {
    const Package package(answering_seven(
        {{"problem.yaml", "limits: {time_limit: 5, output: 1}"}, {"data/secret/1.ans", std::string(1'500'000, '7')}}));
    EXPECT_EQ(result_of(grade(package, package.scratch.write("a.py", "print('7' * 1_500_000)")))["verdict"], "OLE");
}

TEST(Habits, AnInputValidatorFindsItsOwnAndTheTestsFiles) {
    const Package package(answering_seven(
        {{"input_validators/v/run", "#!/bin/sh\n[ \"$(cat)\" = \"$(cat wanted)\" ] && [ -f extra ] && exit 42\n"},
         {"input_validators/v/wanted", "1"},
         {"data/secret/1.files/extra", ""}}));
    EXPECT_EQ(run_gavel({"verify", package.path()}).status, 0);
    package.remove("data/secret/1.files");
    EXPECT_EQ(run_gavel({"verify", package.path()}).status, 1);
}

TEST(Habits, AMissingInterpreterIsSkippedAndNeverAVerdict) {
    const Files examples{{"submissions/accepted/a.rb", "#!/usr/bin/no-such-ruby\nputs 7\n"},
                         {"submissions/accepted/b.rb", "#! /usr/bin/env -S no-such-ruby -w\nputs 7\n"},
                         {"submissions/accepted/c.py", "#!/usr/bin/env python2.0\nprint 7\n"}};
    const Package package(answering_seven(examples));
    package.write({{"problem.yaml", ""}, {"submissions/accepted/d.sh", "#!/usr/bin/env sh\necho 7\n"}});
    const Finished verified = run_gavel({"verify", package.path(), "--json"});
    EXPECT_EQ(verified.status, 0) << verified;
    const nlohmann::json rows = verified.json()["submissions"];
    ASSERT_EQ(rows.size(), 4);
    for (std::size_t at = 0; at < 3; ++at) EXPECT_THAT(rows[at]["skipped"].dump(), HasSubstr("is not installed"));
    EXPECT_EQ(rows[3]["verdict"], "AC");
    for (const auto& example : examples)
        EXPECT_EQ(result_of(grade(package, package.path() / example.first))["verdict"], "JE");
    EXPECT_EQ(
        result_of(grade(package, package.path() / "submissions/accepted/c.py", {"--language", "python3"}))["verdict"],
        "CE");
}

TEST(Habits, WindowsLineEndsInAPackageArePointedOutAndCleanedOnRequest) {
    const Package package(answering_seven({{"data/secret/1.in", "1\r\n"}}));
    const std::string solution = package.scratch.write("a.sh", "#!/bin/sh\nread -r n\n[ \"$n\" = 1 ] && echo 7\n");
    const Finished as_it_is = grade(package, solution);
    EXPECT_EQ(as_it_is.status, 1);
    EXPECT_THAT(as_it_is.err, HasSubstr("secret/1 has Windows line ends"));
    EXPECT_THAT(grade(package, solution, {"--raw-input"}).err, Not(HasSubstr("line ends")));
    EXPECT_EQ(grade(package, solution, {"--clean-input"}).status, 0);

    const std::string zip = package.scratch / "p.zip";
    ASSERT_EQ(run_gavel({"export", package.path(), "--clean-input", "--out", zip}).status, 0);
    EXPECT_EQ(run_gavel({"grade", zip, solution}).status, 0);
}

TEST(Habits, AnyTestThatCleaningWouldChangeIsPointedOut) {
    const auto warning = [](const std::string& name, const std::string& bytes) {
        Package package(answering_seven({}));
        for (const char test : std::string("23456789")) {
            for (const char* extension : {".in", ".ans"})
                package.write({{std::string("data/secret/") + test + extension, "7\n"}});
        }
        package.write({{"data/secret/" + name, bytes}});
        return grade(package, package.scratch.write("a.sh", "#!/bin/sh\necho 7\n")).err;
    };
    EXPECT_THAT(warning("9.ans", std::string("\xFF\xFE\x37\0\n\0", 6)), HasSubstr("answer of secret/9 is in UTF-16"));
    EXPECT_THAT(warning("9.in", "\xEF\xBB\xBFx\n"), HasSubstr("input of secret/9 starts with a byte-order mark"));
    EXPECT_THAT(warning("9.in", std::string(100'000, '1') + "\r\n"), HasSubstr("secret/9 has Windows line ends"));
    EXPECT_THAT(warning("9.in", "1\n"), Not(HasSubstr("--clean-input")));
}

TEST(Habits, APlainFolderTakesEveryKindOfLineEnd) {
    const Package package(Files{{"1.in", "2\r3\r"}, {"1.ans", "5\r"}, {"2.in", "2\r\r\n4\r\r\n"}, {"2.ans", "6\n"}});
    const Finished graded = grade(package, package.scratch.write("a.py", "print(int(input()) + int(input()))\n"));
    EXPECT_EQ(graded.status, 0) << graded;
}

TEST(Habits, AMissingFinalNewlineIsNamedWhereItIsTheCause) {
    const Package package(Files{{"1.in", "abc"}, {"1.ans", "3\n"}});
    const auto hints = [&](const std::string& code) {
        const nlohmann::json result = result_of(grade(package, package.scratch.write("a.py", code)));
        EXPECT_EQ(result["verdict"], "WA");
        return result["hints"].dump();
    };
    EXPECT_THAT(hints("import sys\nprint(len(sys.stdin.readline()[:-1]))\n"), HasSubstr("input has no final newline"));
    EXPECT_EQ(hints("print(9)\n"), "[]");
}

TEST(Habits, ACheckersOwnTracebackIsAFaultAndAQuotedOneIsNot) {
    const Package package(Files{{"1.in", "1\n"}, {"1.ans", "3\n"}});
    const std::string program = package.scratch.write(
        "a.py", "import traceback\ntry: 1 / 0\nexcept Exception: print(traceback.format_exc())\n");
    const auto checked_by = [&](const std::string& code, const std::string& protocol = "testlib") {
        const std::string checker = package.scratch.write("check.py", "import sys\n\n\n" + code);
        return grade(package, program, {"--checker", checker, "--checker-protocol", protocol});
    };
    EXPECT_EQ(result_of(checked_by("sys.exit('the output was:\\n' + open(sys.argv[2]).read())"))["verdict"], "WA");
    EXPECT_EQ(result_of(checked_by("print(t := open(sys.argv[2]).read(), file=sys.stderr); int(t)"))["verdict"], "JE");
    const std::string crashed = checked_by("int('x')", "kattis").out;
    EXPECT_THAT(crashed, HasSubstr("ValueError"));
    EXPECT_THAT(crashed, Not(HasSubstr("testlib")));
    EXPECT_THAT(checked_by("sys.exit(1)", "kattis").out, HasSubstr("protocol: testlib"));
}

TEST(Habits, AMissingTestlibSaysWhereToPutIt) {
    const Package package(Files{{"1.in", "1\n"}, {"1.ans", "3\n"}});
    const std::string checker = package.scratch.write("check.c", "#include \"testlib.h\"\n");
    const Finished graded =
        run_gavel({"grade", package.path(), package.scratch.write("a.sh", "#!/bin/sh\n"), "--checker", checker},
                  {.environment = {"XDG_CONFIG_HOME=" + package.scratch / "config"}});
    EXPECT_EQ(graded.status, 3);
    EXPECT_THAT(graded.err, HasSubstr(package.scratch / "config/gavel"));
}

// As testdata_tools writes them. Each answer is its input.
Files two_subtasks() {
    return {{".timelimit", "5"},
            {"data/testdata.yaml", "on_reject: continue\nrange: 0 100"},
            {"data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"},
            {"data/secret/group2/testdata.yaml", "on_reject: break\naccept_score: 40\ngrader_flags: min"},
            {"data/secret/group10/testdata.yaml", "on_reject: break\naccept_score: 60\ngrader_flags: min"},
            {"data/secret/group2/1.in", "1\n"},
            {"data/secret/group2/1.ans", "1\n"},
            {"data/secret/group10/1.in", "2\n"},
            {"data/secret/group10/1.ans", "2\n"},
            {"data/secret/group10/2.in", "3\n"},
            {"data/secret/group10/2.ans", "3\n"},
            {"submissions/accepted/a.sh", "#!/bin/sh\nread n\necho $n\n"}};
}

TEST(Habits, SubtasksAreScoredThoughNothingStatesTheType) {
    const Package package(two_subtasks());
    const std::string program = package.scratch.write("one.sh", "#!/bin/sh\necho 1\n");
    for (const bool has_config : {false, true}) {
        if (has_config) package.write({{"problem.yaml", "name: Echo"}});
        const Finished graded = grade(package, program);
        EXPECT_EQ(graded.status, 1);
        EXPECT_EQ(result_of(graded)["verdict"], "WA");
        EXPECT_EQ(result_of(graded)["score"], 40);
    }
}

TEST(Habits, ExpectedGradesHoldEachGroupToItsVerdict) {
    const Package package(two_subtasks());
    package.write({{"problem.yaml", "type: scoring"}});
    const auto verified = [&](const std::string& grades) {
        package.write({{"submissions/partially_accepted/one.sh",
                        "#!/bin/sh\n# @EXPECTED_GRADES@ " + grades + "\nread n\necho 1\n[ $n != 3 ]\n"}});
        return verify(package.path());
    };
    const Finished right = verified("AC WA (it's only for n = 1)");
    EXPECT_EQ(right.status, 0) << right;
    EXPECT_THAT(right.out, Not(HasSubstr("EXPECTED_GRADES")));
    for (const char* grades : {"WA WA", "AC AC", "AC TLE", "AC RTE"}) EXPECT_EQ(verified(grades).status, 1) << grades;
    EXPECT_THAT(verified("AC").out, HasSubstr("gives 1 verdict for 2 secret groups"));
}

TEST(Habits, APolygonCheckerMayGiveAllThePoints) {
    const Package package(
        "polygon",
        {{"files/check.cpp", "#include <cstdio>\nint main() { std::fputs(\"points 0.5\", stderr); return 7; }\n"}});
    for (const std::string points : {"20.0", "25.0", "30.0"}) package.replace("problem.xml", points, "0.0");
    package.replace("problem.xml", "complete-group", "each-test");
    const nlohmann::json result = result_of(grade(package, package.path() / "solutions/main.py"));
    EXPECT_EQ(result["verdict"], "AC");
    EXPECT_EQ(result["score"], 2.5);
    EXPECT_EQ(result["max_score"], nullptr);

    package.replace("problem.xml", "<dependency group=\"small\"/>", "");
    EXPECT_THAT(run_gavel({"export", package.path(), "--out", package.scratch / "p.zip"}).err,
                HasSubstr("cannot express scores that come from a testlib checker"));
}

TEST(Habits, ASubmissionThatNeedNotCompileIsLeftOutOfAnExport) {
    const Package package(
        answering_seven({{"submissions/other/a.c", "// @EXPECTED_RESULTS@: CORRECT, COMPILER-ERROR\n"}}));
    const std::string zip = package.scratch / "p.zip";
    EXPECT_THAT(run_gavel({"export", package.path(), "--format", "2025-09", "--out", zip}).err, HasSubstr("other/a.c"));
    EXPECT_EQ(run_gavel({"verify", zip}).status, 0);
}

TEST(Habits, PassingTheSamplesIsNoAcWhenTheSecretTestsWereNeverGenerated) {
    const Package package(Files{{"problem.yaml", "limits: {time_limit: 5}"},
                                {"data/sample/1.in", "1\n"},
                                {"data/sample/1.ans", "7\n"},
                                {"data/generator.sh", ""}});
    const std::string seven = package.scratch.write("seven.sh", "#!/bin/sh\necho 7\n");
    const Finished refused = grade(package, seven);
    EXPECT_EQ(refused.status, 2) << refused;
    EXPECT_THAT(refused.err, HasSubstr("data/generator.sh makes them"));
    EXPECT_EQ(grade(package, seven, {"--tests", "sample"}).status, 0);
}

}  // namespace
}  // namespace gavel::test
