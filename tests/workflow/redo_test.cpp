// `gen` and `verify` do nothing twice. Each program here notes its runs in a file, so the count is not Gavel's own.
#include <nlohmann/json.hpp>

#include "tests/checker/problem/packages.h"
#include "tests/checker/problem/reports.h"

namespace gavel::test {
namespace {

using Runs = std::map<std::string, int>;

class Redo : public ::testing::Test {
protected:
    Redo() {
        package.write({{"problem.yaml", "problem_format_version: 2025-09\nname: P\nlimits: {time_resolution: 30}\n"}});
        script("a.sh", "a", "echo \"1$1\"");
        script("b.sh", "b", "echo \"2$1\"");
        script("input_validators/v.sh", "validator",
               "read -r n; read -r more || case $n$more in '' | *[!0-9]*) ;; *) exit 42; esac; exit 43");
        script("output_validator/run", "checker", R"(read -r n; read -r m <"$2"; [ "$n" = "$m" ] && exit 42; exit 43)");
        script("submissions/accepted/main.sh", "main", "read -r n; echo \"$n\"");
        script("submissions/wrong_answer/eleven.sh", "eleven", "echo 11");
        plan("");
    }

    void script(const std::string& path, const std::string& name, const std::string& body) const {
        package.write(
            {{path, "#!/bin/sh\necho " + name + " >>" + shell_quote(package.scratch / "runs") + '\n' + body + '\n'}});
        fs::permissions(package.path() / path, fs::perms::owner_exec, fs::perm_options::add);
    }

    void plan(const std::string& first) const {
        package.write({{"gavel.yaml", "version: 1\nsolution: submissions/accepted/main.sh\nplan:\n" + first +
                                          "- {name: a, generator: 'a.sh {index}', count: 3}\n"
                                          "- {name: b, generator: 'b.sh {index}', count: 2}\n"}});
    }

    Runs runs_of(const std::string& command, Words flags = {}, int status = 0) {
        package.scratch.write("runs", "");
        flags.insert(flags.begin(), {command, package.path(), "--isolation", "none"});
        last = run_gavel(flags, {.environment = {cache_with_shared_builds(package.scratch / "cache")}});
        EXPECT_EQ(last.status, status) << last;
        Runs runs;
        for (const std::string& name : split_words(package.scratch.read("runs"))) ++runs[name];
        return runs;
    }

    void settle() {
        runs_of("gen");
        runs_of("verify");
    }

    Package package;
    Finished last;
};

TEST_F(Redo, NothingRunsIfNothingHasChanged) {
    const Runs all{{"a", 3}, {"b", 2}, {"validator", 5}, {"main", 5}, {"checker", 5}};
    EXPECT_EQ(runs_of("gen"), all);
    EXPECT_EQ(runs_of("gen"), Runs{});
    // The generators must repeat themselves, and the validator and the checker must reject junk.
    EXPECT_EQ(runs_of("verify"),
              (Runs{{"a", 3}, {"b", 2}, {"validator", 7}, {"main", 5}, {"eleven", 5}, {"checker", 22}}));
    EXPECT_THAT(last.out, Not(HasSubstr("Stored")));
    package.write({{"statement/problem.en.md", "New words"}});
    fs::last_write_time(package.path() / "a.sh", fs::file_time_type::clock::now());
    EXPECT_EQ(runs_of("verify"), Runs{});
    EXPECT_THAT(last.out, HasSubstr("Stored results: 10 of 10"));
    EXPECT_EQ(runs_of("verify", {"--time-limit", "20"}), Runs{});
    EXPECT_EQ(runs_of("gen", {"--no-cache"}), all);
    EXPECT_EQ(runs_of("verify", {"--no-cache"}),
              (Runs{{"a", 3}, {"b", 2}, {"validator", 12}, {"main", 10}, {"eleven", 5}, {"checker", 27}}));
}

TEST_F(Redo, ANewSolutionAloneIsRun) {
    settle();
    script("submissions/accepted/other.sh", "other", "read -r m; echo \"$m\"");
    EXPECT_EQ(runs_of("gen"), Runs{});
    EXPECT_EQ(runs_of("verify"), (Runs{{"other", 5}, {"checker", 5}}));
    EXPECT_THAT(last.out, HasSubstr("Changed since the last run:\n  accepted/other.sh  new: AC\n"));
}

TEST_F(Redo, AChangedGeneratorCostsOnlyItsOwnTests) {
    settle();
    script("b.sh", "b", "echo \"2$(($1 * $1))\"");  // its first input stays the same
    EXPECT_EQ(runs_of("gen"), (Runs{{"b", 2}, {"validator", 2}, {"main", 1}, {"checker", 1}}));
    EXPECT_EQ(package.scratch.read("package/data/secret/05-b.ans"), "24\n");
    // The last test is also the one that junk is tried on.
    EXPECT_EQ(runs_of("verify"), (Runs{{"b", 2}, {"validator", 3}, {"main", 1}, {"eleven", 1}, {"checker", 5}}));
    EXPECT_THAT(last.out, Not(HasSubstr("Changed")));
}

TEST_F(Redo, ANewStepRenumbersTestsWithoutMakingThem) {
    runs_of("gen");
    plan("- {name: first, generator: b.sh 9}\n");
    EXPECT_EQ(runs_of("gen"), (Runs{{"b", 1}, {"validator", 1}, {"main", 1}, {"checker", 1}}));
    EXPECT_EQ(package.scratch.read("package/data/secret/02-a.in"), "11\n");
    package.write({{"data/secret/03-a.in", "7\n"}});
    package.remove("data/secret/03-a.ans");
    EXPECT_EQ(runs_of("gen"), (Runs{{"a", 1}, {"validator", 1}, {"main", 1}}));
    EXPECT_EQ(package.scratch.read("package/data/secret/03-a.in"), "12\n");
}

TEST_F(Redo, AChangedProgramIsHeardOnEveryTest) {
    settle();
    script("submissions/accepted/main.sh", "main", "read -r n; echo \"${n}0\"");
    EXPECT_EQ(runs_of("gen"), (Runs{{"main", 5}, {"checker", 5}}));
    EXPECT_EQ(package.scratch.read("package/data/secret/01-a.ans"), "110\n");
    script("output_validator/run", "checker", "exit 43");
    EXPECT_EQ(runs_of("gen", {"-j", "1"}, 3), (Runs{{"checker", 1}}));
    script("input_validators/v.sh", "validator", "exit 43");
    EXPECT_EQ(runs_of("gen", {"-j", "1"}, 3), (Runs{{"validator", 1}}));
    EXPECT_THAT(last.err, HasSubstr("01-a: it is an invalid input"));
    runs_of("verify", {"--json"}, 3);
    EXPECT_THAT(check_of(last, "inputs valid"), HasSubstr("secret/05-b: v.sh"));
}

TEST_F(Redo, ACrashThatIsNotExpectedIsNeverTakenFromTheStore) {
    runs_of("gen");
    script("submissions/accepted/needy.sh", "needy",
           "[ -e " + shell_quote(package.scratch / "library") + " ] || exit 1; read -r n; echo \"$n\"");
    runs_of("verify", {}, 1);
    package.scratch.write("library", "");
    runs_of("verify");
    EXPECT_THAT(last.out, HasSubstr("accepted/needy.sh  RTE -> AC  AC on secret/01-a (was RTE), and 4 more\n"));
}

TEST_F(Redo, AFailureThatNoCacheFindsStandsUntilItIsCured) {
    script("submissions/accepted/moody.sh", "moody",
           "read -r n; echo \"$n\"; . " + shell_quote(package.scratch.write("mood", "")));
    settle();
    package.scratch.write("mood", "exit 1");
    runs_of("verify", {"--no-cache"}, 1);
    runs_of("verify", {}, 1);
    package.scratch.write("mood", "");
    runs_of("verify");
}

TEST_F(Redo, AWrongAnswerThatIsNotExpectedIsNeverTakenFromTheStore) {
    runs_of("gen");
    script("submissions/accepted/moody.sh", "moody",
           "read -r n; . " + shell_quote(package.scratch.write("mood", "n=0")) + "; echo \"$n\"");
    runs_of("verify", {}, 1);
    package.scratch.write("mood", "");
    runs_of("verify");
}

TEST_F(Redo, TestsThatDifferOnlyInTheirArgumentsKeepTheirOwnVerdicts) {
    script("submissions/wrong_answer/eleven.sh", "eleven", "echo \"7$1\"");
    package.write({{"data/secret/x.in", "7\n"},
                   {"data/secret/x.ans", "7\n"},
                   {"data/secret/y.in", "7\n"},
                   {"data/secret/y.ans", "7\n"},
                   {"data/secret/y.yaml", "args: [more]\n"}});
    settle();
    runs_of("verify");
    EXPECT_THAT(last.out, Not(HasSubstr("Changed")));
}

TEST_F(Redo, OnlyTheChosenTestsAndSubmissionsAreRun) {
    package.replace("problem.yaml", "time_resolution", "time_limit");
    EXPECT_EQ(runs_of("gen", {"--tests", "secret/*-b"}),
              (Runs{{"b", 2}, {"validator", 2}, {"main", 2}, {"checker", 2}}));
    EXPECT_EQ(runs_of("gen", {"--tests", "secret/01*"}).at("a"), 1);
    EXPECT_TRUE(fs::exists(package.path() / "data/secret/04-b.in"));
    EXPECT_EQ(runs_of("gen").count("b"), 0);
    runs_of("gen", {"--tests", "secret/01*", "--tests", "nothing"}, 2);
    runs_of("verify", {"eleven.sh", "--window"}, 2);

    // It passes this test, and may still be wrong on another.
    Runs runs = runs_of("verify", {"eleven.sh", "--tests", "secret/01-a"});
    EXPECT_EQ(runs["eleven"], 1);
    EXPECT_EQ(runs["main"] + runs["b"], 0);
    EXPECT_THAT(last.out, ::testing::AllOf(HasSubstr("1 of 5 tests"), HasSubstr("Verified in part")));
    EXPECT_EQ(runs_of("verify", {package.path() / "submissions/accepted"}).count("eleven"), 0);
    runs_of("verify", {package.scratch.write("visitor.sh", "#!/bin/sh\necho 12\n"), "--json"}, 1);
    EXPECT_EQ(grid_of(last.json()), "visitor WA");
    runs_of("verify", {"elevn.sh"}, 2);
    EXPECT_THAT(last.err, HasSubstr("did you mean eleven.sh?"));
}

TEST_F(Redo, GradeAfterVerifyRunsNothing) {
    settle();
    const Path main = package.path() / "submissions/accepted/main.sh";
    EXPECT_EQ(runs_of("grade", {main}), Runs{});
    EXPECT_EQ(runs_of("grade", {package.path() / "submissions", "--all", "--json"}, 1), Runs{});
    EXPECT_EQ(last.json()["submissions"][1]["failure"]["output"], "11\n");
    EXPECT_EQ(runs_of("grade", {main, "--no-cache"}).at("main"), 5);
}

TEST_F(Redo, VerdictsAreComparedWithThoseOfTheLastRun) {
    script("submissions/wrong_answer/eleven.sh", "eleven", "read -r n; echo \"$n\"");
    runs_of("gen", {"--tests", "secret/*-a"});
    runs_of("verify", {}, 1);
    runs_of("gen");
    script("submissions/wrong_answer/eleven.sh", "eleven", "echo 11");
    runs_of("verify", {"--json"});
    const nlohmann::json changes = last.json()["changes"];
    ASSERT_EQ(changes.size(), 1);
    EXPECT_EQ(changes[0]["before"]["verdict"], "AC");
    EXPECT_EQ(changes[0]["now"]["verdict"], "WA");
    Words moves;
    for (const auto& test : changes[0]["tests"]) moves.push_back(test["before"].dump() + test["now"].dump());
    EXPECT_THAT(moves, ::testing::UnorderedElementsAre(R"("AC""WA")", R"("AC""WA")", R"(null"WA")", R"(null"WA")"));
    package.scratch.write("cache/gavel/results/results-1.sqlite", "damaged");
    runs_of("verify", {"--json"});
    EXPECT_TRUE(last.json()["changes"].empty());
}

TEST_F(Redo, APolygonPackagesTestsAreMadeOnce) {
    const Package polygon("polygon", {});
    const std::string note = "open('" + package.scratch / "runs" + "', 'a').write('gen\\n')\n";
    polygon.write({{"files/gen.py", note + polygon.scratch.read("package/files/gen.py")}});
    for (const bool first : {true, false}) {
        package.scratch.write("runs", "");
        expect_sound(verify(polygon.path(), {"--isolation", "none"}));
        EXPECT_EQ(package.scratch.read("runs").empty(), !first);
    }
}

TEST_F(Redo, ASubmissionThatIsOnlyJustTooSlowIsTimedOnAFewTests) {
    package.replace("problem.yaml", "time_resolution: 30",
                    "time_limit: 0.1, time_multipliers: {time_limit_to_tle: 20}");
    package.write(
        {{"submissions/time_limit_exceeded/slow.c",
          "#include <stdio.h>\n#include <time.h>\nint main(void) { FILE *f = fopen(\"" + package.scratch / "runs" +
              "\", \"a\"); int n; while (clock() < CLOCKS_PER_SEC / 5) {} fputs(\"ended\\n\", f); scanf(\"%d\", &n); "
              "printf(\"%d\\n\", n); }"}});
    runs_of("gen");
    EXPECT_EQ(runs_of("verify", {"--json"})["ended"], 3);
    EXPECT_THAT(check_of(last, "time margins"), HasSubstr("on its largest tests; --all times the other 2"));
}

}  // namespace
}  // namespace gavel::test
