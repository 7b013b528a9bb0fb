// The solution's branches and constants lead the search to inputs that no draw would hit.
#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

class StressGuidance : public ::testing::Test {
protected:
    // Reads n and a[n], runs `body` from line 5 on, and prints 0.
    void write_c(const std::string& name, const std::string& body) const {
        folder.write(name,
                     "#include <stdio.h>\nint n, a[100000];\nint main(void) {\n"
                     "    if (scanf(\"%d\", &n)) for (int i = 0; i < n && scanf(\"%d\", a + i);) ++i;\n" +
                         body + "\n    puts(\"0\");\n}\n");
    }

    Finished stress(const std::string& line) const {
        return run_gavel(split_words("stress --ref ref.c " + line), {.folder = folder.path()});
    }

    void SetUp() override { write_c("ref.c", ""); }

    Scratch folder;
    const std::string lists = " --spec 'n in 3..50; a[n] in 1..1e9' ";
};

TEST_F(StressGuidance, ClimbsThroughNestedBranchesAlikeWithAnyNumberOfJobs) {
    write_c("a.c", "if (a[0] == 73491) {\n    fflush(stdout);\n    if (n == 41) puts(\"1\");\n}");
    const auto one = stress("a.c --json --no-shrink --cases 3000 -j1" + lists).json();
    ASSERT_EQ(one["result"], "failed") << one;
    EXPECT_THAT(one["failure"]["input"].get<std::string>(), ::testing::StartsWith("41\n73491 "));
    EXPECT_THAT(one["failure"]["origin"].get<std::string>(), HasSubstr("varied"));
    const auto three = stress("a.c --json --no-shrink --cases 3000 -j3" + lists).json();
    EXPECT_EQ(three["cases"], one["cases"]);
    EXPECT_EQ(three["failure"]["input"], one["failure"]["input"]);
}

TEST_F(StressGuidance, UsesTheWordsOfAPythonFunction) {
    folder.write("f.py", "def f(s):\n    if 'gavel' in s:\n        return 1\n    return 0\n");
    folder.write("ref.py", "def f(s):\n    return 0\n");
    const Finished finished = run_gavel(
        split_words("stress f.py --ref ref.py --function 'f(s: str) -> int' --spec 's[1..20] of \"a-z\"' --no-shrink"),
        {.folder = folder.path()});
    EXPECT_EQ(finished.status, 1) << finished;
}

TEST_F(StressGuidance, APassNamesTheLinesThatNoValidInputReached) {
    write_c("a.c", "if (a[0] == 2000000001 || n == 51)\n    puts(\"1\");");
    const auto json = stress("a.c --json --cases 200" + lists).json();
    EXPECT_EQ(json["result"], "passed");
    EXPECT_EQ(json["cases"], 200);
    EXPECT_GT(json["varied"], 0);
    EXPECT_EQ(json["unreached_lines"], nlohmann::json::parse(R"j([{"line": 6, "text": "puts(\"1\");"}])j"));
    EXPECT_THAT(stress("a.c --cases 110" + lists).out, HasSubstr("6: puts(\"1\");"));
    EXPECT_THAT(stress("ref.c --cases 110" + lists).out, HasSubstr("lines       all reached"));
}

TEST_F(StressGuidance, ALineThatOnlyALargeCaseReachesIsNotListed) {
    write_c("a.c", "if (n > 15000)\n    fflush(stdout);\nif (n < 0)\n    fflush(stderr);");
    const Finished passed = stress("a.c --cases 110 --spec 'n in 1..2e4; a[n] in 1..9'");
    EXPECT_THAT(passed.out, HasSubstr("8: fflush(stderr);"));
    EXPECT_THAT(passed.out, Not(HasSubstr("stdout")));
}

TEST_F(StressGuidance, GoesOnUnguidedIfTheCountingBuildFails) {
    write_c("a.c", "}\nvoid __sanitizer_cov_trace_pc(void) {");
    folder.write("a.c", replace_all(folder.read("a.c"), "}\nvoid", "puts(\"0\"); }\nvoid"));
    const auto json = stress("a.c --json --cases 120" + lists).json();
    EXPECT_EQ(json["result"], "passed");
    EXPECT_EQ(json["cases"], 120);
    EXPECT_EQ(json["unreached_lines"], nullptr);
}

TEST_F(StressGuidance, LeavesAloneWhatNoValidatorCanVouchFor) {
    write_c("a.c", "if (a[0] == 73491) puts(\"1\");");
    folder.write("gen.sh", "#!/bin/sh\necho 1; echo $1\n");
    const auto json = stress("a.c --json --gen gen.sh --cases 170").json();
    EXPECT_EQ(json["result"], "passed");
    EXPECT_EQ(json["varied"], 0);
    folder.write("any.c", "int main(void) { return 0; }\n");
    EXPECT_EQ(stress("a.c --gen gen.sh --validator any.c --no-shrink").status, 1);
}

TEST_F(StressGuidance, SmallCasesDoNotWaitForManyLargeOnes) {
    // Every tenth draw from the 60th on is of full size. The first branch needs a small input that is varied.
    write_c("a.c", "if (a[0] == 73491) puts(\"1\");");
    const auto json = stress("a.c --json --no-shrink --spec 'n in 1..1e5; a[n] in 1e4..1e9'").json();
    ASSERT_EQ(json["result"], "failed");
    EXPECT_GT(json["cases"], 100);
    EXPECT_THAT(json["classes"][2]["tried"].get<int>(), ::testing::AllOf(::testing::Ge(1), ::testing::Le(4)));
}

TEST_F(StressGuidance, SaysHowManyInputsTheValidatorRejected) {
    folder.write("odd.c", "#include <stdio.h>\nint main(void) { int n; return !(scanf(\"%d\", &n) && n % 2); }\n");
    const std::string flags = "ref.c --cases 30 --validator odd.c" + lists;
    const int rejected = stress(flags + "--json").json()["rejected"];
    EXPECT_GT(rejected, 0);
    EXPECT_THAT(stress(flags).out,
                HasSubstr(std::to_string(rejected) + " of " + std::to_string(rejected + 30) + " inputs drawn"));
}

}  // namespace
}  // namespace gavel::test
