// What a verdict rests on is tried before it is believed: the reference, the checker, and the set of tests.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

class Evidence : public ::testing::Test {
protected:
    Evidence() {
        folder.write("right.py", "print(int(input()) * 2)");
        folder.write("wrong.py", "print(int(input()) + 1)");
        folder.write("silent.py", "print()");
        folder.write("plain/1.in", "5\n");
        folder.write("plain/1.ans", "10\n");
        folder.write("p/problem.yaml", "problem_format_version: 2025-09\nname: Twice\nlimits: {time_limit: 2}\n");
        folder.write("p/data/sample/1.in", "5\n");
        folder.write("p/data/sample/1.ans", "10\n");
        folder.write("p/submissions/accepted/a.py", folder.read("right.py"));
        folder.write("p/g.py", "import sys; print(sys.argv[1])");
        plan("- {name: r, generator: g.py, count: 2}\n");
    }

    void plan(const std::string& steps) const { folder.write("p/gavel.yaml", "version: 1\nplan:\n" + steps); }

    void expect(const Words& arguments, int status, const std::string& text = "") const {
        const Finished finished = run_gavel(arguments, {.folder = folder.path()});
        EXPECT_EQ(finished.status, status) << join(arguments, " ") << '\n' << finished;
        EXPECT_THAT(finished.out + finished.err, HasSubstr(text));
    }

    static Words stress(Words arguments) {
        arguments.insert(arguments.begin(), "stress");
        arguments.insert(arguments.end(), {"--spec", "n in 1..100", "--cases", "4", "--no-shrink"});
        return arguments;
    }

    Scratch folder;
};

TEST_F(Evidence, AReferenceMustPassTheStoredTests) {
    const std::string fails = "gets WA on the stored test";
    expect(stress({"plain", "right.py", "--ref", "wrong.py"}), 3, fails);
    expect(stress({"plain", "right.py", "--ref", "wrong.py", "--add"}), 3, fails);
    expect(stress({"plain", "right.py", "--ref", "silent.py", "--add"}), 3, fails);
    EXPECT_EQ(list_folder(folder / "plain").size(), 2);
    folder.write("p/submissions/accepted/a.py", folder.read("wrong.py"));
    expect({"gen", "p"}, 2, fails + " sample/1");
    expect({"gen", "p", "--out", "out"}, 2, fails);
    EXPECT_FALSE(fs::exists(folder / "p/data/secret"));
}

TEST_F(Evidence, ABruteForceMayRunOutOfTime) {
    folder.write("plain/2.in", "77\n");
    folder.write("plain/2.ans", "154\n");
    folder.write("brute.py",
                 "import time\nn = int(input())\nwhile n == 77 and time.process_time() < 3: pass\nprint(n * 2)");
    expect(stress({"plain", "wrong.py", "--ref", "brute.py", "--add", "--time-limit", "0.3s"}), 1, "regression-");
}

TEST_F(Evidence, TwoSilentProgramsProveNothing) {
    expect(stress({"silent.py", "--ref", "silent.py"}), 3, "printed anything");
}

TEST_F(Evidence, TwoFunctionsThatReturnNothingProveNothing) {
    folder.write("nothing.py", "def f(n):\n    pass\n");
    expect(stress({"nothing.py", "--ref", "nothing.py", "--function", "f"}), 3, "neither function returned anything");
}

TEST_F(Evidence, PlannedTestsMustBeThereUnlessTheUserChoseOthers) {
    expect({"gen", "p"}, 0);
    plan("- {name: r, generator: g.py, count: 2}\n- {name: big, generator: g.py 99}\n");
    expect({"grade", "p", "right.py"}, 2, "never generated: secret/03-big");
    expect({"export", "p", "--out", "p.zip"}, 2, "never generated");
    expect({"grade", "p", "right.py", "--tests", "sample"}, 0);
    expect({"gen", "p", "--count", "1"}, 0);
    expect({"export", "p", "--out", "p.zip"}, 0);
    for (const char* const problem : {"p", "p.zip"}) expect({"grade", problem, "right.py"}, 0);
    EXPECT_THAT(folder.read("p/data/secret/.gavel-chosen"),
                ::testing::MatchesRegex("gavel-generated 1\n[0-9a-f]{16} plan\n"));
    plan("- {name: r, generator: g.py, count: 3}\n");
    expect({"grade", "p", "right.py"}, 2, "never generated");
    expect({"gen", "p"}, 0);
    EXPECT_FALSE(fs::exists(folder / "p/data/secret/.gavel-chosen"));
}

TEST_F(Evidence, ATestIsNotPartedFromItsSettings) {
    expect({"gen", "p"}, 0);
    folder.write("p/data/secret/01-r.yaml", "description: one\n");
    folder.write("p/data/secret/02-r.desc", "two\n");
    plan("- {name: first, generator: g.py 7}\n- {name: r, generator: g.py, count: 2}\n");
    expect({"gen", "p"}, 2, "01-r.yaml: its test would become 02-r");
    expect({"gen", "p", "--seed", "9"}, 2, "02-r.desc: its test would become 03-r");
    plan("- {name: r, generator: g.py}\n");
    expect({"gen", "p"}, 2, "02-r.desc: its test is no longer planned");
    plan("- {name: r, generator: g.py, count: 3}\n");
    expect({"gen", "p", "--seed", "9"}, 0);
}

TEST_F(Evidence, AUsersCheckerIsTriedFirst) {
    folder.write("lax.py", "print('WRONG')");
    folder.write("usage.py", "import sys; sys.exit('usage: check OUT ANS')");
    expect({"grade", "plain", "wrong.py", "--checker", "lax.py"}, 3, "lax.py accepts the junk");
    expect({"grade", "plain", "right.py", "--checker", "usage.py"}, 3, "usage: check OUT ANS");
    expect(stress({"wrong.py", "--ref", "right.py", "--checker", "lax.py"}), 3, "accepts the junk");
    expect(stress({"right.py", "--checker", "usage.py"}), 3, "accepted no output");
}

TEST_F(Evidence, AnAnswerMayBeOnlyAHint) {
    folder.write("plain/1.ans", "even\n");
    folder.write("hint.py", "import sys; sys.exit(open(sys.argv[2]).read() != '10\\n')");
    expect({"grade", "plain", "right.py", "--checker", "hint.py"}, 0);
    folder.write("says.py", "import sys; sys.exit('not ten: ' + open(sys.argv[2]).read())");
    expect({"grade", "plain", "wrong.py", "--checker", "says.py"}, 1, "not ten: 6");
}

TEST_F(Evidence, VerifyNeedsASolutionThatRuns) {
    expect({"gen", "p"}, 0);
    folder.write("p/submissions/accepted/b.unknown", "?");
    expect({"verify", "p"}, 0, "Verified in part");
    const Finished strict = run_gavel({"verify", folder / "p", "--strict", "--json"});
    const nlohmann::json report = strict.json();
    const auto& checks = report["checks"];
    const auto check = std::ranges::find_if(checks, [](auto& one) { return one["name"] == "verdicts as expected"; });
    ASSERT_NE(check, checks.end());
    EXPECT_THAT((*check)["errors"].dump(), HasSubstr("b.unknown"));
    fs::remove(folder / "p/submissions/accepted/a.py");
    fs::remove(folder / "p/gavel.yaml");
    expect({"verify", "p"}, 1, "no accepted solution could run");
}

TEST_F(Evidence, AnExportHasRightAnswersAndNoKeptEdits) {
    expect({"gen", "p"}, 0);
    folder.write("p/data/secret/01-r.ans", "1\n");
    expect({"export", "p", "--out", "p.zip"}, 2, "gets WA on the stored test secret/01-r");
    expect({"gen", "p"}, 0, "01-r.ans.edited");
    expect({"export", "p", "--out", "p.zip"}, 0);
    EXPECT_THAT(folder.read("p.zip"), ::testing::AllOf(HasSubstr("01-r.ans"), Not(HasSubstr(".edited"))));
}

TEST_F(Evidence, StrengthenHoldsEveryAcceptedSolutionToTheStoredAnswers) {
    expect({"gen", "p"}, 0);
    folder.write("p/submissions/accepted/z.py", "n = int(input())\nprint(0 if n == 5 else n * 2)");
    const Words strengthen{"strengthen", "p", "--mutants", "1", "--cases", "1"};
    expect(strengthen, 1, "z.py gets WA on the stored test sample/1");
    expect(strengthen, 1, "data/sample/1.ans");
}

TEST_F(Evidence, VerifyTimesNothingOnInvalidInputs) {
    fs::remove(folder / "p/gavel.yaml");
    folder.write("p/problem.yaml", "problem_format_version: 2025-09\nname: Twice\n");
    folder.write("p/input.spec", "n in 1..3");
    expect({"verify", "p"}, 1, "no submission was run");
}

}  // namespace
}  // namespace gavel::test
