// A stress test says passed only of what it checked.
#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

using ::testing::AllOf;

class StressEvidence : public ::testing::Test {
protected:
    // A script that finds the input's first number in $n.
    void script(const std::string& name, const std::string& body) const {
        folder.write(name, "#!/bin/sh\nread n\n" + body + '\n');
    }

    Finished gavel(const std::string& line) const { return run_gavel(split_words(line), {.folder = folder.path()}); }
    Finished stress(const std::string& flags) const { return gavel("stress sol.sh --ref ref.sh " + flags); }

    void SetUp() override { script("sol.sh", "echo $n"); }

    Scratch folder;
    // Not even its least input is plainly small.
    const std::string lists = "--spec 'n in 1..100; a[n] in 1000..9999' ";
};

TEST_F(StressEvidence, AReferenceThatAlwaysCrashesIsAnError) {
    script("ref.sh", "echo no such name: summ >&2; exit 1");
    for (const char* const flags : {"", "--cases 3", "--worst memory --cases 2", "--exhaustive --where 'n == 1'"}) {
        const Finished finished = stress(lists + flags);
        EXPECT_EQ(finished.status, 3) << flags << finished;
        EXPECT_THAT(finished.err, HasSubstr("no such name: summ"));
        EXPECT_THAT(finished.out, Not(HasSubstr("AC")));
    }
    const auto json = stress(lists + "--json").json();
    EXPECT_EQ(json["result"], "error");
    EXPECT_EQ(json["cases"], 20);
    EXPECT_EQ(json["checked"], 0);
}

TEST_F(StressEvidence, AReferenceThatAlwaysTimesOutIsAnError) {
    folder.write("ref.c", "#include <time.h>\nint main(void) { while (clock() < 5 * CLOCKS_PER_SEC) {} }\n");
    const Finished finished = gavel("stress sol.sh --ref ref.c --tool-time-limit 100ms --cases 5 " + lists);
    EXPECT_EQ(finished.status, 3) << finished;
    EXPECT_THAT(finished.err, AllOf(HasSubstr("no answer was checked"), HasSubstr("--tool-time-limit")));
}

TEST_F(StressEvidence, WorstNeedsAnswersPastTheSmallestSize) {
    script("ref.sh", "[ $n = 1 ] && echo $n");
    const Finished refused = stress(lists + "--worst memory --cases 1 --json");
    EXPECT_EQ(refused.status, 3) << refused;
    EXPECT_EQ(refused.json()["result"], "error");
    EXPECT_THAT(refused.err, HasSubstr("the reference answered only at n = 1"));

    script("ref.sh", "[ $n -lt 50 ] && echo $n");
    script("two.sh", "[ $n = 2 ] && n=0; echo $n");
    EXPECT_EQ(gavel("stress two.sh --ref ref.sh --worst memory --cases 1 --no-shrink " + lists).status, 1);
}

// A reference that sleeps is stopped long after the duration, and is then a fault.
TEST_F(StressEvidence, TheDurationCancelsTheReference) {
    folder.write("gen.sh", "#!/bin/sh\necho $1\n");
    script("ref.sh", "[ $n = 1 ] && sleep 20; echo $n");
    const std::string flags = " --gen gen.sh --duration 2s --time-limit 30s -j2 ";
    const Finished empty = stress(flags);
    EXPECT_EQ(empty.status, 3) << empty;
    EXPECT_THAT(empty.err, HasSubstr("no case was finished in time"));

    script("two.sh", "[ $n = 2 ] && n=0; echo $n");
    const Finished found = gavel("stress two.sh --ref ref.sh --no-shrink" + flags);
    EXPECT_EQ(found.status, 1) << found;
    EXPECT_THAT(found.out, HasSubstr("expected 2, got 0"));
}

TEST_F(StressEvidence, TheSolutionStillGetsTheCaseThatTheReferenceWasOn) {
    folder.write("gen.sh", "#!/bin/sh\necho $1\n");
    script("ref.sh", "[ $n = 2 ] && sleep 20; echo $n");
    script("crash.sh", "[ $n = 2 ] && exit 1; echo $n");
    const Finished found =
        gavel("stress crash.sh --ref ref.sh --gen gen.sh --duration 2s --time-limit 30s -j1 --no-shrink");
    EXPECT_EQ(found.status, 1) << found;
    EXPECT_THAT(found.out, HasSubstr("RTE"));
}

TEST_F(StressEvidence, WorstTriesSmallCasesWhereAnAnswerIsMissing) {
    script("ref.sh", "read a rest; [ $a -ge 0 ] && echo $n");
    const Finished refused = stress("--spec 'n in 1..100; a[n] in -9..9' --worst memory --cases 20");
    EXPECT_EQ(refused.status, 3) << refused;
    EXPECT_THAT(refused.err, HasSubstr("the reference ref.sh exited with status 1"));
}

TEST_F(StressEvidence, BlankAnswersOfSmallCasesProveNothing) {
    script("sol.sh", "exit 0");
    script("ref.sh", "[ $n -lt 100 ]");
    const Finished refused = stress("--spec 'n in 1..1000; a[n] in 1..9' --worst memory --cases 10");
    EXPECT_EQ(refused.status, 3) << refused;
    EXPECT_THAT(refused.err, HasSubstr("printed anything"));
}

TEST_F(StressEvidence, ACallThatTheReferenceCannotTakeIsNotTheSolutionsFault) {
    const std::string command = "stress sol.py --ref ref.py --function total --cases 3 --no-shrink ";
    const std::string spec = "--spec 'n in 1..100; a[n] in 1000..9999' ";
    for (const std::string head : {"total(a, b, c)", "other(a)"}) {
        for (const char* const file : {"sol.py", "ref.py"}) folder.write(file, "def " + head + ": return sum(a)\n");
        for (const char* const flags : {"", "--worst memory"}) {
            const Finished refused = gavel(command + spec + flags);
            EXPECT_EQ(refused.status, 3) << head << flags << refused;
            EXPECT_THAT(refused.err, AllOf(HasSubstr("the reference ref.py"), HasSubstr("could not be called")));
        }
    }
}

TEST_F(StressEvidence, ARunOfTheSolutionOutlastsTheDuration) {
    folder.write("gen.sh", "#!/bin/sh\necho $1\n");
    script("late.sh", "exec sleep 1.2");
    for (const std::string flags : {"", "--worst time"}) {
        const Finished found =
            gavel("stress late.sh --ref sol.sh --gen gen.sh --duration 1s --time-limit 30s --no-shrink " + flags);
        EXPECT_EQ(found.status, 1) << flags << found;
        EXPECT_THAT(found.out, HasSubstr("wrong answer on case 1"));
    }
}

TEST_F(StressEvidence, AValidatorThatRejectsEverythingIsNamed) {
    script("ref.sh", "echo $n");
    script("broken.sh", "sleep 0.05; echo no such module >&2; exit 1");
    const Finished finished = stress(lists + "--validator broken.sh --duration 2s");
    EXPECT_EQ(finished.status, 3) << finished;
    EXPECT_THAT(finished.err, AllOf(HasSubstr("broken.sh: no such module"), Not(HasSubstr("--duration"))));
}

TEST_F(StressEvidence, AFailedAssertionIsNoSizeLimit) {
    script("ref.sh", "[ $((n % 2)) = 1 ] || { echo n must be odd >&2; exit 1; }; echo $n");
    script("odd.sh", "[ $n = 1 ] || [ $((n % 2)) = 0 ] || n=0; echo $n");
    const auto json = stress(lists + "--cases 30 --json").json();
    EXPECT_EQ(json["result"], "passed");
    ASSERT_EQ(json["unchecked"].size(), 1U) << json;
    EXPECT_THAT(json["unchecked"][0]["reason"], AllOf(HasSubstr("crashed"), HasSubstr("n must be odd")));
    EXPECT_EQ(json["checked"].get<int>() + json["unchecked"][0]["cases"].get<int>(), 30);
    EXPECT_THAT(stress(lists + "--cases 30").out, AllOf(HasSubstr("passed " + json["checked"].dump() + " cases"),
                                                        HasSubstr("n must be odd"), Not(HasSubstr("too large"))));
    // It crashes for n = 2, and is still asked about n = 3.
    EXPECT_EQ(gavel("stress odd.sh --ref ref.sh --no-shrink " + lists).status, 1);
}

TEST_F(StressEvidence, CasesWaitsForASlowReference) {
    folder.write("ref.c", R"(#include <stdio.h>
#include <unistd.h>
int main(void) { int n; scanf("%d", &n); usleep(500000); printf("%d\n", n); })");
    const auto json =
        gavel("stress sol.sh --ref ref.c --spec 'n in 20..30; a[n] in 1..9' --cases 32 -j8 --json").json();
    EXPECT_EQ(json["checked"], 32) << json;
    EXPECT_TRUE(json["unchecked"].empty());
}

TEST_F(StressEvidence, WithNoAnswerCheckedNothingIsCalledAccepted) {
    script("ref.sh", "[ $n -lt 50 ] && echo $n");
    folder.write("x.txt", "5\n");
    const std::string exhaustive = "stress sol.sh --spec 'n in 1..9' --exhaustive --cases 4 ";
    ASSERT_EQ(gavel(exhaustive + "--restart").status, 0);
    for (const Finished& finished :
         {stress(lists + "--worst memory --cases 1"), gavel("stress sol.sh --replay x.txt"), gavel(exhaustive)}) {
        EXPECT_EQ(finished.status, 0) << finished;
        EXPECT_THAT(finished.out, AllOf(HasSubstr("No crash or broken limit"), Not(HasSubstr("AC"))));
    }
    const auto resumed = gavel(exhaustive + "--json").json();
    EXPECT_EQ(resumed["resumed"], 8);
    EXPECT_EQ(resumed["checked"], 0);
    EXPECT_EQ(resumed["unchecked"][0]["cases"], 9);
}

TEST_F(StressEvidence, TheReferenceAnswersAReplay) {
    folder.write("x.in", "5\n");
    script("ref.sh", "echo $n");
    EXPECT_THAT(stress("--replay x.in").out,
                AllOf(HasSubstr("AC  passed x.in\n  used   "), HasSubstr(" of 2 s, and ")));
    EXPECT_EQ(gavel("stress sol.sh --replay x.in").status, 2);

    folder.write("x.ans", "5\n");
    script("ref.sh", "echo 6");
    EXPECT_THAT(stress("--replay x.in").out, HasSubstr("expected 6, got 5"));
    script("ref.sh", "exit 1");
    EXPECT_EQ(stress("--replay x.in").status, 3);

    folder.write("goal.in", "1 2 3\n4 5 6\n7 0 8\n");
    script("one.sh", "echo 1");
    EXPECT_EQ(gavel("stress puzzle one.sh --replay goal.in --time-limit 5s").status, 0);
}

TEST_F(StressEvidence, AnAnswerThatAnAcceptedSolutionFailsIsNotAdded) {
    folder.write("p/problem.yaml", "name: Echo\nlimits: {time_limit: 5}\n");
    folder.write("p/input.spec", "n in 0..9\n");
    folder.write("p/data/secret/1.in", "4\n");
    folder.write("p/data/secret/1.ans", "4\n");
    script("p/submissions/accepted/right.sh", "echo $n");
    script("zero.sh", "[ $n = 0 ] && n=1; echo $n");
    const Finished refused = gavel("stress p sol.sh --ref zero.sh --add --json");
    EXPECT_TRUE(refused.json()["failure"]["added"].is_null()) << refused;
    EXPECT_THAT(refused.err, AllOf(HasSubstr("not added"), HasSubstr("right.sh")));
    EXPECT_EQ(list_folder(folder / "p/data/secret").size(), 2U);

    const Finished added = gavel("stress p zero.sh --add --json");
    EXPECT_EQ(folder.read(added.json()["failure"]["added"].get<std::string>()), "0\n") << added;
}

}  // namespace
}  // namespace gavel::test
