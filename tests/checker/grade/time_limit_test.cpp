#include "tests/checker/grade/graded.h"

namespace gavel::test {
namespace {

// Takes as many milliseconds of CPU time as its input says.
const std::string burner = R"(#include <stdio.h>
#include <time.h>
int main(void) {
    long ms = 0;
    if (scanf("%ld", &ms) != 1) return 1;
    while (clock() < ms * (CLOCKS_PER_SEC / 1000)) {}
    puts("done");
})";

// Has results of its own, so that no timing is there at first.
class TimeLimits : public ::testing::Test {
protected:
    void add_test(const std::string& name, const std::string& input) const {
        package.write({{"data/secret/" + name + ".in", input}, {"data/secret/" + name + ".ans", "done\n"}});
    }

    void know_to_pass(const std::string& limit, const std::string& known = "submissions/accepted/burn.c") const {
        package.write({{"problem.yaml", "name: P"},
                       {".timelimit", limit},
                       {"submissions/accepted/burn.c", burner},
                       {"gavel.yaml", "version: 1\nknown_to_pass: " + known + '\n'}});
    }

    Finished grade(const Words& flags = {},
                   const std::string& source = "int puts(const char*); int main() { puts(\"done\"); }") const {
        Words arguments{"grade", package.path(), package.scratch.write("solution.c", source)};
        arguments.insert(arguments.end(), flags.begin(), flags.end());
        return run_gavel(arguments, launch);
    }

    double limit_ms(Words flags = {}) const {
        flags.emplace_back("--json");
        return grade(flags).json()["limits"]["cpu_ms"].get<double>();
    }

    Package package;
    Launch launch{.environment = {cache_with_shared_builds(package.scratch / "cache")}};
};

TEST_F(TimeLimits, AreScaledUntilTheKnownSolutionTakesTwoThirds) {
    for (const char* const name : {"1", "2", "3", "4"}) add_test(name, "1");
    add_test("5", "410");
    know_to_pass("0.2");
    const Finished known = grade({}, burner);
    EXPECT_EQ(known.status, 0) << known;
    EXPECT_THAT(known.out.substr(0, known.out.find('\n')),
                ::testing::ContainsRegex("200 ms, scaled to .* for this machine"));
    const nlohmann::json limits = grade({"--json"}).json()["limits"];
    EXPECT_EQ(limits["time_scaled"], true);
    EXPECT_EQ(limits["unscaled_cpu_ms"], 200);
    EXPECT_GE(limits["cpu_ms"], 700);
    EXPECT_LT(limits["cpu_ms"], 1500);
    EXPECT_EQ(limit_ms({"--time-limit", "100ms"}), 100);
    EXPECT_EQ(limit_ms({"--time-scale", "1"}), 200);
}

TEST_F(TimeLimits, AreNeverLoweredAndOnlyTheNamedTestsAreTimed) {
    add_test("quick", "1");
    add_test("slow", "9000");
    know_to_pass("3", "{solution: submissions/accepted/burn.c, tests: [secret/q*]}");
    const nlohmann::json limits = grade({"--json"}).json()["limits"];
    EXPECT_EQ(limits["cpu_ms"], 3000);
    EXPECT_EQ(limits["time_scaled"], false);
}

TEST_F(TimeLimits, AKeptFigureIsUsedUntilATimeOutShowsItToBeStale) {
    add_test("1", "410");
    know_to_pass("0.2");
    // The machine is fast until this file is there, which only a program with no isolation can see.
    const Path slowed = package.scratch / "slowed";
    const std::string moody = "    if (!fopen(\"" + slowed.string() + "\", \"r\")) ms = 1;\n    while (";
    package.write({{"submissions/accepted/burn.c", replace_all(burner, "    while (", moody)}});
    const Words open{"--isolation", "none"};
    EXPECT_EQ(limit_ms(open), 200);
    write_file(slowed, "");
    EXPECT_EQ(limit_ms(open), 200);
    EXPECT_EQ(grade(open, burner).status, 0);
    EXPECT_GE(limit_ms(open), 700);
    package.scratch.write("cache/gavel/results/results-1.sqlite", "damaged");
    EXPECT_GE(limit_ms(open), 700);
}

TEST_F(TimeLimits, AKnownSolutionThatFailsScalesNothing) {
    add_test("1", "not a number");
    know_to_pass("1");
    const Finished graded = grade();
    EXPECT_EQ(graded.status, 0);
    EXPECT_THAT(graded.err, HasSubstr("gavel.yaml:2: known_to_pass: the time limit is not fitted"));
}

TEST_F(TimeLimits, RunsThatCrashNeverDecideAnInferredLimit) {
    package.write({{"problem.yaml", "name: P"},
                   {"submissions/accepted/strict.c",
                    replace_all(burner, "    while (", "    if (getchar() != 10) return 1;\n    while (")}});
    add_test("1", "500\r\n");
    const Finished crashed = grade();
    EXPECT_THAT(crashed.err, HasSubstr("accepted/strict.c crashes on secret/1"));
    EXPECT_THAT(crashed.out, HasSubstr("(default)"));
    EXPECT_GE(limit_ms({"--clean-input"}), 3000);
}

// Export's tests verify it on all of the boards.
TEST(BundledProblems, AcceptTheTextbookSolutionOnTheHardestBoardWithNoLimitGiven) {
    const Finished graded =
        run_gavel({"grade", "swapgame", source_folder() / "problems/swapgame/submissions/accepted/textbook.cpp",
                   "--tests", "secret/17-hardest"});
    EXPECT_EQ(graded.status, 0) << graded;
    EXPECT_THAT(graded.err, Not(HasSubstr("not fitted")));
}

}  // namespace
}  // namespace gavel::test
