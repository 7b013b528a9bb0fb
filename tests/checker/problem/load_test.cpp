#include <sys/stat.h>

#include <algorithm>

#include "checker/problem/archive.h"
#include "tests/checker/problem/packages.h"

namespace gavel::test {
namespace {

using std::chrono::milliseconds;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

Files one_test(Files more) {
    more.insert({{"problem.yaml", ""}, {"data/secret/1.in", "1\n"}, {"data/secret/1.ans", "2\n"}});
    return more;
}

const std::string modern = "problem_format_version: 2025-09\n";

TEST(PlainFolder, PairsEveryCommonLayout) {
    const std::vector<std::pair<std::string, std::string>> layouts{{"1.in", "1.out"},
                                                                   {"1.in", "1.ans"},
                                                                   {"sample-1.in", "sample-1.out"},
                                                                   {"input1.txt", "output1.txt"},
                                                                   {"in1.txt", "ans1.txt"},
                                                                   {"input/input00.txt", "output/output00.txt"},
                                                                   {"sol_input0.txt", "sol_output0.txt"},
                                                                   {"01", "01.a"},
                                                                   {"1.IN", "1.OUT"},
                                                                   {"Input1.TXT", "Output1.TXT"},
                                                                   {"in/1.txt", "out/1.txt"},
                                                                   {"input/1.in", "output/1.out"},
                                                                   {"task.in.1a", "task.out.1a"},
                                                                   {"1.in.txt", "1.out.txt"},
                                                                   {"zoom-out.in", "zoom-out.ans"},
                                                                   {"tests/예제 1.in", "tests/예제 1.out"}};
    for (const auto& [input, answer] : layouts) {
        Package package(
            Files{{input, "in"}, {answer, "out"}, {"README.md", ""}, {"a.out", ""}, {"a", ""}, {"in1.cpp", ""}});
        const Problem problem = package.load();
        ASSERT_EQ(problem.tests.size(), 1) << input;
        EXPECT_EQ(problem.tests[0].input, problem.root / input);
        EXPECT_EQ(problem.tests[0].answer, problem.root / answer);
        EXPECT_EQ(package.warnings, "");
    }
}

TEST(PlainFolder, OrdersByNumberAndKeepsFoldersApart) {
    Package package(Files{{"__MACOSX/._1.in", ""}, {"secret/._1.in", ""}});
    for (const std::string name : {"secret/10", "secret/2", "secret/1", "sample/1"}) {
        package.write({{name + ".in", ""}, {name + ".out", ""}});
    }
    const Problem problem = package.load();
    EXPECT_THAT(test_names(problem), ElementsAre("sample/1", "secret/1", "secret/2", "secret/10"));
    EXPECT_TRUE(problem.tests[0].sample);
    EXPECT_FALSE(problem.tests[1].sample);
}

TEST(PlainFolder, ShowsOnlyWhatIsCalledASample) {
    const auto is_sample = [](const std::string& name) {
        return Package(Files{{name + ".in", ""}, {name + ".out", ""}}).load().tests.at(0).sample;
    };
    for (const char* name : {"sample-1", "Example2a", "sum/samples/big", "sample_tests/1", "SampleInput1"})
        EXPECT_TRUE(is_sample(name)) << name;
    for (const char* name : {"sample_mean/1", "samplesort1", "sampler-1", "example-problem/2", "example/secret/1"})
        EXPECT_FALSE(is_sample(name)) << name;
}

TEST(PlainFolder, NamesWhatIsMissingOrAmbiguous) {
    const std::vector<std::pair<Files, std::string>> cases{
        {{{"notes.txt", ""}}, "package: no tests found"},
        {{{"1.in", ""}, {"1.out", ""}, {"2.in", ""}}, "2.in: this input has no answer file"},
        {{{"1.in", ""}, {"1.out", ""}, {"2.out", ""}}, "2.out: this answer has no input file"},
        {{{"01", ""}, {"01.a", ""}, {"02", ""}}, "02: this input has no answer file"},
        {{{"input1.txt", ""}, {"output1.txt", ""}, {"input2.txt", ""}}, "input2.txt: this input has no answer"},
        {{{"1.in", ""}, {"1.ans", "1"}, {"1.out", "2"}}, "ambiguous: 1.ans and 1.out differ"},
        {{{"a/problem.yaml", ""}, {"b/1.in", ""}, {"b/1.ans", ""}}, "it holds the package a/"}};
    for (const auto& [files, message] : cases) EXPECT_THAT(Package(files).error(), HasSubstr(message));
    EXPECT_EQ(Package(Files{{"1.in", ""}, {"1.ans", "1\n"}, {"1.out", "1\r\n"}}).error(), "");
}

TEST(PlainFolder, HidesWhereItsLinksLead) {
    Package package(Files{{"1.in", ""}});
    const Path answer = fs::canonical(package.scratch.write("elsewhere/answer", ""));
    fs::create_symlink(answer, package.path() / "1.ans");
    EXPECT_THAT(package.load().secrets, ::testing::Contains(answer));
    fs::create_directory_symlink(".", package.path() / "loop");
    EXPECT_THAT(package.error(), HasSubstr("loop: is a link to a folder that holds it"));
}

TEST(Overrides, AToleranceKeepsAPlainFolderCaseSensitive) {
    Problem problem = Package(Files{{"1.in", ""}, {"1.ans", ""}}).load();
    apply_overrides(problem, {.compare = Words{"float_tolerance", "1e-6"}});
    EXPECT_THAT(problem.tests[0].options->checker_arguments, ElementsAre("float_tolerance", "1e-6", "case_sensitive"));
    EXPECT_THAT(error_of([&] { apply_overrides(problem, {.compare = Words{"float_tolerance"}}); }),
                HasSubstr("--compare"));
}

TEST(Overrides, ALimitByFlagRemovesOnlyItsOwnAllowance) {
    Problem problem;
    problem.rules.allowances["java"] = {milliseconds(3000), mebibytes(512)};
    apply_overrides(problem, {.time_limit = milliseconds(400), .time_scale = 2});
    EXPECT_EQ(limits_for(problem.rules, "java").cpu, milliseconds(800));
    EXPECT_EQ(limits_for(problem.rules, "java").memory, mebibytes(512));
    EXPECT_EQ(limits_for(problem.rules, "cpp").memory, mebibytes(256));
}

TEST(Problems, ABundledNameOpensAndAMistypedOneGetsASuggestion) {
    EXPECT_EQ(load_problem("puzzle", {}).rules.limits.memory, mebibytes(32));
    EXPECT_THAT(error_of([] { load_problem("swapgmae", {}); }), HasSubstr("did you mean swapgame"));
}

TEST(Problems, AFolderWithABundledNameIsMeantOnlyIfItHoldsTests) {
    const Scratch scratch;
    const auto solve = [&] { return run_gavel({"solve", "puzzle"}, {"1 2 3 4 5 6 7 0 8", scratch.path()}); };
    scratch.write("puzzle/solution.cpp", "");
    const Finished bundled = solve();
    EXPECT_EQ(bundled.out, "1\n");
    EXPECT_THAT(bundled.err, HasSubstr("the bundled problem is used"));

    scratch.write("puzzle/1.in", "");
    scratch.write("puzzle/1.out", "");
    const Finished own = solve();
    EXPECT_EQ(own.status, 2);
    EXPECT_THAT(own.err, HasSubstr("taken for the folder here"));
}

TEST(Kattis, OrdersTestsAndFoldersByTheirBytes) {
    Package package(one_test({}));
    for (const std::string name :
         {"secret/10", "secret/2", "secret/1-b", "secret/15/x", "sample/z", "secret/not valid"}) {
        package.write({{"data/" + name + ".in", ""}, {"data/" + name + ".ans", ""}});
    }
    EXPECT_THAT(test_names(package.load()),
                ElementsAre("sample/z", "secret/1", "secret/1-b", "secret/10", "secret/15/x", "secret/2"));
    EXPECT_THAT(package.warnings, HasSubstr("not valid: is left out"));
}

TEST(Kattis, ReadsTheTimeLimitWhereverItIsStated) {
    const auto limit = [](const Files& files) { return Package(one_test(files)).load().rules.limits.cpu; };
    EXPECT_EQ(limit({{".timelimit", "1.5\r\n"}}), milliseconds(1500));
    EXPECT_EQ(limit({{"domjudge-problem.ini", "; note\nname = 'A; B'\ntimelimit='3'\n"}}), milliseconds(3000));
    EXPECT_EQ(limit({{"problem.yaml", "# old Mac\rlimits:\r  time_limit: 7\r"}}), milliseconds(7000));
    EXPECT_EQ(limit({{"domjudge-problem.ini", "name = A\rtimelimit =\u00A06\r"}}), milliseconds(6000));
    Package both(one_test({{"problem.yaml", modern + "limits: {time_limit: 4}"}, {".timelimit", "5"}}));
    EXPECT_EQ(both.load().rules.limits.cpu, milliseconds(4000));
    EXPECT_THAT(both.warnings, HasSubstr(".timelimit: the time limit of 5 s conflicts"));
}

TEST(Kattis, TestsInheritArgumentsKeyByKeyAcrossVersions) {
    Package package(one_test({{"problem.yaml",
                               "problem_format_version: 2023-07-draft\nconstants: {eps: 1e-3}\n"
                               "validator_flags: case_sensitive"},
                              {"data/testdata.yaml", "output_validator_flags: float_tolerance {{eps}}\nargs: [a]"},
                              {"data/secret/1.yaml", "args: [b, 'c d']"},
                              {"data/secret/1.files/extra.txt", ""}}));
    const Problem problem = package.load();
    const TestOptions& options = *problem.tests.at(0).options;
    EXPECT_THAT(options.checker_arguments, ElementsAre("case_sensitive", "float_tolerance", "1e-3"));
    EXPECT_THAT(options.submission_arguments, ElementsAre("b", "c d"));
    EXPECT_EQ(options.files, problem.root / "data/secret/1.files");
}

TEST(Kattis, ALegacyGroupMayOverrideATolerance) {
    Package package(one_test({{"problem.yaml", "validator_flags: float_tolerance 1 case_sensitive"},
                              {"data/secret/testdata.yaml", "output_validator_flags: float_absolute_tolerance 2"}}));
    EXPECT_THAT(package.load().tests.at(0).options->checker_arguments,
                ElementsAre("case_sensitive", "float_absolute_tolerance", "2", "float_relative_tolerance", "1"));
    package.replace("problem.yaml", "validator_flags", modern + "validator_flags");
    EXPECT_THAT(package.error(), HasSubstr("an earlier flag has set"));
}

TEST(Kattis, WhatDecidesNoVerdictDoesNotStopGrading) {
    Package package(one_test({{"problem.yaml", modern + "source:\n  name:\n  url:\n"},
                              {"submissions/other/a.c", "// @EXPECTED_RESULTS@: CHECK-MANUALLY\n"}}));
    EXPECT_THAT(package.load().metadata.remarks, ::testing::Contains(HasSubstr("\"check-manually\" is not a verdict")));
}

TEST(Kattis, ALegacyValidatorIsUsedOnlyWhenDeclared) {
    Package package(one_test({{"output_validators/check.py", ""}, {"output_validators/common.h", ""}}));
    EXPECT_THAT(package.load().rules.checkers, IsEmpty());
    EXPECT_THAT(package.warnings, HasSubstr("is not used"));
    package.write({{"problem.yaml", "validation: custom"}});
    EXPECT_EQ(package.load().rules.checkers.size(), 1);
}

TEST(Kattis, AnUnknownKeyIsAWarningWithItsLineAndASuggestion) {
    Package package(one_test({{"problem.yaml", "name: A\nlimits:\n  memroy: 32\n"}}));
    package.load();
    EXPECT_THAT(package.warnings, HasSubstr("problem.yaml:3: limits.memroy: unknown key; did you mean memory"));
}

TEST(Kattis, RefusesBadValuesAndWhatItDoesNotSupportByName) {
    const std::string scoring = modern + "type: scoring";
    const std::string group = "data/secret/test_group.yaml";
    const std::string rules = "submissions/submissions.yaml";
    const std::vector<std::pair<Files, std::string>> cases{
        {{{"problem.yaml", "name: a\nname: b"}}, "problem.yaml:2: duplicate key"},
        {{{"problem.yaml", "limits:\n  memory: 32 megs"}}, "problem.yaml:2: limits.memory: \"32 megs\" is not a size"},
        {{{"problem.yaml", "problem_format_version: 2031-01"}}, "\"2031-01\" is not one of"},
        {{{"problem.yaml", "```yaml\nname: a\n```"}}, "problem.yaml:1: a Markdown fence"},
        {{{"problem.yaml", "name: a\ntype:\u00A0scoring"}}, "problem.yaml:2: a no-break space"},
        {{{"problem.yaml", "type: interactve"}}, "did you mean interactive"},
        {{{"problem.yaml", "validator_flags: float_tolerence 1"}}, "problem.yaml:1: validator_flags"},
        {{{"problem.yaml", "validation: custom"}}, "needs a program in output_validators/"},
        {{{"problem.yaml", "type: submit-answer"}}, "submit-answer problems are not supported"},
        {{{"problem.yaml", std::string(100, '[')}}, "nested more than 32 levels"},
        {{{"problem.yaml", std::string(2'000'000, '#')}}, "larger than the limit of 1 MiB"},
        {{{"static_validator/check.py", ""}}, "static validators are not supported"},
        {{{"data/testdata.yaml", "grading: custom"}}, "needs one program in graders/"},
        {{{"domjudge-problem.ini", "special_compare = float"}}, "kept on a DOMjudge server is not supported"},
        {{{".timelimit", "soon"}}, ".timelimit: \"soon\" is not a time"},
        {{{"data/secret/2.in", ""}}, "2.in: this input has no answer file"},
        {{{"data/secret/2.ans", ""}}, "2.ans: this answer has no input file"},
        {{{group, "max_score: 10"}}, "only a scoring problem"},
        {{{"problem.yaml", scoring}, {group, "require_pass: secret/later"}}, "is not sample or an earlier group"},
        {{{"problem.yaml", scoring}, {group, "max_score: 1\naccept_score: 1"}}, "cannot be mixed"},
        {{{"problem.yaml", scoring},
          {"data/secret/a/test_group.yaml", ""},
          {"data/secret/a/1.in", ""},
          {"data/secret/a/1.ans", ""}},
         "needs a max_score"},
        {{{rules, "'**/a.py': {permitted: [AC]}"}, {"submissions/accepted/a.py", ""}}, "no ** or"},
        {{{rules, "accepted: {permitted: [OK]}"}, {"submissions/accepted/a.py", ""}}, "\"OK\" is not one of"}};
    for (const auto& [files, message] : cases) EXPECT_THAT(Package(one_test(files)).error(), HasSubstr(message));
}

TEST(Kattis, RefusesALinkOutOfThePackage) {
    for (const std::string name : {"data/secret/1.ans", "submissions/accepted/a.py", "problem.yaml", ".timelimit",
                                   "data", "data/secret/1.files/.hidden", "submissions/accepted/b~"}) {
        Package package(one_test({{"submissions/accepted/a.py", ""}, {"data/secret/1.files/a", ""}}));
        const Path outside = package.scratch.write("outside/secret", "1");
        package.remove(name);
        fs::create_symlink(name == "data" ? outside.parent_path() : outside, package.path() / name);
        EXPECT_THAT(package.error(), HasSubstr("outside the package")) << name;
    }
}

TEST(Kattis, DoesNotWaitOnAPipe) {
    Package package(one_test({}));
    package.remove("problem.yaml");
    ASSERT_EQ(::mkfifo((package.path() / "problem.yaml").c_str(), 0600), 0);
    EXPECT_THAT(package.error(), HasSubstr("not a regular file"));
}

TEST(Kattis, ReadsDomjudgeExpectationsOutsideTheUsualFolders) {
    Package package(one_test({{"submissions/other/a.c", "/* @EXPECTED_RESULTS@: TIMELIMIT, WRONG-ANSWER */\n"}}));
    EXPECT_EQ(package.load().examples.at(0).expectations.at(0).required, (Verdicts{Verdict::WA, Verdict::TLE}));
}

TEST(Kattis, TheScoreMarkMayNameVerdictsAndLieInAFolder) {
    Package package(one_test({{"submissions/other/a/main.py", "# @EXPECTED_SCORE@: CORRECT"}}));
    EXPECT_EQ(package.load().examples.at(0).expectations.at(0).permitted, Verdicts{Verdict::AC});
}

TEST(Kattis, UseForTimeLimitHoldsForItsOwnPattern) {
    const auto bounds = [](const std::string& rules) {
        Package package(one_test(
            {{"problem.yaml", modern}, {"submissions/accepted/a.py", ""}, {"submissions/submissions.yaml", rules}}));
        return std::ranges::any_of(package.load().examples.at(0).expectations, &Expectation::lower_bound);
    };
    EXPECT_TRUE(bounds("accepted/a.py: {use_for_time_limit: false}"));
    EXPECT_FALSE(bounds("accepted: {use_for_time_limit: false}"));
    EXPECT_TRUE(bounds("accepted: {use_for_time_limit: false}\naccepted/a.py: {use_for_time_limit: lower}"));
    EXPECT_TRUE(bounds("accepted: {use_for_time_limit: false, secret: {permitted: [AC]}}"));
}

TEST(Kattis, NamesWhatShouldHaveGeneratedTheTests) {
    const std::string plan = "data: {secret: {data: [{a: gen.py 1}, {b: {in: '2'}}, {c: {data: {d: gen.py 3}}}]}}";
    const std::vector<Words> cases{{"generators/generators.yaml", plan, "`bt generate`"},
                                   {"data/generator.sh", "", "data/generator.sh makes them"},
                                   {"generators/random.py", "", "the programs in generators/"}};
    for (const Words& row : cases) {
        Package package(Files{{"problem.yaml", modern}, {row[0], row[1]}});
        const auto says_so = ::testing::AllOf(HasSubstr("never generated"), HasSubstr(row[2]));
        EXPECT_THAT(package.error(), says_so);
        package.write({{"data/sample/1.in", "1"}, {"data/sample/1.ans", "1"}});
        EXPECT_TRUE(package.load().has_ungenerated_tests);
        EXPECT_THAT(package.warnings, says_so);
    }
    Package partly(one_test({{"generators/generators.yaml", plan}}));
    EXPECT_TRUE(partly.load().has_ungenerated_tests);
    EXPECT_FALSE(Package(one_test({{"generators/random.py", ""}})).load().has_ungenerated_tests);
    EXPECT_THAT(partly.warnings, HasSubstr("at least 2 of 3 secret tests were never generated"));
}

TEST(Problems, OtherFormatsAreRefusedByName) {
    const std::vector<std::pair<Files, std::string>> cases{
        {{{"problem.json", ""}, {"subtasks.json", ""}}, "is a TPS task"},
        {{{"task.yaml", ""}}, "is a CMS task"},
        {{{"problem.rbx.yml", ""}}, "is an rbx task"}};
    for (const auto& [files, message] : cases) {
        Package package(files);
        package.write({{"tests/1.in", "1"}, {"tests/1.out", "1"}});
        EXPECT_THAT(package.error(), HasSubstr(message));
    }
    EXPECT_EQ(Package(Files{{"problem.json", ""}, {"1.in", "1"}, {"1.out", "1"}}).error(), "");
}

TEST(Globs, MatchWithinOneNameAndThroughParents) {
    EXPECT_TRUE(matches_glob("accepted", "accepted/a.py"));
    EXPECT_TRUE(matches_glob("*/{a,b{1,2}}.py", "accepted/b2.py"));
    EXPECT_TRUE(matches_glob("*/{ a, b }.py", "accepted/b.py"));
    EXPECT_FALSE(matches_glob("*.py", "accepted/a.py"));
    EXPECT_FALSE(matches_glob("secret/1", "secret/10"));
    EXPECT_THAT(error_of([] { matches_glob("{a", "a"); }), HasSubstr("no partner"));
    EXPECT_THAT(error_of([] { matches_glob(replace_all(std::string(40, 'x'), "x", "{a,b}"), "a"); }),
                HasSubstr("choices"));
}

TEST(Polygon, RefusesBadValuesAndWhatItDoesNotSupportByName) {
    const std::vector<Words> cases{
        {">1500<", ">1.5s<", "problem.xml:8: <time-limit>: \"1.5s\" is not a whole number"},
        {"</names>", "", "not valid XML"},
        {"<names>",
         "<names>" + replace_all(std::string(50, 'x'), "x", "<a>") + replace_all(std::string(50, 'x'), "x", "</a>"),
         "nested more than 32"},
        {"<names>", "<names>" + std::string(17U << 20U, ' '), "larger than the limit of 16 MiB"},
        {">tests/%02d<", ">../%02d<", "is not a path inside the package"},
        {">tests/%02d<", ">tests/%s<", "is not a pattern"},
        {"files/check.cpp", "/etc/hostname", "is not a path inside the package"},
        {"<test-count>5", "<test-count>6", "says 6, but 5 are listed"},
        {"gen 7 9", "other 7 9", "there is no generator \"other\""},
        {"tag=\"rejected\"", "tag=\"rejectd\"", "did you mean rejected"},
        {"each-test", "best-test", "is not supported"},
        {"<judging ", "<judging run-count=\"2\" ", "run-count above 1 is not supported"},
        {"h.g++\"/>", "h.g++\"><assets><asset name=\"solution\"/></assets></file>", "graders"}};
    for (const Words& change : cases) {
        Package package("polygon", {});
        package.replace("problem.xml", change[0], change[1]);
        EXPECT_THAT(package.error(), HasSubstr(change[2]));
    }
}

// Python's zipfile writes what a careful library would not. `body` adds to the open zip `z`.
Path craft_zip(const Scratch& scratch, const std::string& body) {
    const std::string script = R"(
import sys, zipfile
z = zipfile.ZipFile(sys.argv[1], 'w', zipfile.ZIP_DEFLATED)
def link(name, target):
    info = zipfile.ZipInfo(name)
    info.external_attr = 0o120777 << 16
    z.writestr(info, target)
)";
    const Finished made = run({"/usr/bin/env", "python3", "-c", script + body + "\nz.close()", scratch / "p.zip"});
    EXPECT_EQ(made.status, 0) << made;
    return scratch / "p.zip";
}

TEST(Zip, RefusesWhatLeadsOutsideOrUnpacksTooFar) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"z.writestr('../escaped', '')", "leads outside"},
        {R"(z.writestr('a\\..\\..\\escaped', ''))", "leads outside"},
        {"z.writestr(sys.argv[1] + '.absolute', '')", "leads outside"},
        {"link('1.ans', '../p.zip')", "outside the zip"},
        {"link('1.ans', sys.argv[1])", "outside the zip"},
        {"link('here', '.'); link('1.ans', 'here/../p.zip')", "outside the zip"},
        {"link('up', '..'); z.writestr('up/escaped', '')", "outside the zip"},
        {"z.writestr('a', ''); z.writestr('./a', '')", "is in it twice"},
        {"z.writestr('a/' * 40 + 'b', '')", "nested more than 32"},
        {"z.writestr('big', bytes(2 << 20))", "unpacks past the limit of 1 MiB"},
        {"z.writestr('big', bytes(2 << 20)); z.filelist[0].file_size = 1", "p.zip: "},
        {"for i in range(11): z.writestr(str(i), '')", "more than 10 files"}};
    for (const auto& [body, message] : cases) {
        const Scratch scratch;
        const Path zip = craft_zip(scratch, body);
        EXPECT_THAT(
            error_of([&] { unpack_archive(zip, scratch / "out", {.caps = {.size = mebibytes(1), .entries = 10}}); }),
            HasSubstr(message))
            << body;
        fs::remove_all(scratch / "out");
        EXPECT_THAT(list_folder(scratch.path()), ElementsAre(zip)) << body;
    }
}

TEST(Zip, OpensAPackageOneFolderDownWithLinksAndNamesInAnyScript) {
    const Scratch scratch;
    const Path zip = craft_zip(scratch, R"(
z.writestr('\uc608\uc81c/problem.yaml', 'nmae: A')
z.writestr('\uc608\uc81c/data/secret/1.in', '7')
link('\uc608\uc81c/data/secret/1.ans', '1.in')
z.writestr('__MACOSX/._x', ''))");
    std::string warning;
    const Problem problem = load_problem(zip, [&](const std::string& message) { warning = message; });
    EXPECT_EQ(problem.name, "p");
    EXPECT_EQ(Blob::open(problem.tests.at(0).answer).text(), "7");
    EXPECT_THAT(warning, HasSubstr("p.zip/예제/problem.yaml:1"));
}

TEST(Zip, OneThatIsCutShortIsBadInput) {
    const Scratch scratch;
    const Path zip = craft_zip(scratch, "z.writestr('1.in', '1'); z.writestr('1.ans', '1')");
    fs::resize_file(zip, fs::file_size(zip) - 30);
    const Finished finished = run_gavel({"verify", zip});
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr("p.zip: is damaged"));
}

}  // namespace
}  // namespace gavel::test
