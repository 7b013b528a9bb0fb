#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

constexpr const char* array_generator = R"(int n = 200; printf("%d\n", n);
    while (n--) printf("%d%c", draw(2001) - 1000, n ? ' ' : '\n');)";
constexpr const char* array_validator = R"(int n = next(); if (n < 1 || n > 200) return 1;
    while (n--) if (abs(next()) > 1000) return 1;
    return at_end() ? 42 : 43;)";
constexpr const char* best_subarray = R"(int n = next(), sum = next(), best = sum;
    while (--n) { sum = (RESTART ? 0 : sum) + next(); if (sum > best) best = sum; }
    printf("%d\n", best);)";

class StressGenerated : public ::testing::Test {
protected:
    // A C program with `body` as its main(). next() reads a number, and draw() follows the seed.
    std::string c(const std::string& name, const std::string& body) const {
        return folder.write(name + ".c", R"(#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
unsigned long long seed;
int next(void) { int x; if (scanf("%d", &x) != 1) exit(1); return x; }
int at_end(void) { char c; return scanf(" %c", &c) != 1; }
int draw(int n) { for (int i = 0; i < 3; ++i) seed = (seed ^ seed >> 29) * 6364136223846793005u + 1; return (seed >> 33) % n; }
int main(int argc, char** argv) { if (argc > 1) seed = atoi(argv[1]);
)" + body + "\n}\n");
    }

    Finished stress(const std::string& solution, const std::string& generator, const std::string& reference,
                    Words more = {}) const {
        more.insert(more.begin(), {"stress", "--json", c("solution", solution), "--gen", c("gen", generator), "--ref",
                                   c("ref", reference)});
        return run_gavel(more, {.folder = folder.path()});
    }

    Words validated_by(const std::string& validator) const {
        return {"--validator", c("validator", validator), "--shrink-time", "5m"};
    }

    Scratch folder;
};

constexpr const char* print_seed = R"(printf("%llu\n", seed);)";
constexpr const char* echo_number = R"(printf("%d\n", next());)";

TEST_F(StressGenerated, ShrinksAnArrayToThreeElements) {
    const std::string right = replace_all(best_subarray, "RESTART", "sum < 0");
    // One gives up a run that has dipped at all, and one a run that has not yet grown large.
    const std::string dips = R"(int n = next(), sum = next(), best = sum, last = sum;
        while (--n) { int x = next(); sum = (last < 0 ? 0 : sum) + x; last = x; if (sum > best) best = sum; }
        printf("%d\n", best);)";
    for (const std::string& wrong : {dips, replace_all(best_subarray, "RESTART", "sum < 300")}) {
        auto failure = stress(wrong, array_generator, right, validated_by(array_validator)).json()["failure"];
        const Words shrunk = split_words(failure["input"].get<std::string>());
        EXPECT_LE(shrunk.size(), 4) << failure["input"];
        EXPECT_EQ(shrunk.front(), std::to_string(shrunk.size() - 1));
        EXPECT_EQ(split_words(failure["original_input"].get<std::string>()).size(), 201);
        EXPECT_EQ(failure["original_input"], folder.read(failure["original_saved"].get<std::string>()));
    }
}

TEST_F(StressGenerated, ShrinksAGraphToATriangle) {
    const std::string generator = R"(static char has[61][61]; puts("60 150");
        for (int m = 0; m < 150;) { int a = draw(60) + 1, b = draw(60) + 1;
            if (a != b && !has[a][b]) { has[a][b] = has[b][a] = 1; ++m; printf("%d %d\n", a, b); } })";
    const std::string read_graph = R"(static char has[61][61]; int n = next(), m = next(), found = 0;
        if (n < 1 || n > 60 || m < 0) return 1;
        while (m--) { int a = next(), b = next();
            if (a < 1 || b < 1 || a > n || b > n || a == b || has[a][b]) return 1;
            for (int k = 1; k <= n; ++k) found |= has[a][k] && has[b][k];
            has[a][b] = has[b][a] = 1; })";
    auto failure = stress(R"(puts("0");)", generator, read_graph + R"(printf("%d\n", found);)",
                          validated_by(read_graph + "return !at_end();"))
                       .json()["failure"];
    EXPECT_THAT(failure["input"].get<std::string>(), ::testing::StartsWith("3 3\n"));
}

TEST_F(StressGenerated, ShrinksWithoutChangingTheKindOfFailure) {
    const std::string wrong = R"(int n = next(); if (n < 5) abort(); puts("0");)";
    auto failure = stress(wrong, array_generator, R"(puts("1");)", validated_by(array_validator)).json()["failure"];
    EXPECT_EQ(failure["verdict"], "WA");
    EXPECT_EQ(failure["input"], "5\n0 0 0 0 0\n");
}

TEST_F(StressGenerated, WithNoValidatorOffersOnlyWhatTheGeneratorMade) {
    const std::string generator = R"(int n = 3 + draw(40); while (n--) printf("7 "); printf("end");)";
    const auto found_with = [&](const char* jobs) {
        auto json = stress(R"(puts("yes");)", generator, R"(puts("YES");)", {"-j", jobs, "--shrink-time", "5m"}).json();
        return nlohmann::json{json["failure"]["input"], json["failure"]["origin"], json["failure"]["message"],
                              json["failure"]["saved"]};
    };
    const auto found = found_with("1");
    EXPECT_EQ(found[0], "7 7 7 end");
    EXPECT_THAT(found[2].get<std::string>(), HasSubstr("only the letter case differs"));
    EXPECT_EQ(folder.read(found[3].get<std::string>()), "7 7 7 end");
    EXPECT_EQ(found_with("3"), found);
}

TEST_F(StressGenerated, CountsSeedsFromTheFirst) {
    const std::string wrong = R"(int x = next(); printf("%d\n", x == 17 ? 0 : x);)";
    auto json = stress(wrong, print_seed, echo_number, {"--no-shrink"}).json();
    EXPECT_EQ(json["cases"], 17);
    EXPECT_EQ(json["failure"]["seed"], 17);
    EXPECT_EQ(stress(wrong, print_seed, echo_number, {"--seed", "18", "--cases", "30"}).status, 0);
}

TEST_F(StressGenerated, WarnsOfAGeneratorThatIgnoresTheSeed) {
    const Finished same = stress(echo_number, R"(printf("5");)", echo_number, {"--cases", "5"});
    EXPECT_EQ(same.status, 0);
    EXPECT_THAT(same.err, HasSubstr("identical inputs"));
    EXPECT_THAT(stress(echo_number, print_seed, echo_number, {"--cases", "30"}).err, Not(HasSubstr("identical")));
    EXPECT_THAT(stress(R"(puts("0");)", R"(printf("5");)", echo_number).err, HasSubstr("identical inputs"));
}

constexpr const char* read_clock = "struct timespec now; timespec_get(&now, TIME_UTC); seed = now.tv_nsec;";

TEST_F(StressGenerated, SavesTheVeryInputOfAGeneratorThatIsNotRepeatable) {
    const std::string generator = std::string(read_clock) + R"(printf("%d\n", 1000000 + draw(1000000));)";
    auto failure = stress(R"(printf("-%d\n", next());)", generator, echo_number, {"--no-shrink"}).json()["failure"];
    EXPECT_EQ(failure["output"], '-' + folder.read(failure["saved"].get<std::string>()));
    EXPECT_EQ(failure["flaky"], false);
}

TEST_F(StressGenerated, ReportsAFailureThatDoesNotRepeatAsFlaky) {
    const std::string unsteady = std::string(read_clock) + R"(printf("%d\n", next() + (draw(150) == 0));)";
    const Finished found = stress(unsteady, print_seed, echo_number, {"--cases", "5000"});
    EXPECT_EQ(found.status, 1);
    EXPECT_EQ(found.json()["failure"]["flaky"], true);
    EXPECT_NE(found.json()["failure"]["output"], found.json()["failure"]["expected"]);
}

TEST_F(StressGenerated, BlamesABrokenToolAndNamesTheSeed) {
    const auto expect_fault = [](const Finished& finished, const std::string& cause) {
        EXPECT_EQ(finished.status, 3) << finished;
        EXPECT_EQ(finished.json()["result"], "error");
        EXPECT_EQ(finished.json()["cases"], 3);
        EXPECT_THAT(finished.err, ::testing::AllOf(HasSubstr("seed 4"), HasSubstr(cause)));
    };
    const auto generator_that = [](const char* fault) {
        return fmt::format("if (seed == 4) {{ {} }} {}", fault, print_seed);
    };
    const auto reference_that = [](const char* fault) {
        return fmt::format(R"(int x = next(); if (x == 4) {{ {} }} printf("%d\n", x);)", fault);
    };
    const Words brief{"--tool-time-limit", "300ms"};
    expect_fault(stress(echo_number, generator_that("abort();"), echo_number), "the generator");
    expect_fault(stress(echo_number, generator_that("sleep(20);"), echo_number, brief), "the generator");
    expect_fault(stress(echo_number, print_seed, reference_that("return 2;")), "the reference");
    expect_fault(stress(echo_number, print_seed, reference_that("while (clock() < 20 * CLOCKS_PER_SEC) {}"), brief),
                 "the reference");
    expect_fault(stress(echo_number, print_seed, echo_number, validated_by("return next() == 4;")), "invalid input");
    const Finished uncompiled = stress(echo_number, "(", echo_number);
    EXPECT_EQ(uncompiled.status, 3);
    EXPECT_EQ(uncompiled.json()["result"], "error");
}

TEST_F(StressGenerated, GivesTheReferenceItsOwnLimits) {
    const std::string slow = std::string("while (clock() < CLOCKS_PER_SEC / 2) {}") + echo_number;
    EXPECT_EQ(stress(echo_number, print_seed, slow, {"--cases", "1", "--time-limit", "200ms"}).status, 0);
    EXPECT_EQ(stress(slow, print_seed, echo_number, {"--no-shrink", "-j1", "--time-limit", "200ms"})
                  .json()["failure"]["verdict"],
              "TLE");
}

TEST_F(StressGenerated, LetsACheckerAcceptOtherAnswers) {
    const std::string negated = R"(printf("%d\n", -next());)";
    const Words checker{"--cases", "5", "--no-shrink", "--checker", c("checker", R"(int a = 0, b = 1;
        fscanf(fopen(argv[2], "r"), "%d", &a); fscanf(fopen(argv[3], "r"), "%d", &b); return a == 0 ? 3 : abs(a) != abs(b);)")};
    EXPECT_EQ(stress(negated, print_seed, echo_number, {"--no-shrink"}).status, 1);
    EXPECT_EQ(stress(negated, print_seed, echo_number, checker).status, 0);
    EXPECT_EQ(stress(R"(puts("0");)", print_seed, echo_number, checker).status, 3);
}

TEST_F(StressGenerated, TakesItsToolsFromThePackage) {
    folder.write("sum/problem.yaml", "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 2}\n");
    folder.write("sum/data/secret/test_group.yaml", "output_validator_args: [float_tolerance, 0.01]\n");
    folder.write("sum/gavel.yaml", "version: 1\nsolution: ref.c\nstress:\n  - gen.c {seed} 50\n");
    c("sum/gen", R"(printf("%d\n", 1 + draw(atoi(argv[2])));)");
    c("sum/ref", echo_number);
    c("sum/input_validators/check", "return next() > 0 && at_end() ? 42 : 43;");
    const std::string wrong = c("wrong", R"(int x = next(); printf("%.1f\n", x < 23 ? x : 0.0);)");
    const Finished found = run_gavel({"stress", "sum", wrong, "--json", "--add"}, {.folder = folder.path()});
    ASSERT_EQ(found.status, 1) << found;
    EXPECT_EQ(folder.read(found.json()["failure"]["added"].get<std::string>()), "23\n");
}

TEST_F(StressGenerated, RefusesWhatCannotWork) {
    const auto error_for = [&](Words arguments) {
        arguments.insert(arguments.begin(), "stress");
        const Finished refused = run_gavel(arguments, {.folder = folder.path()});
        EXPECT_EQ(refused.status, 2) << refused;
        return refused.err;
    };
    const std::string any = c("solution", echo_number);
    EXPECT_THAT(error_for({any, "--gen", any}), HasSubstr("--ref"));
    EXPECT_THAT(error_for({any, "--gen", "absent.py", "--ref", any}), HasSubstr("absent.py"));
    EXPECT_THAT(error_for({any, "--gen", any, "--ref", any, "--exhaustive"}), HasSubstr("--exhaustive needs"));
    EXPECT_THAT(error_for({any, "--gen", any, "--ref", any, "--add"}), HasSubstr("--add needs"));
    EXPECT_THAT(error_for({"puzzle", any, "--save", any}), HasSubstr("is not a folder"));
}

}  // namespace
}  // namespace gavel::test
