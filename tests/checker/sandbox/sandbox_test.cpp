#include <array>
#include <csignal>

#include "checker/language/engine.h"
#include "tests/checker/sandbox/processes.h"

namespace gavel::test {
namespace {

class Runs : public ::testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (!host_offers(GetParam())) GTEST_SKIP() << "this host cannot give " << GetParam() << " isolation";
    }

    static Engine start(std::vector<Path> hidden = {}) {
        return {{parse_isolation(GetParam()), std::move(hidden)},
                [](const std::string& warning) { ADD_FAILURE() << warning; }};
    }

    static RunRequest request(Engine& engine, const std::string& name, const Words& arguments = {}) {
        return request_for(engine.build_tool({.path = program(name + ".c")}, "program"), {}, arguments);
    }
};

TEST_P(Runs, OurOwnMemoryIsNotTheProgramsMemory) {
    const std::vector<char> ballast(200U << 20U, 1);
    Engine engine = start();
    const RunResult result = engine.sandbox.run(request(engine, "sleep", {"0"}));
    EXPECT_LT(result.memory, mebibytes(4));
    EXPECT_GT(result.memory, kibibytes(100));
    EXPECT_EQ(ballast.back(), 1);
}

TEST_P(Runs, NothingThatOneWritesReachesTheNext) {
    Engine engine = start();
    const Words places = GetParam() == "full" ? Words{"note", "/tmp/note", "/dev/shm/other"} : Words{"note"};
    const RunRequest remembering = request(engine, "remember", places);
    for (int count = 0; count < 50; ++count) {
        const RunResult result = engine.sandbox.run(remembering);
        ASSERT_TRUE(result.succeeded()) << result.errors;
        ASSERT_EQ(result.output.text(), join(places, "\n") + '\n');
    }
}

TEST_P(Runs, TheUsualWaysOfMakingAFileWork) {
    const Scratch scratch;
    const std::string script = scratch.write("files.py", R"(import os, pathlib, shutil, subprocess
pathlib.Path('a').touch()
pathlib.Path('a').touch()
shutil.copy2('a', 'b')
subprocess.run(['touch', 'c'], check=True)
subprocess.run(['cp', '-a', 'c', 'd'], check=True)
os.mkfifo('e')
os.waitpid(os.posix_spawn('/bin/mkdir', ['mkdir', 'f'], {}, resetids=True), 0)  # as make starts a command
print(*sorted(os.listdir()))
)");
    const Finished finished = run_gavel({"run", script, "--isolation", GetParam(), "--processes", "2"});
    EXPECT_EQ(finished.out, "a b c d e f\n") << finished;
}

TEST_P(Runs, AChannelIsApartFromTheStandardStreams) {
    RunRequest asked{.argv = {"/bin/sh", "-c", "cat; echo out; echo err >&2; cat /proc/self/fd/3 >/proc/self/fd/4; ls"},
                     .limits = tool_limits,
                     .input = Blob::of("request"),
                     .attachments = {{"note", Blob::of("1")}},
                     .channel = true};
    Engine engine = start();
    const RunResult result = engine.sandbox.run(asked);
    EXPECT_EQ(result.output.text(), "request");
    EXPECT_EQ(result.errors, "out\nerr\nnote\n");
    asked.argv.back() = "yes | head -c 9000000; yes | head -c 9000000 >&4";
    const RunResult flood = engine.sandbox.run(asked);
    EXPECT_EQ(flood.ending, Ending::output_limit);
    EXPECT_LT(flood.errors.size(), 30000);
}

TEST_P(Runs, ACrashLeavesNoCoreFile) {
    Engine engine = start();
    RunRequest crashing{.argv = {"/bin/sh", "-c", "sh -c 'kill -SEGV $$'; echo $?; ls"}, .limits = tool_limits};
    if (GetParam() == "restricted") crashing.argv.back() = "ulimit -c";
    EXPECT_EQ(engine.sandbox.run(crashing).output.text(), GetParam() == "restricted" ? "0\n" : "139\n");
}

TEST_P(Runs, TheInputFileCannotBeChangedThroughItsDescriptor) {
    const Scratch scratch;
    const std::string file = scratch.write("1.in", "input");
    fs::permissions(file, fs::perms::all);
    Engine engine = start();
    RunRequest damaging = request(engine, "damage_file", {"/proc/self/fd/0"});
    damaging.input = Blob::open(file);
    engine.sandbox.run(damaging);
    EXPECT_EQ(scratch.read("1.in"), "input");
}

TEST_P(Runs, LargeInputCanBeReopenedAsDevStdin) {
    Engine engine = start();
    RunRequest reading = request(engine, "read_file", {"/dev/stdin"});
    reading.input = Blob::of(std::string(20U << 20U, 'x'));
    EXPECT_EQ(engine.sandbox.run(reading).output.text(), std::string(256, 'x'));
}

TEST_P(Runs, DataUnderASystemFolderStaysHidden) {
    if (GetParam() == "none") GTEST_SKIP() << "this level hides nothing";
    const std::string folder = "/usr/include/linux";
    Engine control = start();
    EXPECT_TRUE(control.sandbox.run(request(control, "read_file", {folder + "/errno.h"})).succeeded());
    Engine engine = start({folder, "/usr/include/tar.h"});
    EXPECT_TRUE(engine.sandbox.run(request(control, "read_file", {folder + "/errno.h"})).exited_with(1));
    EXPECT_TRUE(engine.sandbox.run(request(control, "read_file", {"/usr/include/tar.h"})).exited_with(1));
    EXPECT_TRUE(engine.sandbox.run(request(control, "read_file", {"/usr/include/stdio.h"})).succeeded());
}

TEST_P(Runs, EachJobHidesItsOwnSecrets) {
    if (GetParam() == "none") GTEST_SKIP() << "this level hides nothing";
    Engine shared = start();
    Engine job(shared, {"/usr/include/linux"}, shared.warn);
    const RunRequest reading = request(job, "read_file", {"/usr/include/linux/errno.h"});
    EXPECT_TRUE(shared.sandbox.run(reading).succeeded());
    EXPECT_TRUE(job.sandbox.run(reading).exited_with(1));
    EXPECT_TRUE(shared.sandbox.run(reading).succeeded());
}

TEST_P(Runs, AToolThatOnlySleepsIsStoppedLongBeforeItsWallLimit) {
    Engine engine = start();
    RunRequest sleeping = request(engine, "sleep", {"20000"});
    sleeping.limits = tool_limits;
    sleeping.limits.idle = std::chrono::milliseconds(200);
    EXPECT_EQ(engine.sandbox.run(sleeping).ending, Ending::wall_limit);
}

TEST_P(Runs, AProgramThatCannotStartIsOurFault) {
    Engine engine = start();
    EXPECT_THAT(error_of([&] { engine.sandbox.run({.argv = {"/usr/bin/no-such-program"}}); }),
                HasSubstr("cannot execute /usr/bin/no-such-program"));
}

// Descriptors, mounts, processes and resident KiB, of this process and all under it.
std::array<std::size_t, 4> holdings() {
    std::array<std::size_t, 4> total{};
    for (std::vector<pid_t> left{::getpid()}; !left.empty();) {
        const Path folder = "/proc/" + std::to_string(left.back());
        const auto children = children_of(left.back());
        const bool is_us = left.back() == ::getpid();
        left.pop_back();
        left.insert(left.end(), children.begin(), children.end());
        // The helper's own descriptors are closed to an ordinary user, but the size of their table is not.
        const std::string status = proc_text(folder / "status");
        const auto field = [&](const char* name) { return std::stoul(status.substr(status.find(name) + 7)); };
        total[0] += is_us ? list_folder(folder / "fd").size() : field("FDSize:");
        total[1] += static_cast<std::size_t>(std::ranges::count(proc_text(folder / "mountinfo"), '\n'));
        total[2] += 1;
        total[3] += field("VmRSS:");
    }
    return total;
}

TEST(LongRun, ThousandsOfRunsLeakNothing) {
    Engine engine({}, [](const std::string&) {});
    const Program first = engine.build_tool({.path = program("remember.c")}, "program");
    const Program second = engine.build_tool({.path = program("sparse_array.c")}, "program");
    const auto run_many = [&](int count) {
        for (int at = 0; at < count; ++at) {
            const Words litter = at % 50 == 0 ? Words{"note"} : Words{};
            ASSERT_TRUE(engine.sandbox.run(request_for(at % 50 == 1 ? second : first, {}, litter)).succeeded());
        }
    };
    run_many(200);
    const auto before = holdings();
    run_many(5000);
    const auto after = holdings();
    EXPECT_EQ(after[0], before[0]);
    EXPECT_EQ(after[1], before[1]);
    EXPECT_EQ(after[2], before[2]);
    if (!sanitized) {
        EXPECT_LT(after[3], before[3] + 128);
    }
}

INSTANTIATE_TEST_SUITE_P(, Runs, ::testing::Values("full", "restricted", "none"),
                         [](const auto& info) { return info.param; });

class Talk : public ::testing::Test {
protected:
    Dialogue talk(const std::string& submission, const std::string& interactor) {
        Limits own = tool_limits;
        own.cpu = std::chrono::milliseconds(600);
        const Limits limits{.cpu = std::chrono::milliseconds(200), .output = mebibytes(4), .processes = 4};
        return sandbox.run_dialogue({.argv = {"/bin/sh", "-c", submission}, .limits = limits},
                                    {.argv = {"/bin/sh", "-c", interactor}, .limits = own});
    }

    Sandbox sandbox{{}, [](const std::string&) {}};
};

TEST_F(Talk, KeepsATranscript) {
    const Dialogue dialogue = talk("read n; echo $((n + 1))", "echo 1; read n; [ $n = 2 ] && exit 42");
    EXPECT_TRUE(dialogue.submission.succeeded());
    EXPECT_TRUE(dialogue.interactor.exited_with(42));
    EXPECT_EQ(dialogue.transcript, "< 1\n> 2\n");
}

TEST_F(Talk, KnowsWhoEndedFirst) {
    EXPECT_TRUE(talk("echo bad; read reply; exit 7", "read n; echo -1; exit 43").interactor_gave_up());
    const Dialogue crashed = talk("exit 7", "read n; exit 43");
    EXPECT_FALSE(crashed.interactor_gave_up());
    EXPECT_TRUE(crashed.submission.exited_with(7));
}

TEST_F(Talk, ADeadlockIsTheSubmissionsWallLimit) {
    const Dialogue dialogue = talk("read n", "read n; exit 43");
    EXPECT_EQ(dialogue.submission.ending, Ending::wall_limit);
    EXPECT_TRUE(dialogue.interactor.exited_with(43));
    EXPECT_FALSE(dialogue.interactor_gave_up());
}

TEST_F(Talk, AnInteractorThatHangsIsStopped) {
    EXPECT_EQ(talk("echo 1", "exec sleep 25").interactor.ending, Ending::wall_limit);
}

TEST_F(Talk, BothMayWriteMuchBeforeReading) {
    const Dialogue dialogue = talk("head -c 1000000 /dev/urandom; head -c 1000000 >/dev/null",
                                   "head -c 1000000 /dev/urandom; cat >/dev/null; exit 42");
    EXPECT_TRUE(dialogue.submission.succeeded());
    EXPECT_TRUE(dialogue.interactor.exited_with(42));
    EXPECT_LT(dialogue.transcript.size(), 8192U);
}

TEST_F(Talk, OurOwnStallIsNotTheSubmissionsTime) {
    struct sigaction stall {};
    stall.sa_handler = [](int) { ::sleep(2); };
    ::sigaction(SIGALRM, &stall, nullptr);
    ::ualarm(200'000, 0);
    EXPECT_TRUE(talk("sleep 0.4; echo 1; read n", "read n; echo 2; cat; exit 42").submission.succeeded());
}

TEST_F(Talk, OutputIsLimited) {
    EXPECT_EQ(talk("yes | head -c 64000000", "cat >/dev/null; exit 43").submission.ending, Ending::output_limit);
}

}  // namespace
}  // namespace gavel::test
