#include "tests/testgen/strength/weak_problem.h"

namespace gavel::test {
namespace {

// "secret/small n upper 4", for each.
Words unreached_in(const nlohmann::json& report) {
    Words bounds;
    for (const nlohmann::json& bound : report["bounds"]) {
        if (bound["reached"]) continue;
        const auto text = [&](const char* key) { return bound[key].is_null() ? "-" : bound[key].get<std::string>(); };
        bounds.push_back(join({text("group"), text("name"), text("side"), text("value")}, " "));
    }
    return bounds;
}

class Bounds : public WeakProblem {
protected:
    Bounds() {
        accept("count.c", counting_in_c);
        add_test("secret/most", std::vector(29, 20));
    }
};

TEST_F(Bounds, OneShortIsListedNotedAndClosed) {
    const Finished run = strengthen({"--json"}, 0, 1);
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_EQ(unreached_in(run.json()), Words{"- n upper 30"});
    const Finished weak = gavel({"verify", "p"});
    EXPECT_THAT(weak.out, HasSubstr("no test reaches n = 30"));

    // No bound is left, but with no suspect too little is checked.
    EXPECT_EQ(strengthen({"--add"}, 0, 1).status, 3);
    EXPECT_EQ(strengthen({}, 0, 1).status, 3);
    const Finished strong = gavel({"verify", "p"});
    EXPECT_THAT(strong.out, Not(HasSubstr("no test reaches")));
    EXPECT_EQ(strong.status, weak.status);
}

TEST_F(Bounds, ComeFromAChecktestdataScript) {
    fs::remove(scratch_ / "p/input.spec");
    scratch_.write("p/input_validators/valid.ctd", "INT(1, 30, n) NEWLINE REP(n, SPACE) INT(0, 20, a) END NEWLINE\n");
    EXPECT_EQ(unreached_in(strengthen({"--json"}, 0, 1).json()), Words{"- n upper 30"});
}

TEST_F(Bounds, ComeFromAScriptThatReadsToTheEndOfTheInput) {
    fs::remove(scratch_ / "p/input.spec");
    scratch_.write("p/input_validators/valid.ctd",
                   "INT(1, 30, n) NEWLINE\nWHILE(!MATCH(\"\\n\"), SPACE) INT(0, 3 * 7) END NEWLINE\n");
    EXPECT_EQ(unreached_in(strengthen({"--json"}, 0, 1).json()),
              (Words{"- n upper 30", "- number 1 of valid.ctd:2 upper 21"}));
}

TEST_F(Bounds, ComeFromAScriptThatNoSpecCanStandFor) {
    fs::remove(scratch_ / "p/input.spec");
    scratch_.write("p/input_validators/valid.ctd",
                   "INT(1, 30, n) NEWLINE WHILEI(i, i < n, SPACE) INT(0, 21, a[i]) END NEWLINE\n");
    EXPECT_THAT(gavel({"verify", "p"}).out, HasSubstr("no test reaches n = 30, a = 21"));
}

TEST_F(Bounds, ComeFromTheOverviewLogOfATestlibValidator) {
    fs::remove(scratch_ / "p/input.spec");
    scratch_.write("p/gavel.yaml", "version: 1\nprotocol: testlib\n");
    scratch_.write("p/input_validators/valid.c", R"(#include <stdio.h>
#include <string.h>
int main(int count, char** words) {
    int n, a, most = 0;
    if (scanf("%d", &n) != 1 || n < 1 || n > 30) return 3;
    for (int i = 0; i < n; i++) if (scanf("%d", &a) != 1 || a < 0 || a > 777777) return 3; else most |= a == 777777;
    for (int i = 1; i + 1 < count; i++) {
        if (strcmp(words[i], "--testOverviewLogFileName") != 0) continue;
        FILE* log = strcmp(words[i + 1], "stderr") == 0 ? stderr : fopen(words[i + 1], "w");
        fprintf(log, "\"n\":%s%s\nconstant-bounds \"n\": 1 30\nvariable \"n\"\n", n == 1 ? " min-value-hit" : "",
                n == 30 ? " max-value-hit" : "");
        fprintf(log, "\"a\": min-value-hit%s\nconstant-bounds \"a\": 0 777777\n", most ? " max-value-hit" : "");
    }
    return 0;
})");
    const Finished run = strengthen({"--json", "--add"}, 0, 1);
    EXPECT_EQ(unreached_in(run.json()), (Words{"- n upper 30", "- a upper 777777"}));
    EXPECT_EQ(run.status, 3) << run;
}

TEST_F(Bounds, ComeFromTheConstraintsFileOfABapctoolsValidator) {
    fs::remove(scratch_ / "p/input.spec");
    scratch_.write("p/input_validators/valid.c", R"(#include <stdio.h>
#include <string.h>
int main(int count, char** words) {
    int n, a, most = 0;
    if (scanf("%d", &n) != 1 || n < 1 || n > 40) return 43;
    for (int i = 0; i < n; i++) if (scanf("%d", &a) != 1 || a < 0 || a > 777777) return 43; else most |= a == 777777;
    if (count == 3 && strcmp(words[1], "--constraints_file") == 0) {
        fprintf(fopen(words[2], "w"), "valid.c:5 |a| %d %d %d %d 1 40\nnot a bound\nvalid.c:6 a 1 %d 0 20 0 777777\n",
                n == 1, n == 40, n, n, most);
    }
    return 42;
})");
    EXPECT_THAT(gavel({"verify", "p"}).out, HasSubstr("no test reaches len(a) = 40, a = 777777"));
    const nlohmann::json report = strengthen({"--json", "--add"}, 0, 1).json();
    EXPECT_EQ(unreached_in(report), (Words{"- len(a) upper 40", "- a upper 777777"}));
    EXPECT_TRUE(report["bounds"].back()["added"].is_string()) << report;
}

TEST_F(Bounds, ComeFromAnOldBapctoolsHeaderToo) {
    fs::remove(scratch_ / "p/input.spec");
    scratch_.write("p/input_validators/validate.ctd.template", "EOF\n");  // the same skeleton leaves this behind
    scratch_.write("p/input_validators/valid.cpp", R"(#include <cstdio>
#include <functional>
#ifdef use_source_location
#include <experimental/source_location>
using Place = std::experimental::source_location;
namespace std { bool operator<(const Place&, const Place&) { return false; } }
bool ordered = std::less<Place>()({}, {});
#endif
int main(int count, char** words) {  // takes --constraints_file
    int n;
    if (scanf("%d", &n) != 1 || n < 1 || n > 40) return 43;
#ifdef use_source_location
    if (count == 3) fprintf(fopen(words[2], "w"), "valid.c:4 n %d %d %d %d 1 40\n", n == 1, n == 40, n, n);
#endif
    return 42;
})");
    EXPECT_THAT(gavel({"verify", "p"}).out, HasSubstr("no test reaches n = 40"));
}

TEST_F(Bounds, AnInputThatIsTooLargeForASolutionIsTriedAtHalfTheSize) {
    scratch_.write("p/problem.yaml",
                   "problem_format_version: 2025-09\nname: Count\nlimits: {time_limit: 10, output: 1}\n");
    scratch_.write("p/input.spec", "n in 1..4000; a[n] in 0..20\n");
    accept("wordy.c",
           replace_all(counting_in_c, "while (n--)", R"(if (n > 3000) printf("%2000000d", 0); while (n--))"));
    scratch_.write("p/submissions/wrong_answer/short.c",
                   replace_all(counting_in_c, "while (n--)", "best = n > 1500 ? 99 : 0; while (n--)"));
    const nlohmann::json report = strengthen({"--json", "--add", "--seed", "1"}, 0, 1).json();
    ASSERT_EQ(report["gaps"].size(), 1U) << report;
    EXPECT_THAT(std::stoi(scratch_.read(report["gaps"][0]["added"].get<std::string>())),
                ::testing::AllOf(::testing::Gt(1500), ::testing::Le(3000)));
}

TEST_F(Bounds, AValidatorsCapOnASumJoinsTheDraft) {
    fs::remove(scratch_ / "p/input.spec");
    scratch_.write("p/input_validators/valid.c", R"(#include <stdio.h>
int main(void) {
    long long n, a, sum = 0;
    if (scanf("%lld", &n) != 1 || n < 1 || n > 30) return 43;
    while (n--) if (scanf("%lld", &a) != 1 || a < 0 || a > 100000 || (sum += a) > 200000) return 43;
    return scanf("%lld", &a) == EOF ? 42 : 43;
})");
    scratch_.write(
        "p/submissions/wrong_answer/total.c",
        replace_all(replace_all(counting_in_c, "int n,", "int sum = 0, n,"), "if (a > best) best = a;",
                    "if (a > best) best = a; if ((sum += a) > 190000 && count > 5 && best < 50000) count = -99;"));
    const nlohmann::json report = strengthen({"--json", "--seed", "1", "--jobs", "1"}, 0, 150).json();
    EXPECT_EQ(report["submissions"]["gaps"], 1) << report;
}

TEST_F(Bounds, ASubtasksTestGoesInTheGroupWhoseConstraintsItMeets) {
    for (const char* const name : {"secret/least", "secret/most", "secret/near"}) remove_test(name);
    scratch_.write("p/problem.yaml",
                   "problem_format_version: 2025-09\nname: Count\ntype: scoring\nlimits: {time_limit: 10}\n");
    scratch_.write("p/input.spec", "n in 1..30; a[n] in 0..20\ngroup small { require n <= 4 }\n");
    // The wider group comes first, so neither the first nor the last is always right.
    for (const char* const group : {"large", "small"})
        scratch_.write(fmt::format("p/data/secret/{}/test_group.yaml", group),
                       "max_score: 50\nscore_aggregation: pass-fail\n");
    add_test("secret/large/1", std::vector(29, 20));
    add_test("secret/small/1", {0});
    add_test("secret/small/2", {9, 11, 20});
    scratch_.write("strict.c", replace_all(counting_in_c, ">= 10", "> 10"));

    const Finished run = strengthen({"strict.c", "--add", "--json"}, 0);
    ASSERT_EQ(run.status, 0) << run;
    const nlohmann::json report = run.json();
    EXPECT_EQ(unreached_in(report), (Words{"- n upper 30", "secret/small n upper 4"}));
    EXPECT_THAT(report["gaps"][0]["added"].get<std::string>(), HasSubstr("data/secret/small/"));
    for (const nlohmann::json& bound : report["bounds"]) {
        if (bound["reached"]) continue;
        EXPECT_THAT(bound["added"].get<std::string>(),
                    HasSubstr(bound["value"] == "30" ? "data/secret/large/" : "data/secret/small/"));
    }
    EXPECT_EQ(gavel({"grade", "p", "strict.c", "--json"}).json()["submissions"][0]["verdict"], "WA");
}

TEST_F(Bounds, ANewTestAlsoGoesInTheGroupsThatIncludeItsOwn) {
    for (const char* const name : {"secret/least", "secret/most", "secret/near"}) remove_test(name);
    scratch_.write("p/input.spec", "n in 1..30; a[n] in 0..20\ngroup small { require n <= 4 }\n");
    scratch_.write("p/gavel.yaml", "version: 1\nplan: [{group: large, include: small}]\n");
    add_test("secret/large/1", std::vector(30, 20));
    add_test("secret/small/1", {0});
    ASSERT_EQ(gavel({"gen", "p"}).status, 0);

    const Finished run = strengthen({"--add", "--json"}, 0, 1);
    ASSERT_EQ(run.status, 3) << run;
    const std::string name = Path(run.json()["added"].at(0)["path"].get<std::string>()).filename();
    EXPECT_EQ(scratch_.read("p/data/secret/large/small-" + name), scratch_.read("p/data/secret/small/" + name));
    scratch_.write("strict.c", replace_all(counting_in_c, "a > best", "a > best && a != 1"));
    EXPECT_THAT(gavel({"stress", "p", "strict.c", "--add"}).out, HasSubstr("small/regression"));
    EXPECT_EQ(gavel({"gen", "p", "--check"}).status, 0);
}

TEST_F(Bounds, ATestThatTwoIncludedGroupsShareIsNoDuplicate) {
    scratch_.write("p/gavel.yaml", "version: 1\nplan: [{group: all, include: [few, low]}]\n");
    add_test("secret/few/1", {3});
    add_test("secret/low/1", {3});
    ASSERT_EQ(gavel({"gen", "p"}).status, 0);
    const std::string shared = gavel({"verify", "p"}).out;
    EXPECT_THAT(shared, Not(HasSubstr("secret/all/low-1 is a duplicate of secret/all/few-1")));
    EXPECT_THAT(shared, HasSubstr("secret/low/1 is a duplicate of secret/few/1"));
}

TEST_F(Bounds, ATestThatCatchesNothingNewIsListed) {
    add_test("secret/near-again", {9, 11});
    const nlohmann::json spare = strengthen({"--json", "--jobs", "1"}, 100, 1).json()["spare_tests"];
    EXPECT_THAT(spare, ::testing::AnyOf(::testing::Contains("secret/near"), ::testing::Contains("secret/near-again")));
    EXPECT_THAT(spare, Not(::testing::Contains("secret/least")));
}

}  // namespace
}  // namespace gavel::test
