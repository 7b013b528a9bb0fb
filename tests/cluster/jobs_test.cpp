#include "tests/cluster/farm.h"

namespace gavel::test {
namespace {

class Jobs : public Farm {
protected:
    // Returns the workers' report.
    json expect_same_as_local(const Words& arguments, int status) {
        const Finished here = local(arguments);
        const Finished there = remote(arguments);
        EXPECT_EQ(here.status, status) << here;
        EXPECT_EQ(there.status, status) << there;
        EXPECT_EQ(verdicts_in(there.json()), verdicts_in(here.json()));
        return there.json();
    }

    static Words column(const json& report, const char* key) {
        Words values;
        for (const json& each : report.at("submissions")) values.push_back(each[key].is_null() ? "" : each[key]);
        return values;
    }

    std::vector<Path> received_by(const std::string& worker) const {
        return list_folder(scratch / (worker + "-cache/gavel/files"));
    }
};

TEST_F(Jobs, AClassGetsTheVerdictsOfALocalRunAndLeavesNoStream) {
    start_two_workers();
    write_doubling_tests(4);
    write_doubler("class/a.c");
    write_doubler("class/b.c", "if (n == 3) n++;");
    write_doubler("class/c.c", "if (n == 2) abort();");
    write_doubler("class/d.c", "while (n == 1 && clock() < 5 * CLOCKS_PER_SEC) {}");
    write_doubler("class/e.c",
                  "if (n == 4) for (volatile char* p = malloc(99 << 20); n < 99 << 20; n += 4096) p[n] = 1;");
    write_doubler("class/f.c", "this is not C");
    scratch.write("class/g \xC3\xA9\xFF.py", "print(2 * int(input()))\n");
    const Words command{"grade", "tests", "class", "--time-limit", "0.5", "--memory-limit", "48"};

    const json report = expect_same_as_local(command, 1);
    EXPECT_EQ(column(report, "verdict"), (Words{"AC", "WA", "RTE", "TLE", "MLE", "CE", "AC"}));
    EXPECT_THAT(column(report, "worker"), testing::Each(testing::AnyOf("ann", "bob")));
    EXPECT_EQ(report["submissions"][1]["tests"].size(), 3);
    EXPECT_EQ(report["submissions"][1]["tests"][2]["message"], "line 1: expected 6, got 8");
    EXPECT_EQ(report["submissions"][0]["tests"][0]["stored"], false) << "a local timing was taken for a worker's";
    EXPECT_EQ(report["isolation"], strongest_isolation());
    EXPECT_EQ(streams(), Words{});

    EXPECT_EQ(expect_same_as_local(command + Words{"--all"}, 1)["submissions"][1]["tests"].size(), 4);
}

TEST_F(Jobs, ARegradeRunsOnlyTheNewTest) {
    start_two_workers();
    write_doubling_tests(2);
    const Words command{"grade", "tests", write_doubler("a.c"), write_doubler("b.c")};
    ASSERT_EQ(remote(command).status, 0);
    write_doubling_tests(3);
    const json report = remote(command).json();
    for (const json& submission : report["submissions"]) {
        ASSERT_EQ(submission["tests"].size(), 3);
        EXPECT_EQ(submission["tests"][1]["stored"], true);
        EXPECT_EQ(submission["tests"][2]["stored"], false);
    }
}

TEST_F(Jobs, TheCommandLineChangesWhatWorkersDo) {
    start_two_workers();
    write_doubling_tests(2);
    const std::string near = write_doubler("near.c", "printf(\"%ld.001\\n\", 2 * n); return 0;");
    const std::string flagged = write_doubler("flagged.c", "n += OFFSET;");
    scratch.write("lenient.py", "import sys\nsys.exit(0 if '.' in open(sys.argv[2]).read() else 1)\n");
    expect_same_as_local({"grade", "tests", near}, 1);
    expect_same_as_local({"grade", "tests", near, "--compare", "float_tolerance 0.01", "--time-scale", "3"}, 0);
    expect_same_as_local({"grade", "tests", near, "--checker", "lenient.py"}, 0);
    expect_same_as_local({"grade", "tests", flagged, "--compile-flags", "-DOFFSET=0"}, 0);

    const Finished broken = remote({"grade", "tests", near, "--checker", write_doubler("broken.c", "not C")});
    EXPECT_EQ(broken.status, 3);
    EXPECT_THAT(broken.err, HasSubstr("the checker broken.c does not compile"));
    EXPECT_EQ(streams(), Words{});
}

TEST_F(Jobs, GroupsTestFilesAndAnInferredLimitTravel) {
    start_two_workers();
    scratch.write("p/problem.yaml", "problem_format_version: 2025-09\nname: P\ntype: scoring\n");
    write_doubling_tests(2, "p/data/secret/a");
    write_doubling_tests(4, "p/data/secret/b");
    scratch.write("p/data/secret/a/test_group.yaml", "max_score: 30\n");
    scratch.write("p/data/secret/b/test_group.yaml", "max_score: 70\n");
    scratch.write("p/data/secret/a/2.files/extra.txt", "x");
    scratch.write("p/include/c/table.txt", "x");
    write_doubler("p/submissions/accepted/right.c");
    const json report =
        expect_same_as_local({"grade", "p", write_doubler("a.c", "n += n == 3 || access(\"table.txt\", R_OK);"),
                              write_doubler("b.c", "n += !access(\"extra.txt\", R_OK);")},
                             1);
    EXPECT_EQ(report["submissions"][0]["score"], 30);
    EXPECT_EQ(report["submissions"][1]["score"], 70);
    EXPECT_EQ(report["submissions"][0]["limits"]["cpu_ms"], 1000);
}

TEST_F(Jobs, AnInteractorTravels) {
    start_two_workers();
    scratch.write("p/problem.yaml", "validation: custom interactive\nlimits: {time_limit: 5}\n");
    write_doubling_tests(2, "p/data/secret");
    scratch.write("p/output_validators/talk/talk.py",
                  "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\n"
                  "sys.exit(42 if int(input()) == 2 * n else 43)\n");
    const json report = expect_same_as_local({"grade", "p", write_doubler("a.c"), write_doubler("b.c", "n--;")}, 1);
    EXPECT_EQ(column(report, "verdict"), (Words{"AC", "WA"}));
}

TEST_F(Jobs, TestsThatAPolygonPackageOnlyDescribesTravel) {
    start_two_workers();
    scratch.write("p/problem.xml", R"(<problem short-name="p"><judging><testset name="tests">
        <time-limit>3000</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="generated" cmd="gen 5"/><test method="generated" cmd="gen 7"/></tests></testset></judging>
        <files><executables><executable><source path="files/gen.py" type="python.3"/></executable></executables></files>
        <assets><solutions><solution tag="main"><source path="solutions/main.c" type="c.gcc"/></solution></solutions>
        </assets></problem>)");
    scratch.write("p/files/gen.py", "import sys\nprint(sys.argv[1])\n");
    write_doubler("p/solutions/main.c");
    const json report = expect_same_as_local({"grade", "p", write_doubler("a.c", "if (n == 7) n++;")}, 1);
    EXPECT_EQ(report["submissions"][0]["tests"][1]["message"], "line 1: expected 14, got 16");
}

TEST_F(Jobs, TwoClientsAtOnceDoNotMix) {
    start_two_workers();
    write_doubling_tests(3, "first");
    scratch.write("second/1.in", "1\n");
    scratch.write("second/1.ans", "4\n");
    for (const char* name : {"class/a.c", "class/c.c"}) write_doubler(name, "usleep(300000);");
    for (const char* name : {"class/b.c", "class/d.c"}) write_doubler(name, "usleep(300000); n *= 2;");
    Process first(queued({"grade", "first", "class"}), home_of("one"));
    Process second(queued({"grade", "second", "class"}), home_of("two"));
    EXPECT_TRUE(eventually([&] { return streams().size() == 2; }));
    EXPECT_EQ(column(first.wait().json(), "verdict"), (Words{"AC", "WA", "AC", "WA"}));
    EXPECT_EQ(column(second.wait().json(), "verdict"), (Words{"WA", "AC", "WA", "AC"}));
    EXPECT_EQ(streams(), Words{});
}

TEST_F(Jobs, A20MegabyteTestArrivesWholeAndADamagedCopyIsFetchedAgain) {
    start_server();
    start_worker("ann");
    std::string input;
    input.resize(20'000'001);
    std::uint32_t state = 1;
    std::uint32_t digest = 0;
    for (char& byte : input) {
        state = state * 1664525U + 1013904223U;
        byte = static_cast<char>(state >> 24U);
        digest = digest * 31 + (state >> 24U);
    }
    scratch.write("big/1.in", input);
    scratch.write("big/1.ans", std::to_string(digest));
    scratch.write("sum.c",
                  "#include <stdio.h>\nint main(void) { unsigned d = 0; int c;\n"
                  "while ((c = getchar_unlocked()) != EOF) d = d * 31 + c; printf(\"%u\", d); }");
    const Words command{"grade", "big", "sum.c", "--raw-input", "--time-limit", "10"};
    ASSERT_EQ(remote(command).status, 0);

    const Path copy = std::ranges::max(received_by("ann"), {}, [](const Path& file) { return fs::file_size(file); });
    const Blob cached = Blob::open(copy);
    ASSERT_EQ(remote(command).status, 0);
    EXPECT_TRUE(fs::equivalent(copy, fmt::format("/proc/self/fd/{}", cached.fd()))) << "it was sent twice";

    input[10'000'000] ^= 1;
    write_file(copy, input);
    EXPECT_EQ(remote(command).status, 0);
}

TEST_F(Jobs, AWorkersCacheIsCapped) {
    start_server();
    start_worker("ann", {}, {"GAVEL_CACHE_SIZE=3MB"});
    const Words command{"grade", "tests", write_doubler("a.c")};
    write_doubling_tests(1);
    for (const char filler : {'a', 'b', 'c'}) {
        scratch.write("tests/1.in", "1 " + std::string(2 << 20, filler));
        EXPECT_EQ(remote(command).status, 0);
    }
    EXPECT_TRUE(eventually([&] {
        std::error_code gone;
        const auto is_large = [&](const Path& file) { return fs::file_size(file, gone) > 1 << 20; };
        return std::ranges::count_if(received_by("ann"), is_large) == 1;
    }));
    scratch.write("tests/1.in", "1 " + std::string(4 << 20, 'd'));
    const Finished refused = remote(command);
    EXPECT_EQ(refused.status, 3);
    EXPECT_THAT(refused.err, HasSubstr("GAVEL_CACHE_SIZE"));
}

TEST_F(Jobs, AJobGoesToAWorkerThatHasItsLanguage) {
    start_server();
    start_worker("sea", {"--languages", "c"});
    write_doubling_tests(1);
    scratch.write("b.py", "print(2 * int(input()))\n");
    const Words command{"grade", "tests", write_doubler("a.c"), "b.py", "--no-cache"};

    const Finished lacking = remote(command + Words{"--queue-wait", "2"});
    EXPECT_EQ(lacking.status, 3);
    EXPECT_EQ(column(lacking.json(), "verdict"), (Words{"AC", "JE"}));
    EXPECT_THAT(lacking.err, HasSubstr("no worker has python3"));
    EXPECT_THAT(remote({"grade", "tests", "a.c", "--checker", "b.py", "--queue-wait", "2"}).err,
                HasSubstr("no worker has python3, which the problem needs"));

    start_worker("snake", {"--languages", "python3"});
    EXPECT_EQ(column(remote(command).json(), "worker"), (Words{"sea", "snake"}));

    scratch.write("client-config/gavel/languages.yaml", "version: 1\nlanguages:\n  c:\n    flags: [-O0]\n");
    EXPECT_EQ(column(remote(command + Words{"--queue-wait", "2"}).json(), "verdict"), (Words{"JE", "AC"}));
}

TEST_F(Jobs, AWorkerGradesAndStressesAFunction) {
    start_server();
    start_worker("ann", {"--languages", "python3"});
    scratch.write("tests/1.in", "top((3, 1))\n");
    scratch.write("tests/1.ans", "3\n");
    scratch.write("top.py", "def top(a):\n    return max(a + (0,))\n");
    scratch.write("first.py", "def top(a):\n    return a[0]\n");
    EXPECT_EQ(column(remote({"grade", "tests", "first.py", "--function", "top"}).json(), "verdict"), Words{"AC"});
    const Finished found = remote(
        {"stress", "tests", "first.py", "--function", "top", "--ref", "top.py", "--spec", "n in 1..5; a[n] in 1..9"});
    EXPECT_EQ(found.status, 1) << found;
    EXPECT_THAT(found.out, HasSubstr("top((1, 2)) returned 1, expected 2"));
}

TEST_F(Jobs, ResultsRecordTheIsolationThatTheyRanUnder) {
    if (!host_offers("full")) GTEST_SKIP() << "this host cannot give full isolation";
    start_server();
    start_worker("lax", {"--isolation", "none", "--languages", "c"});
    start_worker("strict", {"--languages", "python3"});
    write_doubling_tests(1);
    scratch.write("b.py", "print(2 * int(input()))\n");
    const Words command{"grade", "tests", write_doubler("a.c"), "b.py"};
    const Finished mixed = remote(command);
    EXPECT_EQ(column(mixed.json(), "isolation"), (Words{"none", "full"}));
    EXPECT_EQ(mixed.json()["isolation"], "none");
    EXPECT_THAT(mixed.err, HasSubstr("the worker lax runs programs with isolation \"none\""));
    EXPECT_EQ(column(remote(command + Words{"--isolation", "full", "--queue-wait", "2"}).json(), "verdict"),
              (Words{"JE", "AC"}));
    EXPECT_EQ(remote({"stress", "puzzle", "a.c", "--no-shrink"}).json()["isolation"], "none");
}

TEST_F(Jobs, ASubmissionReachesNeitherTheCacheNorTheCredentials) {
    if (strongest_isolation() == "none") GTEST_SKIP() << "this host has no isolation";
    start_server("authorization { token: sesame }");
    start_worker("ann", {"--queue-token-file", scratch.write("token", "sesame\n")}, {"GAVEL_QUEUE_TOKEN=sesame"});
    scratch.write("tests/1.in", scratch / "ann-cache/gavel/files" + '\n' + scratch / "token" + '\n');
    scratch.write("tests/1.ans", "False False False False\n");
    scratch.write("look.py", R"(import os, stat
def is_socket(fd):
    try:
        return stat.S_ISSOCK(os.fstat(fd).st_mode)
    except OSError:
        return False
def opens(path):
    try:
        return os.open(path, os.O_RDONLY) >= 0
    except OSError:
        return False
print(opens(input()), opens(input()), "sesame" in str(os.environ), any(map(is_socket, range(200))))
)");
    const Finished finished = remote({"grade", "tests", "look.py", "--queue-token-file", "token"});
    EXPECT_EQ(finished.status, 0) << finished;
}

TEST_F(Jobs, StressFindsTheFailureOfALocalRunAndCancelsTheRest) {
    start_two_workers();
    const std::string solution = source_folder() / "problems/puzzle/submissions/wrong_answer/depth_cap.c";
    const Words command{"stress", "puzzle", solution, "--exhaustive", "--seed", "5", "--no-shrink"};
    const Finished there = remote(command);
    const json here = local(command).json();
    ASSERT_EQ(there.status, 1) << there;
    for (const char* key : {"cases", "classes"}) EXPECT_EQ(there.json()[key], here[key]);
    for (const char* key : {"verdict", "input", "expected", "output"}) {
        EXPECT_EQ(there.json()["failure"][key], here["failure"][key]);
    }
    EXPECT_THAT(there.json()["failure"]["worker"].get<std::string>(), testing::AnyOf("ann", "bob"));
    EXPECT_EQ(streams(), Words{});
}

TEST_F(Jobs, StressWithAGeneratorCountsEveryCaseOnce) {
    start_two_workers();
    scratch.write("gen.c", "#include <stdio.h>\nint main(int argc, char** argv) { puts(argv[1]); }\n");
    const Words command{"stress", "--gen", "gen.c", "--ref", write_doubler("ref.c"), "--cases", "300"};

    const json passed = remote(command + Words{write_doubler("right.c"), "--worst", "memory"}).json();
    EXPECT_EQ(passed["result"], "passed");
    EXPECT_EQ(passed["cases"], 300);
    EXPECT_FALSE(passed["workers"].empty());
    EXPECT_FALSE(passed["worst"].is_null());

    const json failed = remote(command + Words{write_doubler("wrong.c", "n += n % 7 == 0;"), "--keep-going"}).json();
    EXPECT_EQ(failed["failures"], 42);
    EXPECT_EQ(failed["failure"]["original_input"], "7\n");

    const Finished invalid =
        remote(command + Words{"right.c", "--validator", write_doubler("check.c", "return n == 40;")});
    EXPECT_EQ(invalid.status, 3);
    EXPECT_EQ(invalid.json()["cases"], 39);
    EXPECT_THAT(invalid.err, HasSubstr("seed 40"));
}

TEST_F(Jobs, ASpecTravelsToTheWorkers) {
    start_two_workers();
    scratch.write("input.spec", "n in 1..1e6");
    const Words command{"stress", "--spec", "input.spec", "--ref", write_doubler("ref.c"), "--cases", "100"};
    const json passed = remote(command + Words{write_doubler("right.c"), "--where", "n <= 5000"}).json();
    EXPECT_EQ(passed["checked"], 100);
    EXPECT_FALSE(passed["workers"].empty());

    const Words failing = command + Words{write_doubler("wrong.c", "n += n >= 777;")};
    const json failure = remote(failing).json()["failure"];
    EXPECT_EQ(failure["input"], "777\n");
    EXPECT_EQ(failure["original_input"], local(failing).json()["failure"]["original_input"]);
}

TEST_F(Jobs, WorkersSayWhichAnswersTheyCouldNotCheck) {
    start_two_workers();
    const Words command{"stress", write_doubler("right.c"), "--spec", "n in 1000..9999", "--cases", "30", "--ref"};
    const Finished broken = remote(command + Words{write_doubler("broken.c", "return 7;")});
    EXPECT_EQ(broken.status, 3) << broken;
    EXPECT_THAT(broken.err, HasSubstr("exited with status 7"));

    const Finished slow = remote(
        command + Words{write_doubler("slow.c", "while (clock() < CLOCKS_PER_SEC) {}"), "--tool-time-limit", "20ms"});
    EXPECT_EQ(slow.status, 3) << slow;
    EXPECT_THAT(slow.out + slow.err, HasSubstr("no answer was checked"));

    const json partly = remote(command + Words{write_doubler("even.c", "if (n % 2) return 7;")}).json();
    EXPECT_EQ(partly["result"], "passed");
    EXPECT_LT(partly["checked"], 30);
    EXPECT_THAT(partly["unchecked"].at(0)["reason"], HasSubstr("exited with status 7"));
}

TEST_F(Jobs, InputsThatCannotTravelAreRefusedByName) {
    start_two_workers();
    scratch.write("p/problem.yaml", "limits: {time_limit: 2}\n");
    scratch.write("p/data/secret/1.in", "4\n");
    scratch.write("p/data/secret/1.ans", "8\n");
    const Words command{"stress", "p", write_doubler("right.c"), "--ref", "right.c", "--cases", "20"};
    const Finished from_tests = remote(command);
    EXPECT_EQ(from_tests.status, 2);
    EXPECT_THAT(from_tests.err, HasSubstr("the stored tests of p cannot go to workers"));

    scratch.write("p/input_validators/small.ctd", "INT(1, 9) NEWLINE\n");
    EXPECT_EQ(remote(command).json()["checked"], 20);
    const Finished filtered = remote(command + Words{"--spec", "n in 1..99"});
    EXPECT_EQ(filtered.status, 2);
    EXPECT_THAT(filtered.err, HasSubstr("small.ctd must filter the cases"));
}

TEST_F(Jobs, TheLimitOnASourcesSizeHolds) {
    start_server();
    start_worker("ann");
    scratch.write("p/problem.yaml", "limits: {time_limit: 2, code: 1}\n");
    write_doubling_tests(1, "p/data/secret");
    const Words command{"grade", "p", write_doubler("a.c"), write_doubler("b.c", std::string(2000, ' '))};
    EXPECT_EQ(column(expect_same_as_local(command, 1), "verdict"), (Words{"AC", "CE"}));
}

}  // namespace
}  // namespace gavel::test
