// A test's own arguments, files and exit status are not those of an input that a search makes.
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

class OwnSettings : public ::testing::Test {
protected:
    OwnSettings() {
        folder.write("right.py", "import sys\nn = int(input())\nprint(-n if sys.argv[1:] else n)\n");
        folder.write("capped.py", "import sys\nn = min(int(input()), 6)\nprint(-n if sys.argv[1:] else n)\n");
        folder.write("t/1.in", "5\n");
        folder.write("t/1.ans", "-5\n");
        folder.write("t/1.yaml", "args: [--negate]\n");
    }

    Finished gavel(const std::string& line) const { return run_gavel(split_words(line), {.folder = folder.path()}); }

    Scratch folder;
    const std::string sources = " --ref right.py --spec 'n in 1..9' ";
};

TEST_F(OwnSettings, AnAddedTestIsAnsweredWithoutThem) {
    folder.write("t/2.in", "3\n");
    folder.write("t/2.ans", "3\n");
    const Finished added = gavel("strengthen t capped.py --add --mutants 0" + sources);
    EXPECT_THAT(added.out, HasSubstr("Added")) << added;
    EXPECT_EQ(gavel("grade t right.py").status, 0);
    EXPECT_EQ(gavel("grade t capped.py").status, 1);
}

TEST_F(OwnSettings, ASearchNeedsATestThatHasNone) {
    folder.write("t/2.in", "3\n");
    folder.write("t/2.expected/out.txt", "3\n");
    folder.write("other.in", "4\n");
    for (const std::string& command : Words{"stress t right.py" + sources, "strengthen t --add" + sources,
                                            "stress t right.py --ref right.py --replay other.in"}) {
        const Finished refused = gavel(command);
        EXPECT_EQ(refused.status, 2) << command << refused;
        EXPECT_THAT(refused.err, HasSubstr("has settings or files of its own"));
    }
}

TEST_F(OwnSettings, AStoredTestIsReplayedWithThem) {
    EXPECT_EQ(gavel("stress t right.py --replay t/1.in").status, 0);
    folder.write("t/2.in", "3\n");
    folder.write("t/2.expected/out.txt", "3\n");
    folder.write("writes.py", "open('out.txt', 'w').write(input())\n");
    EXPECT_EQ(gavel("stress t writes.py --replay t/2.in").status, 0);
    EXPECT_EQ(gavel("stress t right.py --replay t/2.in").status, 1);
}

}  // namespace
}  // namespace gavel::test
