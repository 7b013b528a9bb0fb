#include "tests/cluster/farm.h"

namespace gavel::test {
namespace {

using QueuedAsserts = Farm;

TEST_F(QueuedAsserts, WorkersJudgeAsThisMachineDoes) {
    start_server();
    start_worker("ann");
    scratch.write("class/a.py", "def f(x): return x\n");
    scratch.write("class/b.py", "seen = []\ndef f(x):\n    seen.append(x)\n    return sum(seen)\n");
    scratch.write("checks.py", "def test_a(): assert f(1) == 1\ndef test_b(): assert f(2) == 2\n");
    const Words fresh{"grade", "--asserts", "checks.py", "--function", "f", "class"};
    const Finished passed = remote(fresh);
    EXPECT_EQ(passed.status, 0) << passed;
    const Words shared = fresh + Words{"--one-process"};
    const json expected = verdicts_in(local(shared).json());
    for (const bool stored : {false, true}) {
        const json report = remote(shared).json();
        EXPECT_EQ(verdicts_in(report), expected);
        EXPECT_EQ(report["submissions"][1]["tests"][1]["verdict"], "WA");
        EXPECT_EQ(report["submissions"][1]["tests"][1]["stored"], stored);
    }
    scratch.write("checks.py", "def test_a(): assert f(1) == 1\ndef test_example(): assert f(2) == 2\n");
    EXPECT_EQ(remote(shared).status, 0) << "a sample gets a process that has heard no secret";
}

}  // namespace
}  // namespace gavel::test
