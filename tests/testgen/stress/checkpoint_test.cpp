#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

class StressCheckpoint : public ::testing::Test {
protected:
    // A script that finds the input in $n.
    void script(const std::string& name, const std::string& body) const {
        folder.write(name, "#!/bin/sh\nread n\n" + body + '\n');
    }

    static Words arguments(const std::string& flags) {
        return split_words("stress sol.sh --exhaustive --json -j1 " + flags);
    }

    nlohmann::json stress(const std::string& flags) const { return run_gavel(arguments(flags), launch).json(); }

    // For a solution that writes a line to the file "tried" in each case.
    Finished signalled(const std::string& flags, int signal, long cases) const {
        folder.write("tried", "");
        Process search(gavel_argv(arguments(flags)), launch);
        EXPECT_TRUE(eventually([&] { return std::ranges::count(folder.read("tried"), '\n') > cases; }));
        search.signal(signal);
        return search.wait();
    }

    Scratch folder;
    Launch launch{.folder = folder.path(), .environment = {cache_with_shared_builds(folder / "cache")}};
};

TEST_F(StressCheckpoint, ASearchGoesOnAfterCtrlCAndAKill) {
    script("sol.sh", "echo >>" + folder / "tried" + "; exec sleep 0.1");
    const std::string flags = "--spec 'n in 1..999' --isolation none ";
    const Finished stopped = signalled(flags, SIGINT, 1);
    EXPECT_EQ(stopped.status, 130);
    EXPECT_EQ(stopped.json()["result"], "incomplete");
    const auto next = stress(flags + "--cases 1");
    EXPECT_GT(next["resumed"], 0);
    EXPECT_EQ(next["resumed"], stopped.json()["cases"]);

    EXPECT_EQ(signalled(flags, SIGKILL, 11).status, 128 + SIGKILL);
    EXPECT_GT(stress(flags + "--cases 1")["resumed"], next["cases"]);
}

TEST_F(StressCheckpoint, AFindingIsSavedAfterCtrlC) {
    script("sol.sh", "echo >>" + folder / "tried" + "; echo $n");
    script("ref.sh", "echo 0");
    const Finished stopped = signalled("--ref ref.sh --spec 'n in 1..9999' --keep-going --isolation none", SIGINT, 1);
    EXPECT_EQ(stopped.status, 130);
    EXPECT_EQ(folder.read(stopped.json()["failure"]["saved"].get<std::string>()), "1\n") << stopped;
}

TEST_F(StressCheckpoint, ItCountsOnlyForTheSameSearch) {
    const auto resumed = [&](const std::string& flags = "") {
        return stress("--spec 'n in 1..99' --ref ref.sh --validator valid.sh --cases 2 " + flags)["resumed"];
    };
    script("sol.sh", "echo $n");
    script("ref.sh", "echo $n");
    script("valid.sh", "[ $n != 1 ]");
    EXPECT_EQ(resumed(), 0);
    EXPECT_EQ(resumed(), 2);
    for (const char* const flags : {"--time-limit 3s", "--where 'n > 5'", "--keep-going", "--restart"})
        EXPECT_EQ(resumed(flags), 0) << flags;
    EXPECT_EQ(resumed(), 2);
    // The validator leaves as many inputs as before.
    for (const char* const changed : {"sol.sh", "ref.sh", "valid.sh"}) {
        script(changed, changed[0] == 'v' ? "[ $n != 2 ]" : "echo $((n))");
        EXPECT_EQ(resumed(), 0) << changed;
    }
}

TEST_F(StressCheckpoint, ItIsGoneOnceTheSearchEnds) {
    script("sol.sh", "echo $n");
    const std::string flags = "--spec 'n in 1..3' --cases 2";
    EXPECT_EQ(stress(flags)["exhausted"], false);
    const auto done = stress(flags);
    EXPECT_EQ(done["cases"], 3);
    EXPECT_EQ(done["exhausted"], true);
    EXPECT_EQ(stress(flags)["resumed"], 0);
}

}  // namespace
}  // namespace gavel::test
