// stress --worst, through the real binary.
#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

// Linear unless the values zigzag inwards, as no fixed shape does.
constexpr const char* slow_on_a_zigzag = R"(#include <stdio.h>
#include <time.h>
int a[100000], n, run;
int main(void) {
    scanf("%d", &n);
    for (int at = 0; at < n; ++at) {
        scanf("%d", a + at);
        run = at > 1 && (long)(a[at] - a[at - 1]) * (a[at] - a[at - 2]) < 0 ? run + 1 : 0;
        for (volatile int step = 0; step < run; step = step + 1) {}
        if (at % 1024 == 1023 && clock() > 3 * CLOCKS_PER_SEC) break;
    }
})";

class Worst : public ::testing::Test {
protected:
    Finished worst(const std::string& program, const std::string& spec, const Words& more) const {
        Words arguments{"stress", program, "--spec", spec, "--worst", "time", "-j1"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        return run_gavel(arguments, {.folder = scratch.path()});
    }

    Scratch scratch;
    std::string zigzag = scratch.write("zigzag.c", slow_on_a_zigzag);
};

TEST_F(Worst, APatternGivesATimeOutThatTheFixedShapesMiss) {
    const Finished finished =
        worst(zigzag, "n in 1..6e4; a[n] in 1..1e9",
              {"--cases", "2", "--duration", "90s", "--time-limit", "0.1", "--no-shrink", "--json"});
    ASSERT_EQ(finished.status, 1) << finished;
    const auto json = finished.json();
    EXPECT_EQ(json["failure"]["verdict"], "TLE");
    EXPECT_THAT(json["failure"]["origin"], HasSubstr("a pattern, n = "));
    EXPECT_EQ(json["growth"]["worst"]["order"], "n²");
    EXPECT_EQ(json["growth"]["random"]["order"], "n");
    EXPECT_EQ(json["growth"]["of_saved_input"], true);
}

TEST_F(Worst, ReportsOnlyWhatTheValidatorAccepts) {
    const std::string no_zigzag = scratch.write("check.c", R"(#include <stdio.h>
int n, run, a, b, c;
int main(void) {
    for (scanf("%d", &n); scanf("%d", &c) == 1 && run < 30; a = b, b = c) run = (long)(c - b) * (c - a) < 0 ? run + 1 : 0;
    return run >= 30;
})");
    const Finished finished =
        worst(zigzag, "n in 1..2000; a[n] in 1..1e9", {"--cases", "10", "--validator", no_zigzag});
    ASSERT_EQ(finished.status, 0) << finished;
    EXPECT_THAT(finished.out, HasSubstr("Work: about n, on "));
    EXPECT_THAT(finished.out, HasSubstr("200 patterns"));
    EXPECT_THAT(finished.out, HasSubstr("o random, # worst"));
}

TEST_F(Worst, WorkInsideTheLibraryIsTimed) {
    // The clock stands in for a library call of n² steps, so that the times are the same on every machine.
    const std::string program = scratch.write("hidden.c", R"(#include <stdio.h>
#include <time.h>
__attribute__((no_sanitize_coverage, no_sanitize("coverage"), noinline)) void library_call(long n) {
    while (clock() < n * n / 200) {}
}
int n, a;
int main(void) {
    scanf("%d", &n);
    for (int at = 0; at < n; ++at) scanf("%d", &a);
    library_call(n);
})");
    const Finished finished = worst(program, "n in 1..4000; a[n] in 1..9", {"--cases", "1"});
    ASSERT_EQ(finished.status, 0) << finished;
    EXPECT_THAT(finished.out, HasSubstr("Time: about n²"));
    EXPECT_THAT(finished.out, HasSubstr("the rest is inside library calls"));
    EXPECT_THAT(finished.out, HasSubstr("The plot counts basic blocks."));
}

TEST_F(Worst, CountsTheLinesOfTheWholeInput) {
    const Finished finished = worst(zigzag, "n in 2000..2000; repeat n { a in 1..1e9 }", {"--cases", "1"});
    ASSERT_EQ(finished.status, 0) << finished;
    EXPECT_THAT(finished.out, HasSubstr("(1,993 more lines)"));
}

TEST_F(Worst, GrowsAsFarAsTheValidatorAllows) {
    const std::string smaller =
        scratch.write("check.c", "#include <stdio.h>\nint n;\nint main(void) { scanf(\"%d\", &n); return n > 4e4; }");
    const Finished finished =
        worst(zigzag, "n in 1..7e4; a[n] in 1..1e9",
              {"--cases", "1", "--duration", "90s", "--time-limit", "0.05", "--no-shrink", "--validator", smaller});
    ASSERT_EQ(finished.status, 1) << finished;
    EXPECT_THAT(finished.out, HasSubstr("(a pattern, n = 3"));
}

TEST_F(Worst, ALanguageWithNoCounterIsTimed) {
    const std::string script = scratch.write("count.sh", "#!/bin/sh\nexec wc -w\n");
    fs::permissions(script, fs::perms::owner_all);
    const Finished finished = worst(script, "n in 1..400; a[n] in 1..9", {"--cases", "1", "--json"});
    ASSERT_EQ(finished.status, 0) << finished;
    EXPECT_EQ(finished.json()["patterns"], 20);
    EXPECT_EQ(finished.json()["growth"]["unit"], "microseconds");
    EXPECT_FALSE(finished.json()["growth"]["random"]["points"].empty());
}

}  // namespace
}  // namespace gavel::test
