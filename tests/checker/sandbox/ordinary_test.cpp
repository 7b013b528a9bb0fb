#include <sched.h>

#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

struct OrdinaryProgram {
    std::string language;
    std::string tool;
    std::string file;
};

class Ordinary : public ::testing::TestWithParam<std::tuple<std::string, OrdinaryProgram>> {};

TEST_P(Ordinary, ThreadsTimersFilesAndPipesWork) {
    const auto& [level, sample] = GetParam();
    if (!host_offers(level)) GTEST_SKIP() << "this host cannot give " << level << " isolation";
    if (run({"sh", "-c", "command -v \"$0\"", sample.tool}).status != 0) GTEST_SKIP() << sample.tool << " is missing";
    const Finished finished = run_gavel({"run", "--isolation", level, "--time-limit", "20", "--language",
                                         sample.language, program("ordinary/" + sample.file)});
    EXPECT_EQ(finished.out, "threads\ntimers\nfiles\npipes\n") << finished;
    EXPECT_EQ(finished.status, 0) << finished;
}

const OrdinaryProgram ordinary_programs[] = {{"c", "gcc", "ordinary.c"},
                                             {"cpp", "g++", "ordinary.cpp"},
                                             {"python3", "python3", "ordinary.py"},
                                             {"pypy3", "pypy3", "ordinary.py"},
                                             {"java", "javac", "Ordinary.java"},
                                             {"rust", "rustc", "ordinary.rs"},
                                             {"javascript", "node", "ordinary.js"},
                                             {"go", "go", "ordinary.go"}};

INSTANTIATE_TEST_SUITE_P(
    , Ordinary, ::testing::Combine(::testing::Values("full", "restricted"), ::testing::ValuesIn(ordinary_programs)),
    [](const auto& info) { return std::get<0>(info.param) + '_' + std::get<1>(info.param).language; });

class Confined : public ::testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (!host_offers(GetParam())) GTEST_SKIP() << "this host cannot give " << GetParam() << " isolation";
    }

    static nlohmann::json result_of(const std::string& file, const std::string& words = "") {
        Words line = split_words("run --json --time-limit 20 --isolation " + GetParam());
        line.push_back(file);
        for (const std::string& word : split_words(words)) line.push_back(word);
        return run_gavel(line).json();
    }

    static std::string message_of(const std::string& file, const std::string& words = "") {
        return result_of(file, words).value("message", "");
    }

    Scratch scratch;
};

TEST_P(Confined, AFailureNamesWhatWasRefusedAndTheFlag) {
    const std::string silent = scratch.write("silent.c", "#include <unistd.h>\nint main() { return fork() < 0; }");
    EXPECT_EQ(message_of(silent),
              "exited with status 1 (the sandbox had refused it a new process, which --processes N allows)");
    EXPECT_EQ(result_of(silent, "--processes 2")["verdict"], "AC");
    const std::string socket = scratch.write(
        "socket.c", "#include <sys/socket.h>\nint main() { return socket(AF_INET, SOCK_STREAM, 0) < 0; }");
    EXPECT_THAT(message_of(socket), HasSubstr("a network socket, which only --isolation none allows"));
    for (const char* way : {"memfd", "sysv", "shared"}) {
        EXPECT_THAT(message_of(program("hide_memory.c"), way), HasSubstr("shared memory")) << way;
    }
    EXPECT_THAT(message_of(program("pair.c"), "descriptor"), HasSubstr("a system call"));
    const std::string threads = scratch.write("threads.py", R"(import threading, time
for _ in range(100): threading.Thread(target=time.sleep, args=[5], daemon=True).start()
time.sleep(5))");
    EXPECT_THAT(message_of(threads), HasSubstr("--processes N"));
}

TEST_P(Confined, AFailureOfItsOwnIsNotBlamedOnTheSandbox) {
    const std::string script = scratch.write("a.py", "import os, pwd\npwd.getpwall()\nos.cpu_count()\nexit(9)");
    EXPECT_EQ(message_of(script), "exited with status 9");
}

TEST_P(Confined, AProgramMayAskWhoItIs) {
    EXPECT_EQ(result_of(scratch.write("a.py", "import getpass\nprint(getpass.getuser())"))["stdout"], "nobody\n");
    if (run({"sh", "-c", "command -v node"}).status != 0) GTEST_SKIP() << "node is missing";
    const auto result = result_of(scratch.write("a.js", "console.log(require('os').userInfo().username)"));
    if (GetParam() == "full") {
        EXPECT_EQ(result["stdout"], "nobody\n") << result;
    } else if (result["verdict"] != "AC") {  // some name services know root without a file
        EXPECT_THAT(result.value("message", ""), HasSubstr("list of users")) << result;
    }
}

TEST_P(Confined, ASmallAnonymousMapIsAllowedAndCounted) {
    const auto result = result_of(scratch.write("a.py", "import mmap\nmmap.mmap(-1, 30 << 20).write(b'x')"));
    EXPECT_EQ(result["verdict"], "AC") << result;
    EXPECT_GT(result["memory_kib"], 30 << 10);
}

TEST_P(Confined, ARefusalBelongsToOneRun) {
    scratch.write("t/1.in", "f");
    scratch.write("t/1.ans", "");
    scratch.write("t/2.in", "x");
    scratch.write("t/2.ans", "");
    const std::string source = scratch.write(
        "a.c", "#include <stdio.h>\n#include <unistd.h>\nint main() { return getchar() == 'f' ? fork() == 0 : 9; }");
    const Finished graded = run_gavel({"grade", scratch / "t", source, "--isolation", GetParam(), "--jobs", "1"});
    EXPECT_THAT(graded.out, HasSubstr("exited with status 9")) << graded;
    EXPECT_THAT(graded.out, Not(HasSubstr("refused")));
}

TEST_P(Confined, SharedLocksWorkOrTheLevelIsNamed) {
    const auto result = result_of(scratch.write("pool.py", R"(from multiprocessing.pool import ThreadPool
with ThreadPool(2) as pool: print(sum(pool.map(int, '23'))))"));
    if (GetParam() == "full") {
        EXPECT_EQ(result["stdout"], "5\n") << result;
    } else {
        EXPECT_THAT(result.value("message", ""), HasSubstr("restricted isolation has no /tmp or /dev/shm")) << result;
    }
}

TEST_P(Confined, ASanitizedProgramPassesUnlessItIsAtFault) {
    const std::string source = scratch.write(
        "a.c", "#include <stdlib.h>\nint main(int n, char** v) { volatile char* p = malloc(2); p[n] = 1; return 0; }");
    EXPECT_EQ(result_of(source, "--compile-flags -fsanitize=address")["verdict"], "AC");
    EXPECT_THAT(result_of(source, "--compile-flags -fsanitize=address more").value("stderr", ""),
                HasSubstr("heap-buffer-overflow"));
}

// A host with no such vectors answers EINVAL, which is not the filter's answer.
TEST_P(Confined, TheLengthOfArmsVectorsCanBeAsked) {
    const std::string source = scratch.write("a.c",
                                             "#include <errno.h>\n#include <sys/prctl.h>\nint main() { return "
                                             "prctl(PR_SVE_GET_VL) < 0 && errno != EINVAL; }");
    EXPECT_EQ(result_of(source)["verdict"], "AC");
}

TEST_P(Confined, TwoProcessorsAreShownOnAnyHost) {
    const std::string script = scratch.write("a.py", R"(import os
print(os.environ['OMP_NUM_THREADS'], os.environ['GOMAXPROCS'], os.sysconf('SC_NPROCESSORS_ONLN')))");
    Words pinned = gavel_argv({"run", "--isolation", GetParam(), script});
    pinned.insert(pinned.begin(), {"taskset", "-c", std::to_string(::sched_getcpu())});
    const Finished finished = run(pinned);
    EXPECT_THAT(finished.out, ::testing::StartsWith(GetParam() == "full" ? "2 2 2\n" : "2 2 ")) << finished;
}

INSTANTIATE_TEST_SUITE_P(, Confined, ::testing::Values("full", "restricted"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace gavel::test
