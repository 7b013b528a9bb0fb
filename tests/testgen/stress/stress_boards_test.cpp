#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"
#include "workflow/stress.h"

namespace gavel::test {
namespace {

class StressBoards : public ::testing::Test {
protected:
    // The problem's fast solution, with a statement put before it prints `moves`.
    std::string solution(const std::string& problem, const std::string& fault) const {
        const std::string fast =
            read_file(source_folder() / "problems" / problem / "submissions/accepted/fast.cpp", mebibytes(1));
        return folder.write("solution.cpp", replace_all(fast, "std::printf(", fault + " std::printf("));
    }

    Finished stress(Words arguments) const {
        // A limit of our own spares fitting the problem's to this machine.
        if (std::ranges::count(arguments, "--time-limit") == 0) arguments.emplace_back("--time-limit=5s");
        arguments.insert(arguments.begin(), {"stress", "--json"});
        return run_gavel(arguments, launch);
    }

    int answer_to(const nlohmann::json& input) const {
        return std::stoi(run_gavel({"solve", "puzzle"}, {.input = input}).out);
    }

    Scratch folder;
    Launch launch{.folder = folder.path()};
};

TEST_F(StressBoards, PassesARightSolutionOnEveryClass) {
    for (const std::string problem : {"puzzle", "swapgame"}) {
        const bool by_default = problem == "puzzle";
        Words arguments{problem, solution(problem, "")};
        if (!by_default) arguments.emplace_back("--cases=17");
        const Finished passed = stress(arguments);
        ASSERT_EQ(passed.status, 0) << passed;
        const auto json = passed.json();
        EXPECT_EQ(json["result"], "passed");
        EXPECT_EQ(json["cases"], by_default ? 1000 : 17);
        EXPECT_TRUE(json["failure"].is_null());
        EXPECT_EQ(json["classes"].size(), problem == "puzzle" ? 41 : 17);
        for (const auto& each : json["classes"]) EXPECT_GT(each["tried"], 0) << each;
    }
    EXPECT_FALSE(fs::exists(folder / "gavel-stress"));
    EXPECT_THAT(run_gavel({"stress", "swapgame", "solution.cpp", "--cases=15", "--time-limit=5s"}, launch).out,
                HasSubstr("15 of 17 classes; not distance 15; distance 16"));
}

TEST_F(StressBoards, CatchesAFaultOnTheTwoHardestBoardsForTenSeeds) {
    const std::string wrong = solution("puzzle", "if (moves == 31) moves = 29;");
    for (int seed = 1; seed <= 10; ++seed) {
        const Finished found =
            stress({"puzzle", wrong, "--cases", "200", "--no-shrink", "--seed", std::to_string(seed)});
        ASSERT_EQ(found.status, 1) << found;
        EXPECT_EQ(found.json()["failure"]["expected"], "31\n");
    }
}

TEST_F(StressBoards, CatchesAFaultOnHalfOfTheBoardsAtDistance15ForTenSeeds) {
    // Of those 24 boards, it fails on the 12 that come first as numbers.
    const std::string fast =
        read_file(solution("swapgame", "if (moves == 15 && board < 987354621) ++moves;"), mebibytes(1));
    const std::string wrong = folder.write(
        "half.cpp",
        "long board;\n" + replace_all(fast, "mix += mixes", "board = board * 10 + home[cell]; mix += mixes"));
    const auto all = stress({"swapgame", wrong, "--keep-going", "--no-shrink", "--cases", "500"}).json();
    EXPECT_EQ(all["failures"], 12);
    EXPECT_EQ(all["classes"][15], (nlohmann::json{{"name", "distance 15"}, {"tried", 24}, {"failed", 12}}));
    for (int seed = 1; seed <= 10; ++seed) {
        const Finished found =
            stress({"swapgame", wrong, "--cases", "200", "--no-shrink", "--seed", std::to_string(seed)});
        ASSERT_EQ(found.status, 1) << found;
        EXPECT_EQ(found.json()["failure"]["expected"], "15\n");
    }
}

TEST_F(StressBoards, ShrinksToTheFailingBoardNearestTheGoal) {
    const std::string wrong = solution("puzzle", "if (moves >= 10) ++moves;");
    const std::string generator =
        folder.write("far.c", "#include <stdio.h>\nint main() { puts(\"8 6 7\\n2 5 4\\n3 0 1\"); }");
    for (const Words& more : {Words{"--seed", "1"}, Words{"--gen", generator}}) {
        const auto failure = stress({"puzzle", wrong, more[0], more[1]}).json()["failure"];
        EXPECT_EQ(answer_to(failure["input"]), 10);
        EXPECT_EQ(answer_to(failure["original_input"]), more[0] == "--gen" ? 31 : 10);
        EXPECT_EQ(failure["output"], "11\n");
        ASSERT_EQ(failure["solution"].size(), 11);
        EXPECT_EQ(failure["solution"].back(), "1 2 3\n4 5 6\n7 8 0\n");
    }
}

TEST_F(StressBoards, ShrinksACrashOnUnsolvableBoardsToOneSwapFromTheGoal) {
    const auto failure = stress({"puzzle", solution("puzzle", "if (moves < 0) std::abort();")}).json()["failure"];
    EXPECT_EQ(failure["verdict"], "RTE");
    EXPECT_EQ(failure["input"], "1 2 3\n4 5 6\n8 7 0\n");
}

TEST_F(StressBoards, FindsTheSameFailureWithAnyNumberOfJobs) {
    const std::string wrong = solution("puzzle", "if (moves > 8 && blank == 7 && inversions % 3 == 0) moves = 0;");
    const auto found_with = [&](const char* jobs) {
        auto json = stress({"puzzle", wrong, "--seed", "5", "-j", jobs}).json();
        auto& failure = json["failure"];
        return nlohmann::json{json["cases"], failure["input"], failure["original_input"], failure["saved"],
                              failure["shrink_tries"]};
    };
    const auto alone = found_with("1");
    EXPECT_TRUE(alone[1].is_string());
    EXPECT_EQ(found_with("2"), alone);
    EXPECT_EQ(found_with("7"), alone);
}

TEST_F(StressBoards, SavesWithoutOverwritingAndReplays) {
    const std::string wrong = solution("puzzle", "if (moves == 3) moves = 4;");
    const Words arguments{"puzzle", wrong, "--save", "it's here", "--time-limit", "3s"};
    const auto failure = stress(arguments).json()["failure"];
    const Path saved = failure["saved"].get<std::string>();
    EXPECT_EQ(failure["input"], folder.read(saved));
    EXPECT_EQ(folder.read(Path(saved).replace_extension(".ans")), "3\n");

    const auto replay = [&] {
        const std::string script =
            "gavel() { \"$0\" \"$@\"; }; " + folder.read(Path(saved).replace_extension(".replay"));
        return run({"/bin/bash", "-c", script, gavel_executable()}, launch);
    };
    const Finished failed = replay();
    EXPECT_EQ(failed.status, 1) << failed;
    EXPECT_THAT(failed.out, ::testing::AllOf(HasSubstr("time limit 3 s"), HasSubstr("expected 3, got 4")));
    solution("puzzle", "");
    EXPECT_EQ(replay().status, 0);

    solution("puzzle", "if (moves == 3) moves = 4;");
    folder.write(saved, "my own notes\n");
    EXPECT_NE(stress(arguments).json()["failure"]["saved"], failure["saved"]);
    EXPECT_EQ(folder.read(saved), "my own notes\n");
}

TEST_F(StressBoards, AddsARegressionTestThatGenLeavesAlone) {
    fs::copy(source_folder() / "problems/puzzle", folder / "copy", fs::copy_options::recursive);
    // A new test is tried on every accepted solution, and these take long to build.
    for (const char* const name : {"Main.java", "a_star.rs", "bidirectional.py"})
        fs::remove(folder / "copy/submissions/accepted/" + name);
    const std::string wrong = solution("puzzle", "if (moves == 20 && blank == 4 && inversions == 12) moves = 0;");
    const auto failure = stress({"copy", wrong, "--add", "--no-shrink", "--cases", "20000"}).json()["failure"];
    const Path added = failure["added"].get<std::string>();
    EXPECT_THAT(added.string(), HasSubstr("copy/data/secret/regression-"));
    EXPECT_EQ(run_gavel({"gen", "copy", "--check"}, launch).status, 0);
    EXPECT_EQ(run_gavel({"gen", "copy", "--count", "3"}, launch).status, 0);
    EXPECT_EQ(failure["input"], folder.read(added));
    EXPECT_EQ(run_gavel({"grade", "copy", wrong}, launch).status, 1);
}

TEST_F(StressBoards, ExhaustiveEndsAtTheLastBoard) {
    const StressJob job{.on = {.problem = "swapgame"}, .solution = solution("swapgame", "")};
    Workspace workspace(job.on, {}, {});
    BuiltSolution built;
    build_solution(job, workspace, false, built);
    const StressTest tester(workspace.engine(), built.problem->rules,
                            stress_cases(workspace.engine(), *built.problem, {.list_all = true}),
                            built.program.value());
    const Checkpoint nearly_done{workspace.store(), store_key<Tally>("test", folder.path().string())};
    nearly_done.store.save(nearly_done.key, {.cases = 362'870});

    const StressResult done = gavel::stress(tester, nullptr, {.exhaustive = true}, nearly_done);
    EXPECT_FALSE(done.finding || done.fault);
    EXPECT_EQ(done.tally.cases, 362'880U);
    EXPECT_TRUE(done.exhausted);
    EXPECT_FALSE(nearly_done.store.find(nearly_done.key));
}

TEST_F(StressBoards, ExhaustiveKeepsItsFailuresAcrossRuns) {
    launch.environment = {cache_with_shared_builds(folder / "cache")};
    const Words arguments{
        "puzzle", solution("puzzle", "if (moves == 2) moves = 0;"), "--exhaustive", "--keep-going", "--cases", "100"};
    EXPECT_EQ(stress(arguments).json()["failures"], 3);
    const Finished second = stress(arguments);
    EXPECT_EQ(second.status, 1);
    EXPECT_EQ(second.json()["cases"], 200);
    EXPECT_EQ(second.json()["failures"], 4);
    EXPECT_EQ(second.json()["failure"]["output"], "0\n");
}

TEST_F(StressBoards, FindsTheCostliestInput) {
    const std::string uneven =
        solution("puzzle",
                 "static volatile char block[8 << 20]; "
                 "if (moves == 7) for (int at = 0; at < 8 << 20; at += 512) block[at] = 1; "
                 "if (moves == 12) for (volatile int turn = 0; turn < 60000000; turn = turn + 1) {}");
    const auto hungriest = stress({"puzzle", uneven, "--worst", "memory", "--cases", "12"}).json()["worst"];
    EXPECT_EQ(hungriest["expected"], "7\n");
    EXPECT_NEAR(hungriest["share_of_limit"].get<double>(), 0.28, 0.08);
    const auto slowest =
        stress({"puzzle", uneven, "--worst", "time", "--cases", "41", "--time-limit", "10"}).json()["worst"];
    EXPECT_EQ(slowest["expected"], "12\n");
}

TEST_F(StressBoards, NeverPassesWithoutTryingACase) {
    const Finished broken = stress({"puzzle", folder.write("broken.c", "int main( {")});
    EXPECT_EQ(broken.status, 1);
    EXPECT_EQ(broken.json()["result"], "failed");
    EXPECT_EQ(broken.json()["failure"]["verdict"], "CE");
    const std::string right = solution("puzzle", "");
    EXPECT_EQ(stress({"puzzle", right, "--cases", "0"}).status, 2);
    EXPECT_GT(stress({"puzzle", right, "--duration", "1ms"}).json()["cases"], 0);
}

}  // namespace
}  // namespace gavel::test
