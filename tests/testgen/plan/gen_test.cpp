#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "checker/problem/load.h"
#include "checker/support/random.h"
#include "testgen/boards/boards.h"
#include "testgen/plan/manifest.h"
#include "testgen/plan/verify_checks.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

using ::testing::ElementsAre;

const Warn fail_on_warning = [](const std::string& message) { ADD_FAILURE() << message; };

TEST(Random, NeverChanges) {
    // The first is SplitMix64's own first value for the seed 0.
    EXPECT_EQ(Random(0).next(), 0xE220A8397B1DCDAF);
    EXPECT_EQ(Random(0).below(1000), 883);
    const Ranks order = Boards(reference::Puzzle::sliding).in_turn(1, 1000);
    EXPECT_THAT((Ranks{order[0], order[10], order[999]}), ElementsAre(0, 46877, 103667));
}

TEST(Boards, ComeOnceEach) {
    Ranks order = Boards(reference::Puzzle::sliding).in_turn(7, UINT64_MAX);
    std::ranges::sort(order);
    EXPECT_EQ(order.size(), reference::board_count);
    EXPECT_EQ(std::ranges::adjacent_find(order), order.end());
}

TEST(BundledProblems, MatchTheirPlansAndCoverEveryKindOfBoard) {
    for (const std::string name : {"puzzle", "swapgame"}) {
        const Finished checked = run_gavel({"gen", name, "--check"});
        EXPECT_EQ(checked.status, 0) << checked;
        const Problem problem = load_problem(name, fail_on_warning);
        const auto boards = Boards::of(problem);
        std::set<Rank> ranks;
        std::set<int> distances;
        std::set<unsigned> blanks;
        for (const gavel::Test& test : problem.tests) {
            const Rank rank = boards->parse(Blob::open(test.input));
            EXPECT_TRUE(ranks.insert(rank).second) << test.name;
            distances.insert(boards->table().distance(rank));
            blanks.insert(reference::board_of(rank).cell_of(reference::blank_tile));
        }
        EXPECT_EQ(distances.size(), name == "puzzle" ? 33 : 17);
        EXPECT_EQ(blanks.size(), 9);
        const std::vector<Ranks> classes = boards->by_class();
        for (const Rank hardest : classes.at(static_cast<std::size_t>(*distances.rbegin())))
            EXPECT_TRUE(ranks.contains(hardest));
    }
}

TEST(Solve, ReadsBoardsAsPeopleSaveThem) {
    EXPECT_EQ(run_gavel({"solve", "swapgame"}, {.input = "\xEF\xBB\xBF"
                                                         "2 1 3\r\n7\t5 9\r\n\r\n8 4 6"})
                  .out,
              "4\n");
    EXPECT_EQ(run_gavel({"solve", "puzzle"}, {.input = "3 6 0 8 1 2 7 4 5"}).out, "-1\n");
    const Finished moves = run_gavel({"solve", "puzzle", "--moves"}, {.input = "1 2 3 4 5 6 7 0 8"});
    EXPECT_EQ(moves.out, "1\n\n  start    move 1\n  1 2 3    1 2 3\n  4 5 6    4 5 6\n  7 . 8    7 8 .\n");
    const Finished bad = run_gavel({"solve", "puzzle"}, {.input = "1 2 3\n4 5 6\n7 8 9\n"});
    EXPECT_EQ(bad.status, 2);
    EXPECT_THAT(bad.err, HasSubstr("standard input: line 3: \"9\" is not a number from 0 to 8"));
    EXPECT_EQ(run({"/bin/sh", "-c", "\"$0\" solve puzzle < /dev/zero", gavel_executable()}).status, 2);
}

class Gen : public ::testing::Test {
protected:
    Gen() {
        folder.write("p/problem.yaml", "problem_format_version: 2025-09\nname: Twice\nlimits: {time_limit: 2}\n");
        write_c("gen.c", R"(if (argc > 2) return 1; printf("%s\n", argv[1]);)");
        write_c("submissions/accepted/twice.c", R"(long x; scanf("%ld", &x); printf("%ld\n", 2 * x);)");
        write_c("input_validators/positive.c", R"(long x; return scanf("%ld", &x) == 1 && x > 0 ? 42 : 43;)");
        plan("- {name: small, generator: 'gen.c {index}', count: 2}\n- {name: any, generator: gen.c}\n");
    }

    void write_c(const std::string& name, const std::string& body) const {
        folder.write("p/" + name,
                     "#include <stdio.h>\n#include <time.h>\nint main(int argc, char** argv) {" + body + "}\n");
    }

    void plan(const std::string& steps) const { folder.write("p/gavel.yaml", "version: 1\nplan:\n" + steps); }

    Finished gen(Words arguments = {}) const {
        arguments.insert(arguments.begin(), {"gen", "p"});
        return run_gavel(arguments, {.folder = folder.path()});
    }

    Words files_in(const std::string& name = "p/data/secret") const {
        Words names;
        for (const Path& file : list_folder(folder / name)) names.push_back(file.filename());
        std::erase(names, ".gavel-generated");
        std::erase(names, ".gavel-planned");
        return names;
    }

    Scratch folder;
};

TEST_F(Gen, FollowsThePlanAndChecksIt) {
    EXPECT_EQ(gen({"--check"}).status, 1);
    EXPECT_FALSE(fs::exists(folder / "p/data"));
    ASSERT_EQ(gen().status, 0);
    EXPECT_THAT(files_in(),
                ElementsAre("01-small.ans", "01-small.in", "02-small.ans", "02-small.in", "03-any.ans", "03-any.in"));
    EXPECT_EQ(folder.read("p/data/secret/02-small.ans"), "4\n");
    EXPECT_EQ(folder.read("p/data/secret/03-any.in"), "692153203\n");
    EXPECT_EQ(gen({"--check"}).status, 0);
    EXPECT_THAT(gen({"--check", "--seed", "2"}).out, HasSubstr("03-any.in differs"));
    EXPECT_EQ(run_gavel({"solve", folder / "p"}, {.input = "21\n"}).out, "42\n");
}

TEST_F(Gen, RemovesOnlyWhatItWrote) {
    ASSERT_EQ(gen().status, 0);
    folder.write("p/data/secret/04-mine.in", "7\n");
    folder.write("p/data/secret/04-mine.ans", "14\n");
    folder.write("p/data/secret/03-any.in", "8\n");
    folder.write("p/data/secret/01-small.ans", "edited\n");
    plan("- {name: small, generator: 'gen.c {index}'}\n");
    EXPECT_THAT(gen({"--check"}).out, HasSubstr("02-small.in is no longer planned"));
    ASSERT_EQ(gen().status, 0);
    EXPECT_THAT(files_in(), ElementsAre("01-small.ans", "01-small.ans.edited", "01-small.in", "03-any.ans", "03-any.in",
                                        "04-mine.ans", "04-mine.in"));
    EXPECT_EQ(folder.read("p/data/secret/01-small.ans.edited"), "edited\n");
    EXPECT_EQ(gen({"--check"}).status, 0);
}

TEST_F(Gen, RefusesToReplaceAHandWrittenFile) {
    folder.write("p/data/secret/02-small.in", "99\n");
    const Finished refused = gen();
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("02-small.in"));
    EXPECT_THAT(files_in(), ElementsAre("02-small.in"));
    EXPECT_EQ(folder.read("p/data/secret/02-small.in"), "99\n");
}

TEST_F(Gen, NeverPartsAnInputFromItsUsersAnswer) {
    const auto draw = [&](const std::string& count, const std::string& seed) {
        return run_gavel(
            {"gen", "--spec", "n in 3..9; a[n] in 1..99", "--out", folder / "t", "--count", count, "--seed", seed});
    };
    ASSERT_EQ(draw("3", "1").status, 0);
    const std::string input = folder.read("t/03-spec.in");
    for (const std::string answer : {"03-spec.ans", "03-spec.OUT"}) {
        const std::string path = folder.write("t/" + answer, "mine");
        const Finished refused = draw("3", "2");
        EXPECT_EQ(refused.status, 2);
        EXPECT_THAT(refused.err, HasSubstr(answer + ": this answer is yours"));
        EXPECT_EQ(draw("3", "1").status, 0);
        fs::remove(path);
    }
    folder.write("t/03-spec.out", "mine");
    EXPECT_THAT(draw("1", "2").err, HasSubstr("03-spec is no longer planned, but stays"));
    EXPECT_THAT(files_in("t"), ElementsAre("01-spec.in", "03-spec.in", "03-spec.out"));
    EXPECT_EQ(folder.read("t/03-spec.in"), input);
}

TEST_F(Gen, BlamesNoGeneratorForTheRepeatsOfASpec) {
    const Finished made = run_gavel({"gen", "--spec", "n in 1..2", "--count", "3", "--out", folder / "t"});
    EXPECT_THAT(made.err,
                ::testing::AllOf(HasSubstr("repeated input"), Not(HasSubstr("generator")), Not(HasSubstr("plan"))));
}

// The hashes are those of "1" and "2" with a newline.
TEST_F(Gen, OpensStoredManifestsOfVersion1) {
    for (const std::string list : {"secret/.gavel-generated", "sample/.gavel-planned"}) {
        folder.write("p/data/" + list, "gavel-generated 1\n6b9f7f05af8bff97 old.ans\n66c4f6a8377bb91d old.in\n");
        folder.write(Path("p/data/" + list).replace_filename("old.in"), "1\n");
        folder.write(Path("p/data/" + list).replace_filename("old.ans"), "2\n");
    }
    EXPECT_THAT(gen().out, HasSubstr("6 files added, 0 replaced, 4 removed"));
}

TEST_F(Gen, TrustsNoPathInTheManifest) {
    folder.write("p/data/secret/.gavel-generated", "gavel-generated 1\n0123456789abcdef ../sample/1.in\n");
    EXPECT_THAT(gen().err, HasSubstr(".gavel-generated:2: this is damaged"));
}

TEST_F(Gen, ChangesNothingIfAProgramFails) {
    ASSERT_EQ(gen().status, 0);
    const Words before = files_in();
    for (const auto& [arguments, cause] : {std::pair("1 crash", "the generator"), std::pair("-5", "invalid input")}) {
        plan(std::string("- {name: new, generator: gen.c}\n- {name: bad, generator: gen.c ") + arguments + "}\n");
        const Finished failed = gen();
        EXPECT_EQ(failed.status, 3);
        EXPECT_THAT(failed.err, ::testing::AllOf(HasSubstr("02-bad"), HasSubstr(cause)));
        EXPECT_EQ(files_in(), before);
    }
}

TEST_F(Gen, WritesNoTestThatAnAcceptedSolutionFails) {
    write_c("submissions/accepted/wrong_at_2.c", R"(long x; scanf("%ld", &x); printf("%ld\n", x == 2 ? 0 : 2 * x);)");
    const Finished refused = gen();
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("02-small.in: submissions/accepted/wrong_at_2.c gets WA"));
    EXPECT_FALSE(fs::exists(folder / "p/data"));
}

TEST_F(Gen, PutsGroupsInFoldersButForOut) {
    plan("- {name: a, group: easy, generator: gen.c 1}\n- {name: b, group: hard, generator: gen.c 1}\n");
    EXPECT_THAT(gen().err, HasSubstr("hard/02-b is the same as easy/01-a"));
    EXPECT_THAT(files_in("p/data/secret/hard"), ElementsAre("02-b.ans", "02-b.in"));
    ASSERT_EQ(gen({"--out", "out"}).status, 0);
    EXPECT_EQ(files_in("out").size(), 4);
}

TEST_F(Gen, MakesSamplesAndAnswersHandWrittenInputs) {
    folder.write("p/data/sample/mine.in", "5\n");
    folder.write("p/manual/edge.txt", "6\n");
    const std::string secret = "- {name: edge, input: manual/edge.txt}\n";
    plan("- {name: shown, sample: true, generator: gen.c 4}\n- {input: data/sample/mine.in}\n" + secret);
    ASSERT_EQ(gen().status, 0);
    EXPECT_THAT(files_in("p/data/sample"), ElementsAre("01-shown.ans", "01-shown.in", "mine.ans", "mine.in"));
    EXPECT_THAT(files_in(), ElementsAre("01-edge.ans", "01-edge.in"));
    EXPECT_EQ(folder.read("p/data/secret/01-edge.ans"), "12\n");
    ASSERT_EQ(gen({"--out", "out"}).status, 0);
    EXPECT_EQ(folder.read("out/sample-mine.ans"), "10\n");

    folder.write("p/data/sample/mine.in", "-5\n");
    EXPECT_THAT(gen().err, HasSubstr("data/sample/mine.in: it is an invalid input"));
    folder.write("p/data/sample/mine.in", "7\n");
    EXPECT_EQ(gen({"--check"}).status, 1);
    ASSERT_EQ(gen().status, 0);
    EXPECT_EQ(folder.read("p/data/sample/mine.ans"), "14\n");

    plan(secret);
    ASSERT_EQ(gen().status, 0);
    EXPECT_THAT(files_in("p/data/sample"), ElementsAre("mine.ans", "mine.in"));
}

TEST_F(Gen, AGeneratedInputThatAStepNamesIsKept) {
    ASSERT_EQ(gen().status, 0);
    plan("- {input: data/secret/01-small.in}\n- {input: data/secret/02-small.in}\n");
    for (int run = 0; run < 2; ++run) {
        const Finished made = gen();
        ASSERT_EQ(made.status, 0) << made;
    }
    EXPECT_EQ(folder.read("p/data/secret/01-small.in"), "1\n");
    EXPECT_EQ(folder.read("p/data/secret/02-small.in"), "2\n");
    EXPECT_EQ(folder.read("p/data/secret/02-small.ans"), "4\n");
}

TEST_F(Gen, RemovesOnlyThePlansOwnSamples) {
    ASSERT_EQ(gen({"--count", "1", "--out", "p/data/sample"}).status, 0);
    folder.write("p/data/sample/old.in", "1\n");
    folder.write("p/data/sample/old.ans", "2\n");
    const auto listed = [&](const std::string& name) {
        return fingerprint(Blob::open(folder / ("p/data/sample/" + name))) + ' ' + name + '\n';
    };
    folder.write("p/data/sample/.gavel-planned", "gavel-generated 1\n" + listed("old.ans") + listed("old.in"));
    ASSERT_EQ(gen().status, 0);
    EXPECT_THAT(files_in("p/data/sample"), ElementsAre("01-small.ans", "01-small.in"));
    EXPECT_EQ(gen({"--check"}).status, 0);
}

TEST_F(Gen, AnAnswerIsNeverMadeWithAnotherTestsArguments) {
    write_c("submissions/accepted/twice.c", R"(printf("%d\n", argc);)");
    folder.write("p/data/secret/small.in", "1\n");
    folder.write("p/data/secret/small.ans", "2\n");
    folder.write("p/data/secret/small.yaml", "args: [x]\n");
    ASSERT_EQ(gen().status, 0);
    EXPECT_EQ(folder.read("p/data/secret/01-small.ans"), "1\n");

    for (const std::string extension : {".in", ".ans", ".yaml"})
        fs::remove(folder / ("p/data/secret/small" + extension));
    folder.write("p/data/secret/hard/test_group.yaml", "args: [x]\n");
    plan("- {name: a, group: easy, generator: gen.c 1}\n- {group: hard, include: easy}\n");
    EXPECT_THAT(gen().err, HasSubstr("hard/easy-01-a: its group gives submissions other arguments"));
}

TEST_F(Gen, CopiesEveryTestOfAnIncludedGroup) {
    for (const std::string test : {"sample/1", "secret/easy/mine"}) {
        folder.write("p/data/" + test + ".in", "5\n");
        folder.write("p/data/" + test + ".ans", " 10\n");
    }
    const std::string steps =
        "- {name: a, group: easy, generator: gen.c 1}\n- {name: b, group: mid, generator: gen.c 2}\n";
    plan(steps + "- {group: hard, include: mid}\n- {group: mid, include: [easy, sample]}\n");
    ASSERT_EQ(gen().status, 0);
    EXPECT_THAT(files_in("p/data/secret/hard"),
                ElementsAre("easy-01-a.ans", "easy-01-a.in", "easy-mine.ans", "easy-mine.in", "mid-02-b.ans",
                            "mid-02-b.in", "sample-1.ans", "sample-1.in"));
    EXPECT_EQ(folder.read("p/data/secret/hard/easy-mine.ans"), " 10\n");
    fs::remove(folder / "p/data/secret/.gavel-generated");
    EXPECT_THAT(gen().out, HasSubstr("already holds the plan's 9 tests"));
    plan(steps);
    ASSERT_EQ(gen().status, 0);
    EXPECT_THAT(files_in("p/data/secret/mid"), ElementsAre("02-b.ans", "02-b.in"));
}

TEST_F(Gen, AFolderOfOutputDoesNotHideABundledProblem) {
    for (int turn = 0; turn < 2; ++turn) {
        const Finished made =
            run_gavel({"gen", "puzzle", "--count", "2", "--out", "puzzle/a"}, {.folder = folder.path()});
        EXPECT_EQ(made.status, 0) << made;
    }
}

TEST_F(Gen, MakesAnyCountOfDistinctBoards) {
    ASSERT_EQ(run_gavel({"gen", "swapgame", "--count", "300", "--out", folder / "out"}).status, 0);
    std::set<std::string> inputs;
    for (const std::string& name : files_in("out")) {
        if (name.ends_with(".in")) inputs.insert(folder.read("out/" + name));
    }
    EXPECT_EQ(inputs.size(), 300);
    EXPECT_EQ(folder.read("out/017-distance-16.in"), "9 8 7\n6 5 4\n3 2 1\n");
    const Finished too_many = run_gavel({"gen", "swapgame", "--count", "362881", "--out", folder / "more"});
    EXPECT_EQ(too_many.status, 2);
    EXPECT_THAT(too_many.err, HasSubstr("only 362,880 boards"));
    EXPECT_FALSE(fs::exists(folder / "more"));
}

TEST_F(Gen, NamesThePlaceOfABadSetting) {
    const std::pair<std::string, std::string> faults[] = {
        {"seed: 1", "\"version\" is missing"},
        {"version: 2", "gavel.yaml:1: version: version 2 needs a newer Gavel"},
        {"version: 1\nseed: -1", "gavel.yaml:2: seed:"},
        {"version: 1\nsolution: ../x.c", "is not a path within the package"},
        {"version: 1\nplan: [{name: ../a, generator: gen.c}]", "cannot name a file"},
        {"version: 1\nplan: [{name: a}]", "plan[1]: a step needs either"},
        {"version: 1\nplan: [{name: a, generator: 'gen.c {sed}'}]", "unknown placeholder"},
        {"version: 1\nplan: [{name: a, draw: uniform}]", "needs a built-in \"reference\""},
        {"version: 1\nreference: chess\nplan: [{name: a, draw: uniform}]", "gavel.yaml:2: reference: \"chess\""},
        {"version: 1\nreference: puzzle\nplan: [{name: a, draw: hardest, count: 3}]", "leave 2 boards"},
        {"version: 1\nreference: puzzle\nplan: [{name: a, draw: distance 32}]", "gavel.yaml:3: plan[1].draw:"},
        {"version: 1\nreference: puzzle\nplan: [{name: a, draw: unifrom}]", "did you mean uniform?"},
        {"version: 1\nplan: [{name: a, input: gen.c, count: 2}]", "a hand-written input is one case"},
        {"version: 1\nplan: [{name: a, sample: true, group: g, generator: gen.c}]", "a sample is in no group"},
        {"version: 1\nplan: [{group: a, include: b}]", "plan[1].include: no test is in the group b"},
        {"version: 1\nplan: [{group: a, include: b}, {group: b, include: a}]", "include each other"},
        {"version: 1\nprotocol: polygon", "gavel.yaml:2: protocol:"},
        {"version: 1\nplans: []", "did you mean plan?"}};
    for (const auto& [text, cause] : faults) {
        folder.write("p/gavel.yaml", text);
        const Finished refused = gen();
        EXPECT_EQ(refused.status, 2) << text;
        EXPECT_THAT(refused.err, HasSubstr(cause));
    }
}

TEST_F(Gen, VerifyTellsAnUnrepeatableGeneratorFromStaleTests) {
    ASSERT_EQ(gen().status, 0);
    const Problem problem = load_problem(folder / "p", fail_on_warning);
    Engine engine({}, [](const std::string&) {});
    Store store(fail_on_warning);
    EXPECT_EQ(check_plan_against_tests(engine, problem, 2, store), Words{});
    write_c("gen.c", R"(printf("%s1\n", argv[1]);)");
    EXPECT_THAT(check_plan_against_tests(engine, problem, 2, store).value().at(0), HasSubstr("01-small.in differs"));
    write_c("gen.c", R"(struct timespec now; timespec_get(&now, TIME_UTC); printf("1%ld\n", now.tv_nsec);)");
    EXPECT_THAT(check_plan_against_tests(engine, problem, 2, store).value(), ElementsAre(HasSubstr("not repeatable")));
}

TEST_F(Gen, VerifyHoldsAnswersToTheReference) {
    folder.write("p/data/secret/1.in", "2 1 3\n7 5 9\n8 4 6\n");
    folder.write("p/data/secret/1.ans", "5\n");
    EXPECT_EQ(check_answers_against_reference(load_problem(folder / "p", fail_on_warning)), std::nullopt);
    folder.write("p/gavel.yaml", "version: 1\nreference: swapgame\n");
    EXPECT_THAT(check_answers_against_reference(load_problem(folder / "p", fail_on_warning)).value(),
                ElementsAre(HasSubstr("expected 4, got 5")));
}

}  // namespace
}  // namespace gavel::test
