#include "testgen/gate/gate.h"

#include <nlohmann/json.hpp>

#include "checker/grade/build_submission.h"
#include "tests/harness/harness.h"
#include "workflow/workspace.h"

namespace gavel::test {
namespace {

using ::testing::AllOf;

constexpr const char* adder = R"(#include <stdio.h>
int main(void) { int n, x, sum = 0; scanf("%d", &n); while (n-- > 0 && scanf("%d", &x) == 1) sum += x; printf("%d\n", sum); })";
constexpr const char* stops_at_zero = R"(#include <stdio.h>
int main(void) { int x, sum = 0; scanf("%*d"); while (scanf("%d", &x) == 1 && x) sum += x; printf("%d\n", sum); })";

NewTest sum_test(const std::string& input, const std::string& answer, const std::string& description = "") {
    return {{Blob::of(input), Blob::of(answer)}, nullptr, description};
}

class GateTest : public ::testing::Test {
protected:
    void write_package(const std::string& type = "pass-fail", const std::string& group = "secret") {
        scratch.write("p/problem.yaml", "name: Sum\ntype: " + type + "\nlimits: {time_limit: 5}\n");
        scratch.write("p/data/" + group + "/1.in", "2\n1 2\n");
        scratch.write("p/data/" + group + "/1.ans", "3\n");
        scratch.write("p/submissions/accepted/right.c", adder);
    }

    std::set<Path> files() const { return {fs::recursive_directory_iterator(scratch / "p"), {}}; }

    void with_gate(GateOptions options, const std::function<void(const Gate&)>& action) const {
        Workspace workspace({.problem = scratch / "p"}, {.reads = Reads::programs}, {});
        options.store = &workspace.store();
        action(Gate(workspace.engine(), workspace.problem(), options));
    }

    std::vector<Path> add(const std::vector<NewTest>& tests, const GateOptions& options = {}) const {
        std::vector<Path> added;
        with_gate(options, [&](const Gate& gate) { added = gate.add("new", tests); });
        return added;
    }

    std::string refusal(const std::vector<NewTest>& tests, const GateOptions& options = {}) const {
        const std::set<Path> before = files();
        std::string error = error_of([&] { add(tests, options); });
        EXPECT_EQ(files(), before);
        return error;
    }

    Scratch scratch;
    NewTest with_zero = sum_test("2\n0 5\n", "5\n");
};

TEST_F(GateTest, AddsATestWithItsDescriptionOnce) {
    write_package();
    const Path input = add({sum_test("1\n7\n", "7\n", "one value")}).at(0);
    EXPECT_EQ(input.parent_path(), fs::canonical(scratch / "p/data/secret"));
    EXPECT_EQ(scratch.read(input), "1\n7\n");
    EXPECT_EQ(scratch.read(Path(input).replace_extension(".ans")), "7\n");
    EXPECT_EQ(scratch.read(Path(input).replace_extension(".desc")), "one value\n");
    const std::set<Path> before = files();
    EXPECT_EQ(add({sum_test("1\n7\n", "7\n")}), std::vector{input});
    EXPECT_EQ(files(), before);
}

TEST_F(GateTest, ALaterCommandReusesWhatTheGateRan) {
    write_package();
    // No earlier run of this test has left a result for this input.
    const std::string input = "1\n" + std::to_string(Clock::now().time_since_epoch().count() % 1'000'000'000) + "\n";
    const Path added = add({sum_test(input, input.substr(2))}).at(0);
    Workspace workspace({.problem = scratch / "p"}, {.reads = Reads::programs}, {});
    const Problem& problem = workspace.problem();
    const Runner runner(workspace.engine(), problem, &workspace.store(), 1);
    const Job job =
        runner.job_for(build_example(workspace.engine(), problem.rules, problem.examples.at(0).source).program.value());
    ASSERT_EQ(problem.tests.at(1).input, added);
    EXPECT_TRUE(runner.run_test(job, 1).stored);
}

TEST_F(GateTest, AddsNoneIfAnyAcceptedSolutionFailsOne) {
    write_package();
    EXPECT_THAT(refusal({sum_test("1\n7\n", "7\n"), sum_test("2\n0 5\n", "0\n")}),
                HasSubstr("accepted/right.c gets WA"));
    scratch.write("p/submissions/accepted/second.c", stops_at_zero);
    EXPECT_THAT(refusal({with_zero}), HasSubstr("accepted/second.c gets WA"));
    with_zero.test.answered = false;
    EXPECT_THAT(refusal({with_zero}), HasSubstr("answer is not known"));
}

TEST_F(GateTest, EveryValidatorMustRunAndAccept) {
    write_package();
    const std::string strict = scratch.write("strict.ctd", "INT(1,9,n) NEWLINE REP(n,SPACE) INT(1,9) END NEWLINE");
    EXPECT_THAT(refusal({with_zero}, {.validator = Source{.path = strict}}), HasSubstr("0 is not in 1..9"));
    scratch.write("p/input_validators/own.ctd", scratch.read(strict));
    const std::string lax = scratch.write("lax.ctd", "REGEX(\".*\")");
    EXPECT_THAT(refusal({with_zero}, {.validator = Source{.path = lax}}), HasSubstr("own.ctd"));
    scratch.write("p/input_validators/other.viva", "<x>\n");
    EXPECT_THAT(refusal({sum_test("1\n7\n", "7\n")}), HasSubstr("cannot run: other.viva"));
}

TEST_F(GateTest, TheSpecMustFitTheStoredTestsButForBlanks) {
    scratch.write("p/1.in", "2 \r\n1 2\r\n\r\n");
    scratch.write("p/1.ans", "3\n");
    EXPECT_THAT(refusal({with_zero}, {.spec = SpecText{"--spec", "n in 1..5; repeat n { a in 0..9 }"}}),
                HasSubstr("the spec rejects the stored test 1: line 2"));
    EXPECT_EQ(add({with_zero}, {.spec = SpecText{"--spec", "n in 1..5; a[n] in 0..9"}}).size(), 1);
    scratch.write("p/input.spec", "n in 1..5; a[n] in 0..9");
    EXPECT_EQ(add({sum_test("1\n7\n", "7\n")}, {.spec = SpecText{"--spec", "n in 1..1; a[n] in 0..9"}}).size(), 1);
}

TEST_F(GateTest, TheScoresMustStillAddUp) {
    write_package("scoring");
    scratch.write("p/data/secret/testdata.yaml", "accept_score: 100\nrange: 0 100\n");
    EXPECT_THAT(refusal({with_zero}), AllOf(HasSubstr("the score 200"), HasSubstr("limit of 100")));
    scratch.write("p/data/secret/testdata.yaml", "accept_score: 100\n");
    EXPECT_THAT(refusal({with_zero}), HasSubstr("secret would be worth 200 and not 100"));
    for (const char* const settings : {"accept_score: 100\nrange: 0 100\ngrader_flags: min\n", "max_score: 100\n"}) {
        scratch.write("p/data/secret/testdata.yaml", settings);
        const Path input = add({with_zero}).at(0);
        const Finished graded =
            run_gavel({"grade", scratch / "p", scratch / "p/submissions/accepted/right.c", "--json"});
        EXPECT_EQ(graded.json()["submissions"][0]["score"], 100) << graded;
        fs::remove(input);
        fs::remove(Path(input).replace_extension(".ans"));
    }
}

TEST_F(GateTest, ScoresThatTheCheckerGivesCountToo) {
    write_package("scoring");
    scratch.write("p/problem.yaml", "name: Sum\ntype: scoring\nvalidation: custom score\nlimits: {time_limit: 5}\n");
    scratch.write("p/output_validators/sixty.c", R"(#include <stdio.h>
int main(int count, char** words) {
    char name[4096];
    snprintf(name, sizeof name, "%s/score.txt", words[3]);
    fputs("60\n", fopen(name, "w"));
    return 42;
})");
    scratch.write("p/data/secret/testdata.yaml", "range: 0 100\n");
    EXPECT_THAT(refusal({with_zero}), HasSubstr("the score 120"));
}

TEST_F(GateTest, ATestGoesToItsGroupAndToThoseThatIncludeIt) {
    write_package("pass-fail", "secret/small");
    scratch.write("p/input.spec", "n in 1..9; a[n] in 0..9; group small { require n <= 2 }");
    scratch.write("p/data/secret/large/1.in", "3\n1 2 3\n");
    scratch.write("p/data/secret/large/1.ans", "6\n");
    scratch.write("p/gavel.yaml", "version: 1\nplan:\n  - {group: large, include: small}\n");
    ASSERT_EQ(run_gavel({"gen", scratch / "p"}).status, 0);
    const std::vector<Path> added = add({with_zero, sum_test("3\n1 1 1\n", "3\n")});
    EXPECT_EQ(added.at(0).parent_path().filename(), "small");
    EXPECT_EQ(added.at(1).parent_path().filename(), "large");
    EXPECT_EQ(scratch.read("p/data/secret/large/small-" + added[0].filename().string()), "2\n0 5\n");
    const Finished checked = run_gavel({"gen", scratch / "p", "--check"});
    EXPECT_EQ(checked.status, 0) << checked;
}

TEST_F(GateTest, APlanIsHeldToTheSolutionsAndToTheRangeOfScores) {
    write_package("scoring");
    scratch.write("p/data/secret/testdata.yaml", "accept_score: 100\nrange: 0 100\n");
    const Path secret = fs::canonical(scratch / "p/data/secret");
    TestChanges changes{{{secret / "group/2.in", [&] { return with_zero.test; }}}};
    const auto objection = [&] {
        return error_of(
            [&] { with_gate({.for_plan = true}, [&](const Gate& gate) { gate.check_planned(changes, {}); }); });
    };
    EXPECT_THAT(objection(), HasSubstr("the score 200"));
    changes.removed = {secret / "1.in"};
    EXPECT_EQ(objection(), "");
    scratch.write("p/submissions/accepted/second.c", stops_at_zero);
    EXPECT_THAT(objection(), HasSubstr("second.c gets WA"));
}

}  // namespace
}  // namespace gavel::test
