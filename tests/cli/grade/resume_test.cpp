#include <fcntl.h>
#include <sys/file.h>

#include <csignal>

#include "classroom.h"

namespace gavel::test {
namespace {

using ::testing::ElementsAre;

class Resume : public Classroom {
protected:
    Resume() {
        shares_builds = false;
        add_tests(1, 2);
        add_script("ann", right);
        add_script("bob", "echo 101");
    }

    Finished regrade(const Words& more = {}) const {
        Words arguments{"sum", "class", "--all", "--json"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        return grade(arguments);
    }

    // A letter for each test: s if it was stored, and r if it was run.
    static std::string origins(const Finished& graded) {
        std::string letters;
        for (const std::string& stored : each(graded, "stored", true)) letters += stored == "true" ? 's' : 'r';
        return letters;
    }

    nlohmann::json cache(const Words& words = {"cache", "--json"}) const { return run_gavel(words, launch()).json(); }

    const Path store = "cache/gavel/results/results-1.sqlite";
};

TEST_F(Resume, OnlyWhatChangedRunsAgain) {
    const Finished first = regrade();
    EXPECT_EQ(origins(first), "rrrr");
    const Finished second = regrade();
    EXPECT_EQ(origins(second), "ssss");
    for (const char* field : {"verdict", "cpu_ms", "message"})
        EXPECT_EQ(each(second, field, true), each(first, field, true));
    EXPECT_EQ(each(second, "failure"), each(first, "failure"));
    EXPECT_THAT(grade({"sum", "class"}).out, HasSubstr("4 of 4 results were stored"));

    add_tests(3, 3);
    EXPECT_EQ(origins(regrade()), "ssrssr");
    scratch.write("sum/1.out", "7\n");
    EXPECT_EQ(origins(regrade()), "rssrss");
    add_script("bob", "echo 102");
    EXPECT_EQ(origins(regrade()), "sssrrr");
}

TEST_F(Resume, EverythingThatDecidesAResultIsInItsKey) {
    regrade();
    scratch.write("checker.c",
                  "#include <stdio.h>\nint main(int c, char** v) { return getc(fopen(v[2], \"r\")) == '}'; }");
    for (const Words& change : std::vector<Words>{{"--no-cache"},
                                                  {"--memory-limit", "100"},
                                                  {"--output-limit", "1"},
                                                  {"--processes", "2"},
                                                  {"--raw-input"},
                                                  {"--compare", "float_tolerance 5"},
                                                  {"--checker", "checker.c"}}) {
        EXPECT_EQ(origins(regrade(change)), "rrrr") << change.front();
    }
    if (regrade().json()["isolation"] != "none") EXPECT_EQ(origins(regrade({"--isolation", "none"})), "rrrr");
}

TEST_F(Resume, ASubmissionOnItsOwnAlwaysRunsAndNeedsNoStore) {
    EXPECT_EQ(origins(grade({"sum", "class/ann", "--json"})), "rr");
    EXPECT_FALSE(fs::exists(scratch / store));
    regrade();
    EXPECT_EQ(origins(grade({"sum", "class/ann", "--json"})), "rr");
}

TEST_F(Resume, EqualProgramsAreEachRunTheFirstTime) {
    add_script("cy/sol", right);
    add_script("dee/sol", right);
    EXPECT_EQ(origins(regrade({"-j1"})), "rrrrrrrr");
}

TEST_F(Resume, AKilledBatchGoesOnWhereItStopped) {
    scratch.write("class/cy.c",
                  "#include <stdio.h>\n#include <unistd.h>\n"
                  "int main() { int a; scanf(\"%d\", &a); if (a == 2) sleep(3); printf(\"%d\", a + 100); }");
    add_script("dee", "exit 1");
    Process gavel(gavel_argv({"grade", "sum", "class", "--all", "-j1", "--time-limit", "10"}), launch());
    ASSERT_TRUE(eventually([&] { return cache()["results"] >= 5; }));
    gavel.signal(SIGKILL);
    ASSERT_EQ(gavel.wait().status, 128 + SIGKILL);
    const Finished resumed = regrade({"--time-limit", "10"});
    EXPECT_EQ(origins(resumed), "sssssrrr");
    EXPECT_THAT(each(resumed, "verdict", true), ElementsAre("AC", "AC", "AC", "WA", "AC", "AC", "RTE", "RTE"));
    EXPECT_THAT(resumed.err, Not(HasSubstr("damaged")));
}

TEST_F(Resume, SeveralGavelsShareOneStore) {
    add_tests(3, 40);
    std::vector<std::unique_ptr<Process>> gavels;
    for (const char* limit : {"50", "60", "70", "70"}) {
        const Words argv = gavel_argv({"grade", "sum", "class", "--all", "--json", "--memory-limit", limit});
        gavels.push_back(std::make_unique<Process>(argv, launch()));
    }
    for (const auto& gavel : gavels) {
        const Finished graded = gavel->wait();
        EXPECT_THAT(each(graded, "passed"), ElementsAre("40", "1")) << graded.err;
        EXPECT_THAT(graded.err, Not(HasSubstr("damaged")));
    }
    EXPECT_EQ(cache()["results"], 3 * 80);
}

TEST_F(Resume, ADamagedStoreIsRebuiltWithAWarning) {
    regrade();
    const std::string whole = scratch.read(store);
    const std::string forged = replace_all(whole, "expected", "accepted");
    ASSERT_NE(forged, whole);
    const std::string scrambled = whole.substr(0, 4096) + std::string(whole.size() - 4096, '\xA5');
    for (const std::string& damaged : {std::string(9000, 'x'), whole.substr(0, 5000), scrambled, forged}) {
        scratch.write(store, damaged);
        const Finished graded = regrade();
        EXPECT_THAT(graded.err, HasSubstr("warning: the store of results is damaged"));
        EXPECT_THAT(each(graded, "verdict"), ElementsAre("AC", "WA"));
        EXPECT_THAT(regrade().err, Not(HasSubstr("damaged")));
    }
}

TEST_F(Resume, AStoreThatCannotGrowIsAClearError) {
    if (sanitized) GTEST_SKIP() << "ThreadSanitizer cannot start under a cap on the size of files";
    add_tests(3, 100);
    // A cap on the size of files stands in for a full disk, which would need a mount.
    const Finished graded =
        run({"sh", "-c", "ulimit -S -f 100; exec \"$@\"", "sh", gavel_executable(), "grade", "sum", "class", "--all"},
            launch());
    EXPECT_EQ(graded.status, 3) << graded;
    EXPECT_THAT(graded.err, HasSubstr("cannot store results in"));
    EXPECT_THAT(graded.err, HasSubstr("gavel cache clear"));
    EXPECT_THAT(each(regrade(), "passed"), ElementsAre("100", "1"));
}

TEST_F(Resume, PartMarksAreJudgedAgainWhenAProblemStopsScoring) {
    scratch.write("half.sh", "#!/bin/sh\ngrep -q junk \"$2\" && exit 1\necho 'partially correct (50)' >&2; exit 50\n");
    scratch.write("marks/data/secret/1.in", "1 100\n");
    scratch.write("marks/data/secret/1.ans", "101\n");
    const auto verdicts_as = [&](const std::string& type) {
        scratch.write("marks/problem.yaml", "type: " + type + "\n");
        return each(grade({"marks", "class", "--checker", "half.sh", "--json"}), "verdict");
    };
    EXPECT_THAT(verdicts_as("scoring"), ElementsAre("AC", "AC"));
    EXPECT_THAT(verdicts_as("pass-fail"), ElementsAre("WA", "WA"));
}

TEST_F(Resume, ClearingAlsoForgetsCheckpointsAndTimings) {
    const Path checkpoint = scratch.write("cache/gavel/stress/1.json", "{}");
    const Path timing = scratch.write("cache/gavel/timings/1", "1\n");
    cache({"cache", "clear", "--json"});
    EXPECT_FALSE(fs::exists(checkpoint));
    EXPECT_FALSE(fs::exists(timing));
}

TEST_F(Resume, EveryCommandThatBuildsKeepsTheCap) {
    for (const Words& command : std::vector<Words>{{"run", "class/ann"},
                                                   {"verify", "sum"},
                                                   {"gen", "sum"},
                                                   {"stress", "class/ann", "--replay", "sum/1.in"}}) {
        const Path old = scratch.write("cache/gavel/builds/old/program", std::string(2'000'000, 'x'));
        fs::remove(scratch / "cache/gavel/trimmed");
        run_gavel(command, launch({"GAVEL_CACHE_SIZE=1MB"}));
        EXPECT_FALSE(fs::exists(old)) << command.front();
    }
}

TEST_F(Resume, ClearingSparesOnlyBuildsInUse) {
    regrade();
    EXPECT_EQ(cache()["builds"], 2);
    EXPECT_EQ(cache()["results"], 4);
    const Fd lease(::open(list_folder(scratch / "cache/gavel/builds").front().c_str(), O_RDONLY | O_CLOEXEC));
    ASSERT_EQ(::flock(lease.get(), LOCK_SH), 0);
    const nlohmann::json cleared = cache({"cache", "clear", "--json"});
    EXPECT_EQ(cleared["builds"], 1);
    EXPECT_EQ(cleared["results"], 0);
    EXPECT_EQ(origins(regrade()), "rrrr");
    EXPECT_EQ(run_gavel({"cache", "claer"}, launch()).status, 2);
}

TEST_F(Resume, TheCapHoldsForBatchesAndNowAndThenForSingleFiles) {
    const auto add_bulky = [&](char name) {
        add_script({name}, fmt::format("{}\n#{}", right, std::string(300'000, name)));
    };
    const auto grade_capped = [&](const char* path) {
        return run_gavel({"grade", "sum", path}, launch({"GAVEL_CACHE_SIZE=1MB"})).status;
    };
    const auto size_kib = [&] { return cache()["builds_kib"].get<int>() + cache()["results_kib"].get<int>(); };
    for (const char name : std::string("cdefg")) add_bulky(name);
    EXPECT_EQ(grade_capped("class"), 1);
    EXPECT_LE(size_kib(), 1024);
    EXPECT_GT(size_kib(), 600);

    add_bulky('h');
    EXPECT_EQ(grade_capped("class/h"), 0);
    EXPECT_GT(size_kib(), 1024);
    fs::last_write_time(scratch / "cache/gavel/trimmed", fs::file_time_type::clock::now() - std::chrono::hours(1));
    EXPECT_EQ(grade_capped("class/h"), 0);
    EXPECT_LE(size_kib(), 1024);
}

TEST_F(Resume, AResultCountsUnderEveryTimeLimitThatItsRunFits) {
    scratch.write("class/cy.c", "#include <time.h>\nint main() { while (clock() < CLOCKS_PER_SEC / 5) {} }");
    regrade();
    EXPECT_EQ(origins(regrade({"--time-limit", "3"})), "ssssss");
    EXPECT_EQ(origins(regrade({"--time-scale", "2"})), "ssssss");
    const Finished hurried = regrade({"--time-limit", "100ms"});
    EXPECT_EQ(origins(hurried), "ssssrr");
    EXPECT_THAT(each(hurried, "verdict"), ElementsAre("AC", "WA", "TLE"));
    EXPECT_EQ(origins(regrade({"--time-scale", "0.04"})), "ssssrr");
}

TEST_F(Resume, ClearingTheCacheAgainAndAgainDoesNotStopAClass) {
    add_tests(3, 150);
    Process gavel(gavel_argv({"grade", "sum", "class", "--all", "--json", "-j1"}), launch());
    ASSERT_TRUE(eventually([&] { return fs::exists(scratch / store); }));
    for (int round = 0; round < 10; ++round) EXPECT_EQ(run_gavel({"cache", "clear"}, launch()).status, 0);
    const Finished graded = gavel.wait();
    EXPECT_EQ(graded.status, 1) << graded.err;
    EXPECT_THAT(each(graded, "passed"), ElementsAre("150", "1"));
}

}  // namespace
}  // namespace gavel::test
