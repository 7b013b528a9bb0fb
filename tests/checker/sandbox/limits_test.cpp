#include <sched.h>

#include <nlohmann/json.hpp>

#include "tests/checker/sandbox/processes.h"

namespace gavel::test {
namespace {

class Limit : public ::testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (!host_offers(GetParam())) GTEST_SKIP() << "this host cannot give " << GetParam() << " isolation";
    }

    // `words` are the program's name and its arguments.
    static Words command(const std::string& words, const std::string& flags = "") {
        const Words own = split_words(words);
        Words line = split_words("run --json --isolation " + GetParam() + ' ' + flags);
        line.insert(line.end(), {program(own.front() + ".c"), "--"});
        line.insert(line.end(), own.begin() + 1, own.end());
        return line;
    }

    static nlohmann::json result_of(const std::string& words, const std::string& flags = "",
                                    const Launch& launch = {}) {
        const Finished finished = run_gavel(command(words, flags), launch);
        EXPECT_LE(finished.status, 1) << finished;
        return finished.json();
    }

    static std::string verdict_of(const std::string& words, const std::string& flags = "") {
        return result_of(words, flags)["verdict"];
    }

    Scratch scratch;
    const std::string marker = "marker-" + scratch.path().filename().string();
};

TEST_P(Limit, MemoryOverrunIsMleHoweverItIsFilled) {
    for (const std::string way : {"blocks", "block", "recursion"}) {
        EXPECT_EQ(verdict_of("fill_memory " + way + " 40", "--memory-limit 32"), "MLE") << way;
        const auto runaway = result_of("fill_memory " + way + " 1024", "--memory-limit 32");
        EXPECT_EQ(runaway["verdict"], "MLE") << way;
        EXPECT_LT(runaway["memory_kib"], 900 * 1024) << "it should be stopped early";
    }
}

TEST_P(Limit, MemoryIsJudgedToTheMebibyte) {
    EXPECT_EQ(verdict_of("fill_memory block 30", "--memory-limit 32"), "AC");
    EXPECT_EQ(verdict_of("fill_memory block 34", "--memory-limit 32"), "MLE");
}

TEST_P(Limit, UntouchedMemoryIsFree) {
    const auto result = result_of("sparse_array", "--memory-limit 32");
    EXPECT_EQ(result["verdict"], "AC");
    EXPECT_LT(result["memory_kib"], 4096);
}

TEST_P(Limit, StackGrowsToTheMemoryLimit) {
    EXPECT_EQ(result_of("recurse")["stdout"], "1000000\n");
}

TEST_P(Limit, MemoryAgreesWithGnuTime) {
    const std::string executable = scratch / "fill";
    ASSERT_EQ(run({"gcc", "-O2", "-o", executable, program("fill_memory.c")}).status, 0);
    for (const char* mebibytes : {"1", "20", "100"}) {
        const double expected = std::stod(run({"/usr/bin/time", "-f", "%M", executable, "block", mebibytes}).err);
        const auto result =
            run_gavel({"run", "--json", "--isolation", GetParam(), executable, "block", mebibytes}).json();
        EXPECT_NEAR(result["memory_kib"].get<double>(), expected, std::max(1024.0, expected * 0.03));
    }
}

TEST_P(Limit, CpuTimeAgreesWithTheProgramsOwnOverAllThreads) {
    const auto result = result_of("burn 100 3");
    const double own = std::stod(result["stdout"].get<std::string>());
    EXPECT_GE(own, 299);
    EXPECT_NEAR(result["cpu_ms"].get<double>(), own, own * 0.05);
}

TEST_P(Limit, SpinningIsStoppedSoonAfterTheLimit) {
    const auto result = result_of("burn 20000 1", "--time-limit 200ms");
    EXPECT_EQ(result["verdict"], "TLE");
    EXPECT_LT(result["cpu_ms"], 900);
    EXPECT_EQ(result["borderline"], false);
}

TEST_P(Limit, SleepingIsTleAndSaysIdle) {
    const auto result = result_of("sleep 25000", "--time-limit 100ms");
    EXPECT_EQ(result["verdict"], "TLE");
    EXPECT_THAT(result["message"].get<std::string>(), HasSubstr("idle"));
}

TEST_P(Limit, EachEndingHasItsOwnWords) {
    const std::pair<const char*, const char*> endings[] = {
        {"segv", "segmentation fault"}, {"abort", "SIGABRT"}, {"kill", "SIGKILL"}, {"exit9", "exited with status 9"}};
    for (const auto& [way, words] : endings) {
        const auto result = result_of(std::string("crash ") + way, "", {.folder = scratch.path()});
        EXPECT_EQ(result["verdict"], "RTE");
        EXPECT_THAT(result["message"].get<std::string>(), HasSubstr(words));
        EXPECT_EQ(result["stderr"], "last words\n");
    }
    EXPECT_TRUE(fs::is_empty(scratch.path()));
}

TEST_P(Limit, PrintingBeforeReadingDoesNotDeadlock) {
    const auto result = result_of("print 1 1", "", {.input = std::string(10U << 20U, '7')});
    EXPECT_EQ(result["verdict"], "AC");
    EXPECT_EQ(result["stdout"].get<std::string>().size(), 1U << 20U);
    EXPECT_EQ(result_of("recurse", "", {.input = std::string(1U << 20U, '7')})["verdict"], "AC");
}

TEST_P(Limit, EndlessOutputIsOle) {
    EXPECT_EQ(verdict_of("print 1 256", "--output-limit 1"), "OLE");
    EXPECT_EQ(verdict_of("print 1 256 stubborn", "--output-limit 1"), "OLE");
    EXPECT_EQ(verdict_of("print 1 1", "--output-limit 1"), "AC");
}

TEST_P(Limit, StandardErrorIsCappedAndDecidesNothing) {
    const auto result = result_of("print 2 32", "--output-limit 1");
    EXPECT_EQ(result["verdict"], "AC");
    EXPECT_LT(result["stderr"].get<std::string>().size(), 32U << 10U);
}

TEST_P(Limit, TimeAndMemoryCountTheWholeTree) {
    EXPECT_EQ(verdict_of("fork 3 0 4 0", "--processes 4 --memory-limit 48"), "AC");
    EXPECT_EQ(verdict_of("fork 3 0 24 20000", "--processes 4 --memory-limit 48"), "MLE");
    EXPECT_EQ(verdict_of("fork 3 200 0 0", "--processes 4 --time-limit 300ms"), "TLE");
}

TEST_P(Limit, NoChildSurvivesTheTimeLimit) {
    EXPECT_EQ(verdict_of("fork 3 0 0 25000 " + marker, "--processes 4 --time-limit 100ms"), "TLE");
    EXPECT_TRUE(programs_marked(marker).empty());
}

TEST_P(Limit, CtrlCLeavesNoProcessAndNoTemporaryFile) {
    Process gavel(gavel_argv(command("fork 3 0 0 25000 " + marker, "--processes 4 --time-limit 20")),
                  {.environment = {"XDG_CACHE_HOME=" + scratch / "cache"}});
    ASSERT_TRUE(eventually([&] { return programs_marked(marker).size() == 4; }));
    gavel.signal(SIGINT);
    EXPECT_EQ(gavel.wait().status, 130);
    EXPECT_TRUE(programs_marked(marker).empty());
    EXPECT_TRUE(fs::is_empty(scratch / "cache/gavel/tmp"));
}

TEST_P(Limit, KillingGavelEndsTheSubmission) {
    Process gavel(gavel_argv(command("fork 3 0 0 25000 " + marker, "--processes 4 --time-limit 20")));
    ASSERT_TRUE(eventually([&] { return programs_marked(marker).size() == 4; }));
    gavel.signal(SIGKILL);
    EXPECT_TRUE(eventually([&] { return programs_marked(marker).empty(); }, std::chrono::seconds(10)));
}

TEST_P(Limit, AHelperThatDiesIsReplacedAndItsRunRepeated) {
    Process gavel(gavel_argv(command("sleep 800 " + marker)));
    ASSERT_TRUE(eventually([&] { return !programs_marked(marker).empty(); }));
    const auto first = programs_marked(marker);
    for (const pid_t helper : children_of(gavel.pid())) ::kill(helper, SIGKILL);
    EXPECT_TRUE(eventually([&] { return programs_marked(marker).size() == 1 && programs_marked(marker) != first; }));
    EXPECT_EQ(gavel.wait().json()["verdict"], "AC");
}

INSTANTIATE_TEST_SUITE_P(, Limit, ::testing::Values("full", "restricted", "none"),
                         [](const auto& info) { return info.param; });

TEST(Repeats, ANearMissIsRunAgainAndTheBestCounts) {
    const Scratch scratch;
    const auto lucky = run_gavel({"run", "--json", "--isolation", "none", "--time-limit", "0.5", program("slow_once.c"),
                                  "530", scratch / "seen"})
                           .json();
    EXPECT_EQ(lucky["verdict"], "AC");
    EXPECT_EQ(lucky["borderline"], true);
    const auto steady = run_gavel({"run", "--json", "--time-limit", "0.5", program("burn.c"), "530", "1"}).json();
    EXPECT_EQ(steady["verdict"], "TLE");
    EXPECT_EQ(steady["borderline"], true);
}

TEST(Repeats, AKillFromOutsideIsNotTheProgramsFault) {
    const Scratch scratch;
    const std::string marker = "marker-" + scratch.path().filename().string();
    Process gavel(gavel_argv({"run", "--json", "--isolation", "none", program("sleep.c"), "800", marker}));
    ASSERT_TRUE(eventually([&] { return !programs_marked(marker).empty(); }));
    ::kill(programs_marked(marker).front(), SIGKILL);
    EXPECT_EQ(gavel.wait().json()["verdict"], "AC");
}

TEST(Repeats, AFullDiskIsOurFault) {
    if (!host_offers("full")) GTEST_SKIP() << "a small disk needs a mount namespace";
    const Scratch scratch;
    Words argv{"unshare", "-Urm", "sh", "-c", "mount -t tmpfs -o size=8m none \"$XDG_CACHE_HOME\" && exec \"$@\"",
               "sh"};
    for (const std::string& word : gavel_argv({"run", "--isolation", "none", "--output-limit", "64", "--time-limit",
                                               "200ms", program("print.c"), "1", "20"})) {
        argv.push_back(word);
    }
    const Finished finished = run(argv, {.environment = {"XDG_CACHE_HOME=" + scratch / ""}});
    EXPECT_EQ(finished.status, 3);
    EXPECT_THAT(finished.err, HasSubstr("the disk is full"));
}

// The kernel forgets how long a thread waited once it has ended.
class BusyMachine : public ::testing::TestWithParam<std::string> {};

TEST_P(BusyMachine, IsNotTheProgramsFault) {
    const Scratch scratch;
    ASSERT_EQ(run({"gcc", "-O2", "-o", scratch / "crowd", program("crowd.c")}).status, 0);
    const bool relay = GetParam() == "relay";
    const Words burning{
        "run", "--json", "--time-limit", "120ms", program(GetParam() + ".c"), relay ? "35" : "70", relay ? "2" : "1"};
    ASSERT_EQ(run_gavel(burning).status, 0);
    const std::string processor = std::to_string(::sched_getcpu());
    const Process crowd({"taskset", "-c", processor, scratch / "crowd", "36", "20000"});
    ASSERT_TRUE(eventually([&] { return children_of(crowd.pid()).size() == 36; }));
    Words pinned = gavel_argv(burning);
    pinned.insert(pinned.begin(), {"taskset", "-c", processor});
    const auto result = run(pinned).json();
    EXPECT_EQ(result["verdict"], "AC") << result;
    if (result["wall_ms"] < 1240) GTEST_SKIP() << "the crowd did not hold the program past its wall limit";
}

INSTANTIATE_TEST_SUITE_P(, BusyMachine, ::testing::Values("burn", "relay"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace gavel::test
