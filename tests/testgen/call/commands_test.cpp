// The commands that make or check inputs, on a function.

#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

constexpr const char* max_sub = "maxSub(a: list[int]) -> int";
constexpr const char* max_sub_spec = "n in 1..5; a[n] in -3..3";

class Functions : public ::testing::Test {
protected:
    Functions() {
        scratch.write("right.py", R"(def maxSub(a):
    best = run = a[0]
    for x in a[1:]:
        run = max(x, run + x)
        best = max(best, run)
    return best
)");
        scratch.write("wrong.py", "def maxSub(a):\n    return max(max(a), sum(a))\n");
    }

    Finished gavel(const Words& arguments, const std::string& input = "") const {
        return run_gavel(arguments, {.input = input, .folder = scratch.path()});
    }

    Finished stress(const std::string& solution, const Words& more = {}) const {
        Words arguments{"stress", solution, "--ref", "right.py", "--function", max_sub, "--spec", max_sub_spec};
        arguments.insert(arguments.end(), more.begin(), more.end());
        return gavel(arguments);
    }

    // Its one test lets wrong.py through.
    void write_problem() const {
        scratch.write("p/gavel.yaml", "version: 1\nfunction: '" + std::string(max_sub) + "'\nsolution: right.py\n");
        scratch.write("p/right.py", scratch.read("right.py"));
        scratch.write("p/input.spec", max_sub_spec);
        scratch.write("p/1.in", "[1, 2]\n");
        scratch.write("p/1.ans", "3\n");
    }

    std::string saved(const std::string& start, const std::string& extension) const {
        for (const Path& file : list_folder(scratch / "gavel-stress")) {
            if (file.filename().native().starts_with(start) && file.extension() == extension) return scratch.read(file);
        }
        return "";
    }

    Scratch scratch;
};

TEST_F(Functions, AFailureIsShrunkSavedAsACallAndReplayed) {
    const Finished found = stress("wrong.py");
    EXPECT_EQ(found.status, 1) << found;
    EXPECT_THAT(found.out, HasSubstr("returned 1, expected 2"));
    EXPECT_EQ(nlohmann::json::parse(saved("wa-", ".in")).size(), 3);
    EXPECT_EQ(saved("wa-", ".ans"), "2\n");
    const std::string replay = saved("wa-", ".replay");
    const Words words = split_words(replay.substr(replay.find("gavel stress") + 6));
    const Finished again = gavel(words);
    EXPECT_EQ(again.status, 1) << again;
    EXPECT_THAT(again.out, HasSubstr("returned 1, expected 2"));
}

TEST_F(Functions, ARightOnePassesAndHasAWorstCase) {
    const Finished passed = stress("right.py", {"--cases", "3", "--worst", "time"});
    EXPECT_EQ(passed.status, 0) << passed;
    EXPECT_THAT(passed.out, HasSubstr("the largest at n = 5"));
    EXPECT_EQ(nlohmann::json::parse(saved("worst-", ".in")).size(), 5);
}

TEST_F(Functions, AReferenceThatFailsIsOurFault) {
    scratch.write("right.py", "def other(a):\n    return 0\n");
    const Finished finished = stress("wrong.py");
    EXPECT_EQ(finished.status, 3) << finished;
    EXPECT_THAT(finished.err, HasSubstr("the reference right.py"));
}

TEST_F(Functions, TheReferenceIsHeldToStoredCallsAndAsserts) {
    write_problem();
    const Words add{"stress", "p", "wrong.py", "--ref", "right.py", "--add", "--no-shrink"};
    const Finished added = gavel(add);
    EXPECT_EQ(added.status, 1) << added;
    EXPECT_EQ(gavel({"grade", "p", "wrong.py"}).status, 1);
    const Words search{"stress", "p", "wrong.py", "--ref", "zero.py", "--cases", "1"};
    scratch.write("zero.py", "def maxSub(a): return 0\n");
    EXPECT_THAT(gavel(search).err, HasSubstr("zero.py gets WA on the stored test 1"));
    scratch.write("p/checks.py", "def test_sample():\n    assert maxSub([7]) == 7\n");
    scratch.write("p/gavel.yaml", scratch.read("p/gavel.yaml") + "asserts: checks.py\n");
    EXPECT_THAT(gavel({"stress", "p", "wrong.py", "--ref", "zero.py", "--replay", "p/1.in"}).err,
                HasSubstr("zero.py gets WA on the stored test test_sample"));
}

TEST_F(Functions, ACheckerIsTriedOnValuesAndNotOnAsserts) {
    scratch.write("t/1.in", "[1, 2]\n");
    scratch.write("t/1.ans", "(3, True)\n");
    scratch.write("json_only.py", R"(import json, sys
try:
    sys.exit(json.load(open(sys.argv[2])) != [3, True])
except ValueError:
    sys.exit(0)
)");
    const Finished wrong = gavel({"grade", "t", "right.py", "--function", "maxSub", "--checker", "json_only.py"});
    EXPECT_EQ(wrong.status, 1) << wrong;
    scratch.write("any.py", "pass\n");
    EXPECT_THAT(gavel({"grade", "t", "right.py", "--function", "maxSub", "--checker", "any.py"}).err,
                HasSubstr("accepts the junk"));
    scratch.write("checks.py", "def test_one():\n    assert maxSub([7]) == 7\n");
    const Finished passed =
        gavel({"grade", "--asserts", "checks.py", "right.py", "--function", "maxSub", "--checker", "any.py"});
    EXPECT_EQ(passed.status, 0) << passed;
}

TEST_F(Functions, ACyclicResultFailsEvenWithNoReference) {
    scratch.write("cycle.py", "def f(head):\n    head.next = head\n    return head\n");
    const Finished finished =
        gavel({"stress", "cycle.py", "--function", "f(head: ListNode) -> ListNode", "--spec", "head[1] in 0..0"});
    EXPECT_EQ(finished.status, 1) << finished;
    EXPECT_THAT(finished.out, HasSubstr("WA"));
}

TEST_F(Functions, StoredCallsGiveASpecAndKeepTheirTuples) {
    scratch.write("t/1.in", "top((3, 9, 4))\n");
    scratch.write("t/1.ans", "9\n");
    scratch.write("t/2.in", "top((5,))\n");
    scratch.write("t/2.ans", "5\n");
    scratch.write("top.py", "def top(a):\n    return max(a + (0,))\n");
    scratch.write("first.py", "def top(a):\n    return max(a[:2] + (0,))\n");
    EXPECT_EQ(gavel({"infer", "t", "--function", "top", "--json"}).json()["spec"], "n in 1..3\na[n] in 3..9\n");
    const Finished found = gavel({"stress", "t", "first.py", "--ref", "top.py", "--function", "top"});
    EXPECT_EQ(found.status, 1) << found;
    EXPECT_THAT(found.out, HasSubstr("top((3, 4, 5)) returned 4, expected 5"));
    EXPECT_THAT(found.out, HasSubstr("a guess"));
    EXPECT_THAT(found.out, HasSubstr("no value outside what the samples have"));
}

TEST_F(Functions, ArgumentsGoPastTheStoredCalls) {
    scratch.write("t/1.in", "[1, 2]\n");
    scratch.write("t/1.ans", "3\n");
    scratch.write("t/2.in", "[5, 1, 4]\n");
    scratch.write("t/2.ans", "10\n");
    scratch.write("three.py", "def maxSub(a):\n    return sum(a[:3])\n");
    const Finished found = gavel({"stress", "t", "three.py", "--ref", "right.py", "--function", max_sub});
    EXPECT_EQ(found.status, 1) << found;
    EXPECT_THAT(found.out, HasSubstr("needs       len(a) = 4; the samples have 2 to 3\n"));
}

TEST_F(Functions, ASpecChecksStoredCallsAndGuardsNewOnes) {
    write_problem();
    const Finished invalid = gavel({"validate", "p", "p/1.in", "-"}, "[1, 200]\n");
    EXPECT_EQ(invalid.status, 1) << invalid;
    EXPECT_THAT(invalid.out, HasSubstr("-: a[1] = 200 is not from -3 to 3"));
    EXPECT_THAT(invalid.out, HasSubstr("1 of 2"));
    EXPECT_EQ(gavel({"stress", "p", "wrong.py", "--add", "--no-shrink"}).status, 1);
    EXPECT_EQ(gavel({"grade", "p", "wrong.py"}).status, 1);
    scratch.write("p/1.in", "[]\n");
    EXPECT_THAT(gavel({"stress", "p", "wrong.py", "--add"}).err, HasSubstr("the spec rejects the stored test 1"));
}

TEST_F(Functions, StrengthenFindsAMutantThatPassesAndAddsItsTest) {
    write_problem();
    scratch.write("p/1.in", "[3]\n");
    const Finished finished = gavel({"strengthen", "p", "wrong.py", "--mutants", "2", "--cases", "25", "--seed", "1",
                                     "--save", "found", "--add", "--json"});
    const nlohmann::json report = finished.json();
    EXPECT_EQ(report["mutants"]["tried"], 2) << finished;
    EXPECT_GT(report["mutants"]["gaps"], 0) << finished;
    EXPECT_EQ(gavel({"grade", "p", "wrong.py"}).status, 1);
    EXPECT_EQ(gavel({"grade", "p", "right.py"}).status, 0);
}

TEST_F(Functions, ANewPackageIsGeneratedAndVerifiedButNotExported) {
    EXPECT_THAT(gavel({"new", "p", "--function", "maxSub"}).err, HasSubstr("give its arguments"));
    EXPECT_FALSE(fs::exists(scratch / "p"));
    ASSERT_EQ(gavel({"new", "p", "--function", max_sub}).status, 0);
    EXPECT_THAT(gavel({"gen", "p"}).err, HasSubstr("write the solution first"));
    scratch.write("p/submissions/accepted/solution.py", scratch.read("right.py"));
    scratch.write("p/submissions/wrong_answer/wrong.py", scratch.read("wrong.py"));
    for (const char* const command : {"gen", "verify"}) {
        const Finished finished = gavel({command, "p"});
        EXPECT_EQ(finished.status, 0) << finished;
    }
    EXPECT_EQ(gavel({"solve", "p"}, "[2, -1, 2]\n").out, "3\n");
    const Finished exported = gavel({"export", "p", "--out", "p.zip"});
    EXPECT_EQ(exported.status, 2);
    EXPECT_THAT(exported.err, HasSubstr("judges a function"));
    EXPECT_FALSE(fs::exists(scratch / "p.zip"));
}

TEST_F(Functions, VerifyComparesAnswersAsValues) {
    write_problem();
    scratch.write("p/2.in", "[1, 2]\n");
    scratch.write("p/2.ans", "4\n");
    EXPECT_THAT(gavel({"verify", "p"}).out, HasSubstr("2 has the input of 1, but another answer"));
}

TEST_F(Functions, RunShowsTheResultApartFromWhatIsPrinted) {
    scratch.write("f.py", "def f(x):\n    print('hello')\n    return (1 // x, 'a')\n");
    const Finished returned = gavel({"run", "f.py", "--function", "f"}, "1\n");
    EXPECT_EQ(nlohmann::json::parse(returned.out), nlohmann::json::parse("[1, \"a\"]")) << returned;
    EXPECT_THAT(returned.err, HasSubstr("hello"));
    const Finished raised = gavel({"run", "f.py", "--function", "f"}, "f(0)\n");
    EXPECT_EQ(raised.status, 1);
    EXPECT_THAT(raised.err, HasSubstr("f(0) raised ZeroDivisionError"));
    EXPECT_EQ(gavel({"run", "f.py", "--function", "f"}, "[1\n").status, 2);
}

TEST_F(Functions, WatchTriesTheSamplesAndThenStresses) {
    write_problem();
    const Process watch({"/bin/sh", "-c", "exec \"$@\" >&2", "sh", gavel_executable(), "watch", "wrong.py", "p"},
                        {.folder = scratch.path(), .environment = {cache_with_shared_builds(scratch / "cache")}});
    EXPECT_TRUE(eventually([&] { return contains(watch.err_so_far(), "returned 1, expected 2"); }))
        << watch.err_so_far();
}

}  // namespace
}  // namespace gavel::test
