#include "checker/grade/runner.h"

#include <atomic>
#include <thread>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

Problem in_memory(const std::vector<std::pair<std::string, std::string>>& tests) {
    Problem problem;
    problem.rules.limits.cpu = std::chrono::seconds(30);
    for (const auto& [input, answer] : tests) {
        problem.tests.push_back({.name = std::to_string(problem.tests.size()),
                                 .in_memory = std::make_shared<const Case>(Case{Blob::of(input), Blob::of(answer)})});
    }
    return problem;
}

class Runners : public ::testing::Test {
protected:
    // Sleeps for as many seconds as its input says, and prints that number.
    Program sleeper() {
        const std::string text =
            "#include <stdio.h>\n#include <unistd.h>\n"
            "int main(void) { unsigned n = 0; if (scanf(\"%u\", &n) == 1) sleep(n); printf(\"%u\", n); }";
        return engine.builder.build({"sleeper", "c", "main.c", {}, {{"main.c", text}}}).program.value();
    }

    Engine engine{{}, [](const std::string&) {}};
};

TEST_F(Runners, OneOfTwoJobsOnDifferentProblemsIsCancelledAndTheOtherGoesOn) {
    const Problem endless = in_memory({{"0", "0"}, {"55", "55"}, {"55", "55"}, {"0", "0"}});
    const Problem quick = in_memory({{"1", "1"}, {"0", "7"}, {"0", "0"}});
    const Runner first(engine, endless, nullptr, 2);
    const Runner second(engine, quick, nullptr, 1);
    Cancellation cancellation;
    std::atomic<int> started{0};
    std::atomic<int> results{0};
    std::atomic<int> endings{0};
    Job cancelled = first.job_for(sleeper());
    cancelled.cancellation = &cancellation;
    cancelled.wanted = [&](std::size_t) { return ++started > 0; };
    cancelled.on_result = [&](std::size_t, const TestResult&) { ++results; };
    cancelled.on_end = [&] { ++endings; };
    std::vector<Verdict> verdicts;
    Job going_on = second.job_for(sleeper());
    going_on.on_result = [&](std::size_t, const TestResult& result) {
        verdicts.push_back(result.verdict);
        EXPECT_TRUE(eventually([&] { return started >= 3; }));
        cancellation.cancel();
    };
    {
        const std::jthread other([&] { first.run(cancelled); });
        second.run(going_on);
    }
    EXPECT_THAT(verdicts, ::testing::ElementsAre(Verdict::AC, Verdict::WA, Verdict::AC));
    EXPECT_EQ(results, 1);
    EXPECT_EQ(endings, 1);
    EXPECT_EQ(first.run_test(first.job_for(sleeper()), 3).verdict, Verdict::AC);
}

TEST_F(Runners, ATestInMemoryAndOneInFilesShareAResult) {
    const Scratch scratch;
    const std::string input = "0 " + scratch.path().string();  // so that no earlier run has it
    const Problem held = in_memory({{input, "0"}});
    Problem on_disk = in_memory({});
    on_disk.tests.push_back({"other name", scratch.write("1.in", input), scratch.write("1.ans", "0")});
    const auto was_stored = [&](const Problem& problem) {
        Store store(engine.warn);
        const Runner runner(engine, problem, &store, 1);
        return runner.run_test(runner.job_for(sleeper()), 0).stored;
    };
    EXPECT_FALSE(was_stored(held));
    EXPECT_TRUE(was_stored(on_disk));
}

TEST_F(Runners, ABuildThatIsDamagedWhileInUseGivesAJudgeError) {
    const Scratch scratch;
    const Problem problem = in_memory({{"", ""}});
    const Runner runner(engine, problem, nullptr, 1);
    // The path makes a build that no other test shares.
    const Job job =
        runner.job_for(engine.build({scratch.write("a.py", "# " + scratch.path().string())}).program.value());
    ASSERT_EQ(runner.run_test(job, 0).verdict, Verdict::AC);
    fs::remove(job.program.built_files->front().first);
    const TestResult result = runner.run_test(job, 0);
    EXPECT_EQ(result.verdict, Verdict::JE);
    EXPECT_THAT(result.message, HasSubstr("damaged while in use"));
}

}  // namespace
}  // namespace gavel::test
