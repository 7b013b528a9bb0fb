#include "checker/problem/export/latex.h"
#include "checker/support/yaml.h"
#include "tests/checker/problem/packages.h"
#include "tests/checker/problem/reports.h"

namespace gavel::test {
namespace {

using ::testing::Not;

// A package, exported and unpacked.
struct Exported {
    Exported(const Path& problem, const std::string& format, Words flags = {}) {
        flags.insert(flags.begin(), {"export", problem, "--format", format, "--out", scratch / "p.zip"});
        finished = run_gavel(flags);
        if (finished.status == 0) loaded = load_problem(scratch / "p.zip", [](const std::string&) {});
    }

    bool has(const std::string& name) const { return fs::exists(loaded.root / name); }
    std::string text(const std::string& name) const { return read_file(loaded.root / name, mebibytes(1)); }
    Yaml yaml(const std::string& name) const { return Yaml::load(loaded.root / name); }

    Scratch scratch;
    Finished finished;
    Problem loaded;
};

Files one_test(const std::string& config, Files files = {}) {
    files.insert({{"problem.yaml", config}, {"data/secret/1.in", "1\n"}, {"data/secret/1.ans", "1\n"}});
    return files;
}

const std::string modern = "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n";

TEST(Export, ALegacyJudgeKeepsAPartialScore) {
    Files files{{"problem.yaml", modern + "type: scoring\n"},
                {"data/secret/a/test_group.yaml", "max_score: 30\n"},
                {"data/secret/b/test_group.yaml", "max_score: 70\nscore_aggregation: sum\n"},
                {"submissions/accepted/all.py", "print(input())"},
                {"submissions/wrong_answer/one.py", "print(1)"},
                {"submissions/wrong_answer/three.py", "print(3)"},
                {"submissions/wrong_answer/sample.py", "print(4)"}};
    for (const std::string test : {"secret/a/1", "secret/b/2", "secret/b/3", "sample/4"}) {
        files["data/" + test + ".in"] = files["data/" + test + ".ans"] = test.substr(test.size() - 1) + "\n";
    }
    const Package package(files);
    const Exported exported(package.path(), "legacy");
    ASSERT_EQ(exported.finished.status, 0) << exported.finished;
    EXPECT_EQ(exported.yaml("data/testdata.yaml")["grader_flags"].text(), "sum first_error ignore_sample");
    for (const std::string group : {"secret", "secret/b"}) {
        EXPECT_EQ(exported.yaml("data/" + group + "/testdata.yaml")["grader_flags"].text(),
                  "sum first_error accept_if_any_accepted");
    }
    EXPECT_TRUE(exported.has("submissions/partially_accepted/one.py"));
    EXPECT_TRUE(exported.has("submissions/partially_accepted/three.py"));
    EXPECT_TRUE(exported.has("submissions/wrong_answer/sample.py"));
    const Finished again = verify(exported.scratch / "p.zip");
    EXPECT_EQ(again.status, 0) << again;
    EXPECT_EQ(grid_of(again.json()), "all AC 100, one WA 30, sample WA 0, three WA 35");
}

TEST(Export, ACustomGraderStaysInTheLegacyFormatAlone) {
    const Package package(
        one_test("type: scoring\n", {{".timelimit", "5"},
                                     {"data/testdata.yaml", "grading: custom\ngrader_flags: a b\n"},
                                     {"data/secret/testdata.yaml", "grading: default\ngrader_flags: min\n"},
                                     {"graders/seven.py", "print('AC 7')"}}));
    const Exported exported(package.path(), "legacy");
    ASSERT_EQ(exported.finished.status, 0) << exported.finished;
    EXPECT_EQ(exported.yaml("data/testdata.yaml")["grader_flags"].text(), "a b");
    EXPECT_EQ(exported.yaml("data/secret/testdata.yaml")["grader_flags"].text(), "min worst_error");
    const std::string program = package.scratch.write("one.py", "print(1)");
    EXPECT_EQ(run_gavel({"grade", exported.scratch / "p.zip", program, "--json"}).json()["submissions"][0]["score"], 7);
    EXPECT_THAT(Exported(package.path(), "2025-09").finished.err, HasSubstr("cannot express a custom grader"));
}

TEST(Export, RefusesScoringThatLegacyJudgesDisagreeOn) {
    const Package package(
        one_test("type: scoring\n", {{".timelimit", "5"},
                                     {"data/secret/testdata.yaml", "accept_score: 50\n"},
                                     {"submissions/accepted/a.py", "# @EXPECTED_SCORE@: 50\nprint(1)"}}));
    EXPECT_THAT(Exported(package.path(), "legacy").finished.err, HasSubstr("DOMjudge's own scoring"));
}

Files grouped_by_a_spec() {
    return {{"problem.yaml", modern},           {"input.spec", "n in 1..100\ngroup small { require n <= 9 }\n"},
            {"data/secret/large/1.in", "50\n"}, {"data/secret/large/1.ans", "50\n"},
            {"data/secret/small/1.in", "5\n"},  {"data/secret/small/1.ans", "5\n"}};
}

TEST(Export, TheSpecBecomesAValidatorThatKnowsEachTestsGroup) {
    const Package package(grouped_by_a_spec());
    package.write({{"data/secret/small/2.in", "10\n"}, {"data/secret/small/2.ans", "10\n"}});
    for (const std::string format : {"legacy", "2025-09"}) {
        const Exported exported(package.path(), format);
        ASSERT_EQ(exported.finished.status, 0) << exported.finished;
        EXPECT_THAT(exported.finished.err, Not(HasSubstr("input.spec")));
        const Exported again(exported.scratch / "p.zip", format);
        ASSERT_EQ(again.finished.status, 0) << again.finished;
        EXPECT_EQ(again.loaded.validators.size(), 1U);
        ASSERT_TRUE(fs::remove(again.loaded.root / "input.spec"));
        const std::string report = run_gavel({"verify", again.loaded.root}).out;
        EXPECT_THAT(report, HasSubstr("secret/small/2: input_spec: line 1, column 1: \"n <= 9\" does not hold"));
        EXPECT_THAT(report, Not(HasSubstr("/1: input_spec")));
    }
}

TEST(Export, APackagesOwnValidatorGetsNoArgumentsOfTheSpecs) {
    const Package package(grouped_by_a_spec());
    package.write({{"input_validators/own.py", "raise SystemExit(42)"},
                   {"data/secret/test_group.yaml", "input_validator_args: [a]\n"}});
    const Exported exported(package.path(), "2025-09");
    ASSERT_EQ(exported.finished.status, 0) << exported.finished;
    const std::map<std::string, Words> by_name{
        {"input_spec", {"--spec-group", "small"}}, {"own", {"a"}}, {"own.py", {"a"}}};
    EXPECT_EQ(exported.loaded.tests.back().options->validator_arguments, by_name);

    const Exported legacy(package.path(), "legacy");
    ASSERT_EQ(legacy.finished.status, 0) << legacy.finished;
    EXPECT_THAT(legacy.finished.err, HasSubstr("the rules of the groups in input.spec"));
    EXPECT_EQ(legacy.loaded.tests.back().options->validator_arguments.at(""), Words{"a"});

    package.write({{"input_validators/input_spec.py", "raise SystemExit(42)"}});
    EXPECT_THAT(Exported(package.path(), "2025-09").finished.err, HasSubstr("needs this name; rename it"));
}

// Ends as the output tells it to, in the ways of testlib.h.
constexpr const char* obedient_checker = R"(#include <cstdio>
int main(int, char** argv) {
    int status = 3;
    char message[99] = "";
    fscanf(fopen(argv[2], "r"), "%d %98[^\n]", &status, message);
    fprintf(stderr, "%s\n", message);
    return status;
})";

TEST(Export, ATestlibCheckersPartMarksKeepTheirVerdict) {
    const Package package(Files{{"1.in", "1\n"}, {"1.out", "1\n"}});
    const std::string checker = package.scratch.write("check.cpp", obedient_checker);
    const Exported exported(package.path(), "legacy", {"--checker", checker, "--time-limit", "5"});
    ASSERT_EQ(exported.finished.status, 0) << exported.finished;
    EXPECT_THAT(exported.text("output_validators/check/build"), HasSubstr("\nc++ "));
    const std::map<std::string, std::string> verdicts{{"0 ok", "AC"},
                                                      {"1 wrong answer", "WA"},
                                                      {"0 partially correct (0) none", "WA"},
                                                      {"3 partially correct (3) few", "WA"},
                                                      {"100 partially correct (100) all", "AC"},
                                                      {"150 partially correct (100) all", "AC"},
                                                      {"1 partially correct (100) quoted", "WA"},
                                                      {"7 points 0.5 half", "WA"},
                                                      {"7 points 1 all", "AC"},
                                                      {"3 FAIL", "JE"}};
    const Scratch programs;
    Words expected;
    for (const auto& [ending, verdict] : verdicts) {
        programs.write("say" + std::to_string(expected.size()) + ".py", "print('" + ending + "')");
        expected.push_back(verdict);
    }
    for (Words problem : {Words{package.path(), "--checker", checker}, Words{exported.scratch / "p.zip"}}) {
        problem.insert(problem.begin(), "grade");
        problem.insert(problem.end(), {programs.path(), "--json", "--no-cache"});
        const nlohmann::json report = run_gavel(problem).json();
        Words found;
        for (const nlohmann::json& submission : report.at("submissions")) found.push_back(submission.at("verdict"));
        EXPECT_EQ(found, expected) << problem[1];
    }
}

TEST(Export, HandsOutNoSecretOfAnInteractor) {
    Files files{{"output_validator/talk.py", "raise SystemExit(42)"},
                {"data/sample/logged.interaction", "<7\r\n>4\r\n<correct\r\n"},
                {"data/sample/shown.in.statement", "7\n"},
                {"data/sample/shown.ans.statement", "4\n"}};
    for (const std::string name : {"logged", "shown", "bare"})
        files["data/sample/" + name + ".in"] = files["data/sample/" + name + ".ans"] = "secret\n";
    const Package package(one_test(modern + "type: interactive\n", files));
    const Exported exported(package.path(), "2025-09");
    ASSERT_EQ(exported.finished.status, 0) << exported.finished;
    const Files given{{"logged.in.download", "7\ncorrect\n"},
                      {"logged.ans.download", "4\n"},
                      {"shown.in.download", "7\n"},
                      {"shown.ans.download", "4\n"},
                      {"bare.in.download", ""},
                      {"bare.ans.download", ""},
                      {"bare.in.statement", ""},
                      {"bare.ans.statement", ""}};
    for (const auto& [name, text] : given) EXPECT_EQ(exported.text("data/sample/" + name), text) << name;
    EXPECT_FALSE(exported.has("data/sample/logged.in.statement"));
    EXPECT_THAT(exported.finished.err, HasSubstr("secrets: sample/bare\n"));
}

TEST(Export, RefusesPartMarksInAScoredProblem) {
    const Package package(one_test(modern + "type: scoring\n"));
    const std::string checker = package.scratch.write("check.cpp", "int main() { quitf(_pc(50), \"half\"); }");
    const Exported exported(package.path(), "2025-09", {"--checker", checker});
    EXPECT_EQ(exported.finished.status, 2);
    EXPECT_THAT(exported.finished.err, HasSubstr("part marks from a testlib checker, as check.cpp"));
}

Files described_package() {
    return one_test(modern + R"(name: {en: Hi, sv: Hej, "no": "12"}
version: "1.10"
credits: {authors: [{name: Ann, email: ann@example.org}], translators: {sv: Bo}}
source: [{name: Cup, url: "https://example.org/cup"}, Course]
allow_file_writing: true
embargo_until: 2030-01-01
colour: red
)",
                    {{"statement/problem.en.md", "x"},
                     {"statement/problem.sv.md", "x"},
                     {"data/secret/test_group.yaml", "output_visualizer_args: [big]"},
                     {"data/secret/notes/todo.out", ""},
                     {"domjudge-problem.ini", "color = blue\n"},
                     {"drafts/idea.txt", ""}});
}

TEST(Export, KeepsEveryKeyThatTheFormatHas) {
    const Package package(described_package());
    const Exported exported(package.path(), "2025-09");
    ASSERT_EQ(exported.finished.status, 0) << exported.finished;
    for (const std::string part :
         {"sv: Hej\n", "\"no\": \"12\"\n", "version: \"1.10\"\n", "ann@example.org", "sv: Bo\n",
          "https://example.org/cup", "- Course\n", "allow_file_writing: true\n", "embargo_until: 2030-01-01\n"}) {
        EXPECT_THAT(exported.text("problem.yaml"), HasSubstr(part));
    }
    EXPECT_EQ(exported.yaml("data/secret/test_group.yaml")["output_visualizer_args"].words(), Words{"big"});
    EXPECT_TRUE(exported.has("statement/problem.sv.tex"));
    for (const std::string loss : {"color in domjudge-problem.ini", "the unknown key \"colour\"",
                                   "no place for them: data/secret/notes/, drafts/\n"}) {
        EXPECT_THAT(exported.finished.err, HasSubstr(loss));
    }
}

TEST(Export, NamesEveryKeyThatTheFormatLacks) {
    const Package package(described_package());
    const Exported exported(package.path(), "legacy");
    ASSERT_EQ(exported.finished.status, 0) << exported.finished;
    for (const std::string loss : {"version", "embargo_until", "allow_file_writing", "the credits of translators",
                                   "the authors' details", "the name in no,", "output_visualizer_args"}) {
        EXPECT_THAT(exported.finished.err, HasSubstr("cannot express it: " + loss));
    }
    EXPECT_EQ(exported.yaml("problem.yaml")["source_url"].text(), "https://example.org/cup");
    EXPECT_THAT(exported.text("problem_statement/problem.sv.tex"), HasSubstr("\\problemname{Hej}"));
    EXPECT_THAT(exported.text("domjudge-problem.ini"), HasSubstr("color = blue\n"));

    const Exported back(exported.scratch / "p.zip", "2025-09");
    EXPECT_EQ(back.yaml("problem.yaml")["name"]["sv"].text(), "Hej");
    EXPECT_EQ(back.yaml("problem.yaml")["source"]["url"].text(), "https://example.org/cup");
}

TEST(Export, LeavesOutASolutionThatHasAnAllowance) {
    const Package package(
        one_test(modern, {{"gavel.yaml", "version: 1\nallowances: {python3: {time: 9s}}\n"},
                          {"submissions/accepted/slow.py", "print(1)"},
                          {"submissions/accepted/fast.c", "int puts(const char*);\nint main() { puts(\"1\"); }"}}));
    const Exported exported(package.path(), "2025-09");
    EXPECT_THAT(exported.finished.err, HasSubstr("the allowance for accepted/slow.py"));
    EXPECT_FALSE(exported.has("submissions/accepted/slow.py"));
    EXPECT_TRUE(exported.has("submissions/accepted/fast.c"));
}

TEST(Export, MarkdownBecomesLatex) {
    std::string losses;
    const std::string latex = markdown_to_latex(
        "## In_put\n\n*a **b*** `x_1` 5% $a_i$ [c](http://d/#e) ![gone](f.png) ![kept](g.svg) &amp; <br>\n\n"
        "1. one\n   - two\n\n```\n$raw_\n```\n\n| h | i |\n|---|---|\n| 1 | 2 |\n",
        [&](const std::string& loss) { losses += loss + ";"; });
    for (const std::string part :
         {R"(\section*{In\_put})", R"(\emph{a \textbf{b}} \texttt{x\_1} 5\% $a_i$ c (\texttt{http://d/\#e}))",
          R"({f.png} kept \&)", "\\begin{enumerate}\n\\item{} one\n\\begin{itemize}\n\\item{} two\n\\end{itemize}",
          "\\begin{verbatim}\n$raw_\n\\end{verbatim}", "{ll}\n{}h & i \\\\\n\\hline\n{}1 & 2 \\\\\n\\end{tabular}"}) {
        EXPECT_THAT(latex, HasSubstr(part));
    }
    EXPECT_THAT(latex, Not(HasSubstr("gone")));
    EXPECT_EQ(losses, "the picture \"g.svg\";the HTML \"<br>\";");
}

TEST(Metadata, ABadValueIsAWarningAndIsNotExported) {
    for (const std::string line : {"license: mit", "license: [cc0]", "name: [a]", "name: {en: {a: b}}", "uuid: {a: b}",
                                   "author: {a: b}", "credits: {testers: [{email: a}]}", "source: {url: a}",
                                   "keywords: {a: b}", "rights_owner: {a: b}", "embargo_until: soon", "version: [1]"}) {
        const std::string key = line.substr(0, line.find(':'));
        Package package(one_test(modern + line));
        EXPECT_EQ(package.error(), "");
        EXPECT_THAT(package.warnings, HasSubstr("problem.yaml:3: " + key));
        EXPECT_THAT(Exported(package.path(), "2025-09").finished.err, HasSubstr("not valid: " + key));
    }
}

TEST(Export, RefusesByNameWhatWouldChangeAResultAndWritesNothing) {
    const Scratch scratch;
    for (const Words& row : {Words{"relay", "a multi-pass problem"}, Words{"subtasks", "depends on another"}}) {
        const Finished finished =
            run_gavel({"export", source_folder() / "tests/packages" / row[0], "--out", scratch / "p.zip"});
        EXPECT_EQ(finished.status, 2);
        EXPECT_THAT(finished.err, HasSubstr(row[1]));
    }
    EXPECT_THAT(list_folder(scratch.path()), ::testing::IsEmpty());
}

TEST(Export, ReplacesOnlyAnEarlierExport) {
    const Scratch scratch;
    const auto export_to = [](const std::string& file) {
        return run_gavel({"export", "puzzle", "--out", file}).status;
    };
    EXPECT_EQ(export_to(scratch.write("notes.txt", "mine")), 2);
    EXPECT_EQ(scratch.read("notes.txt"), "mine");

    const std::string zip = scratch / "p.zip";
    EXPECT_EQ(export_to(zip), 0);
    EXPECT_EQ(export_to(zip), 0);
    const std::string touched = scratch.read("p.zip") + "a comment";
    scratch.write("p.zip", touched);
    EXPECT_EQ(export_to(zip), 0);
    EXPECT_EQ(scratch.read("p.kept.zip"), touched);
    const std::string add =
        "import sys, zipfile\nwith zipfile.ZipFile(sys.argv[1], 'a') as z: z.write(sys.argv[2], 'n')";
    ASSERT_EQ(run({"python3", "-c", add, zip, scratch / "notes.txt"}).status, 0);
    const std::string edited = scratch.read("p.zip");
    EXPECT_EQ(export_to(zip), 2);
    EXPECT_EQ(scratch.read("p.zip"), edited);
}

TEST(Export, APlainFolderKeepsItsOrderAndItsComparison) {
    Package package;
    for (int number = 1; number <= 10; ++number) {
        package.write({{"t " + std::to_string(number) + ".in", std::to_string(number) + "\r\n"},
                       {"t " + std::to_string(number) + ".out", ""}});
    }
    for (const std::string name : {"p.zip", "q.zip"}) {
        ASSERT_EQ(run_gavel({"export", package.path(), "--time-limit", "1.5", "--out", package.scratch / name}).status,
                  0);
    }
    EXPECT_EQ(package.scratch.read("p.zip"), package.scratch.read("q.zip"));
    const Problem problem = load_problem(package.scratch / "p.zip", [](const std::string&) {});
    EXPECT_EQ(Blob::open(problem.tests.at(1).input).text(), "2\n");
    EXPECT_EQ(problem.tests.at(9).options->checker_arguments, Words{"case_sensitive"});
    EXPECT_EQ(problem.rules.limits.cpu, std::chrono::milliseconds(1500));
}

class BundledProblem : public ::testing::TestWithParam<std::pair<std::string, std::string>> {};

// An export holds every test and program of the problem, so this verifies the problem too.
TEST_P(BundledProblem, VerifiesFromItsExport) {
    const auto& [name, format] = GetParam();
    const Scratch scratch;
    ASSERT_EQ(run_gavel({"export", name, "--format", format, "--out", scratch / "p.zip"}).status, 0);
    const Finished finished = verify(scratch / "p.zip", {});
    ASSERT_EQ(finished.status, 0) << finished;
    for (const std::string check : {"package well formed", "inputs valid", "answers match reference",
                                    "generators repeatable", "tests distinct"}) {
        EXPECT_THAT(check_of(finished, check), ::testing::StartsWith("passed"));
    }
}

INSTANTIATE_TEST_SUITE_P(Export, BundledProblem,
                         ::testing::Values(std::pair("puzzle", "2025-09"), std::pair("swapgame", "legacy")),
                         [](const auto& instance) { return instance.param.first; });

}  // namespace
}  // namespace gavel::test
