#include <cmath>
#include <functional>

#include "testgen/cost/growth.h"
#include "testgen/cost/pattern_input.h"
#include "testgen/spec/reader.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

using growth::input_of;
using growth::Patterns;

TEST(Patterns, KeepToTheSpecHoweverTheyAreVaried) {
    for (const char* const text : {
             "n in 1..1e5, k in 1..n; a[n] in -1e18..1e18 distinct; p[n] permutation; up[n] parents from 0",
             "n in 1..1e5; a[n] in 0..1 decimals 3 sorted; b[n] in {x, y}; c[n] in 0..1e6; require sum(c) <= 1e6",
             "n in 2..1e5, m in 1..2e5; graph n m simple connected { w in 1..9 }",
             "n in 2..1e5, m in 0..2e5; graph n m directed acyclic simple",
             "n in 2..1e5, m in 0..n-1; graph n m acyclic from 0",
             "t in 1..1e4; repeat t { n in 1..2e5; tree n; s[1..n] of \"ab\" }; require sum(n) <= 2e5",
             R"(n in 9..1e5, q in 1..1e5; repeat q { either { "+", u in 1..n, v in 1..n; require u != v } or { "?" }})",
             "n in 1..1e5; repeat n distinct { x in 1..1e9, y in 1..1e9 }",
             R"(q in 1..1e5; let size = 0; repeat q as i {
                either { "push", x in 1..i; set size = size + 1 } or { "pop"; require size > 0; set size = size - 1 }
             })",
             "p in 2..1e9 prime, x in 0..2^64-1; repeat 1..1e5 until end { a in 0..9 }",
             "repeat 3 { row[1..1000] of \".#\" }",
         }) {
        const spec::Spec spec = spec::parse_spec(text, "spec");
        const Patterns patterns(spec, {1'000'003});
        Random random(1);
        growth::Pattern pattern = patterns.uniform(1);
        int made = 0;
        for (int turn = 0; turn < 200; ++turn) {
            pattern = turn % 20 == 19 ? patterns.draw(random) : patterns.vary(pattern, random);
            const auto input = input_of(patterns, pattern, {.size = 1 + turn % 40});
            if (!input) continue;
            ++made;
            const auto fault = spec::read_input(spec, input->text);
            ASSERT_FALSE(fault) << text << '\n' << fault->describe() << '\n' << input->text;
        }
        EXPECT_GT(made, 180) << text;
    }
}

TEST(Patterns, SizesShrinkTogether) {
    const auto first_line = [](const char* text, const growth::Scale& scale) {
        const spec::Spec spec = spec::parse_spec(text, "spec");
        const Patterns patterns(spec, {});
        const std::string input = input_of(patterns, patterns.uniform(1), scale).value().text;
        return input.substr(0, input.find('\n'));
    };
    EXPECT_EQ(first_line("n in 1..1e5, q in 1..2e5; repeat q { v in 1..n }", {400}), "200 400");
    EXPECT_EQ(first_line("n in 2..1000, m in 1..2e5; graph n m simple", {400}), "40 400");
    EXPECT_EQ(first_line("n in 1..1e5, k in 1..9; repeat n { a[k] in 0..1 }", {100}), "100 9");
    const char* const tests = "t in 1..7; repeat t { n in 1..100; a[n] in 0..1 }";
    EXPECT_EQ(first_line(tests, {50}), "1");
    EXPECT_EQ(first_line(tests, {.size = 100, .all_tests = true}), "7");
}

std::string order_of(const std::function<double(double)>& work, bool counted = true) {
    std::vector<GrowthCurve::Point> points;
    for (std::int64_t size = 200; size < 30'000; size *= 2)
        points.push_back({size, static_cast<std::uint64_t>(work(static_cast<double>(size)))});
    return order_of_growth(points, "q", counted);
}

TEST(Growth, ALogarithmIsNotTakenForARoot) {
    EXPECT_EQ(order_of([](double n) { return n * std::log2(n / 16); }), "q log q");
    EXPECT_EQ(order_of([](double n) { return n * std::log2(n) * std::log2(n); }), "q log² q");
    // Scatter that bends the points upwards.
    EXPECT_EQ(order_of([](double n) {
                  return n * std::log2(n) * (n == 200 || n == 25600 ? 1.12 : n == 800 ? 1.1 : 0.96);
              }),
              "q log q");
}

// The counts of a union-find without rank, on two patterns that differ a little in shape from size to size.
TEST(Growth, ScatterIsNotTakenForASteeperOrder) {
    const std::vector<GrowthCurve::Point> drifts{{781, 28817},    {1563, 122816},   {3125, 516429},
                                                 {6250, 2013782}, {12500, 8713071}, {25000, 38668150}};
    const std::vector<GrowthCurve::Point> jumps{{391, 18746},    {781, 58099},    {1563, 225544},
                                                {3125, 1114659}, {6250, 3519427}, {12500, 27595178}};
    EXPECT_EQ(order_of_growth(drifts, "n", true), "n²");
    EXPECT_EQ(order_of_growth(jumps, "n", true), "n²");
    EXPECT_EQ(order_of([](double n) { return n * n * (std::log2(n) + 5); }), "q² log q");
}

TEST(Growth, OnlyAPlainRiseOfTimeOverrulesTheCount) {
    const auto at_three_sizes = [](std::uint64_t least, std::uint64_t middle, std::uint64_t most) {
        return std::vector<GrowthCurve::Point>{{1000, least}, {2000, middle}, {4000, most}};
    };
    const auto linear = at_three_sizes(1000, 2000, 4000);
    const auto square = at_three_sizes(11'000, 41'000, 160'000);
    EXPECT_TRUE(outgrows(square, linear, 10'000));
    EXPECT_EQ(order_of_times(square, "n"), "n²");
    EXPECT_FALSE(outgrows(square, square, 10'000));
    EXPECT_FALSE(outgrows(at_three_sizes(20'000, 50'000, 130'000), linear, 10'000));  // misses of the cache
    EXPECT_FALSE(outgrows(at_three_sizes(20'000, 40'000, 300'000), linear, 10'000));  // one slow run
    EXPECT_FALSE(outgrows(at_three_sizes(0, 3000, 15'000), linear, 1000));            // too short to tell
}

TEST(Growth, IsNamedDespiteLesserTerms) {
    EXPECT_EQ(order_of([](double) { return 1; }), "constant");
    EXPECT_EQ(order_of([](double n) { return 9 * n + 300; }), "q");
    EXPECT_EQ(order_of([](double n) { return n * std::log2(n) + 9 * n; }), "q log q");
    EXPECT_EQ(order_of([](double n) { return n * std::sqrt(n) + 9 * n; }), "q√q");
    EXPECT_EQ(order_of([](double n) { return n * n / 100 + 50 * n; }), "q²");
    EXPECT_EQ(order_of([](double n) { return n * n * n / 6; }), "q³");
    EXPECT_EQ(order_of([](double n) { return n == 3200 ? n : n * n; }), "q²");
    EXPECT_EQ(order_of([](double n) { return n * n / 500; }, false), "q²");
    EXPECT_EQ(order_of([](double n) { return n / 10; }, false), "");
    EXPECT_EQ(order_of_growth({{1, 5}, {2, 9}}, "n", true), "");
}

}  // namespace
}  // namespace gavel::test
