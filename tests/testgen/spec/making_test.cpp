// Seeded properties of the inputs that are made from a spec, listed and shrunk.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <sstream>

#include "testgen/inputs/spec_inputs.h"
#include "testgen/spec/enumerate.h"
#include "tests/harness/harness.h"
#include "tests/testgen/shrink/test_shrinker.h"

namespace gavel::test {
namespace {

spec::Spec parsed(const std::string& text) {
    return spec::parse_spec(text, "test.spec");
}

std::string fault_in(const spec::Spec& spec, std::string_view input) {
    const auto fault = spec::read_input(spec, input);
    return fault ? fault->describe() : "";
}

std::vector<long long> numbers_in(const std::string& text) {
    std::istringstream stream(text);
    std::vector<long long> numbers;
    for (long long number = 0; stream >> number;) numbers.push_back(number);
    return numbers;
}

const Words& assorted_specs() {
    static const Words specs{
        "n in 1..300; a[n] in -1e18..1e18",
        "n in 0..50; a[n] in 1..n distinct",
        "n in 1..60; a[n] in 1..60 distinct sorted",
        "n in 1..200, k in 1..n; p[n] permutation; q[n] parents from 0",
        "t in 1..50; repeat t { n in 1..200; a[n] in 0..9 }; require sum(n) <= 200",
        "n in 1..40; a[n] in 1..100; require sum(a) <= 120",
        "n in 1..9, m in 1..9; repeat n { row[m] of \".#\" }",
        "n in 1..25; repeat n distinct { x in 1..5, y in 1..5 }",
        R"(n in 1..50, q in 1..50; repeat q { either { "1", v in 1..n } or { "2", l in 1..n, r in l..n } })",
        "n in 1..100; tree n { w in 1..1e9 }",
        "n in 1..30, m in 0..500; graph n m simple connected",
        "n in 2..30, m in 1..60; graph n m directed acyclic from 0 { c in {red, blue} }",
        "s[1..100] of \"a-z\"; k in 1..len(s); x in -1.5..1.5 decimals 3",
        "board[9] permutation from 0 wrap 3",
        "a in 1..1000, b in 1..1000; require a * b <= 1000 and a != b and (a + b) % 2 == 0"};
    return specs;
}

TEST(SpecMaking, EveryDrawIsValidAndFewAreGivenUp) {
    for (const std::string& text : assorted_specs()) {
        const spec::Spec spec = parsed(text);
        int given_up = 0;
        for (std::uint64_t seed = 0; seed < 200; ++seed) {
            try {
                const std::string input =
                    spec::draw_input(spec, {.size_cap = spec::Integer{2} << seed % 9}, Random(seed));
                ASSERT_EQ(fault_in(spec, input), "") << text << '\n' << input;
            } catch (const spec::BrokenRule&) {
                ++given_up;
            }
        }
        // Only a rule that is no bound, such as one on parity, may cost a draw.
        EXPECT_LE(given_up, contains(text, "%") ? 100 : 0) << text;
    }
}

TEST(SpecMaking, AThousandCasesReachEveryBound) {
    for (const std::string& text : assorted_specs()) {
        if (contains(text, "%")) continue;
        const SpecInputs inputs(parsed(text), {});
        for (std::uint64_t number = 0; number < 1000; ++number) inputs.make(number);
        for (const spec::Bound& bound : inputs.bounds()) EXPECT_TRUE(bound.reached) << text << ": " << bound.name;
        EXPECT_FALSE(inputs.bounds().empty() && contains(text, "..")) << text;
    }
}

TEST(SpecMaking, ASeedKeepsItsBytes) {
    std::string all;
    for (const std::string& text : assorted_specs()) {
        const SpecInputs inputs(parsed(text), {.seed = 7, .order = SpecInputs::Order::planned});
        for (std::uint64_t number = 0; number < 60; ++number) all += inputs.make(number).text();
    }
    EXPECT_EQ(Random(0, all).next(), 18050718956470451316U);
}

// What a graph is, found by Warshall's closure, which shares nothing with the spec's own checks.
std::set<std::string> traits_of(const std::vector<long long>& numbers, bool directed) {
    const auto count = static_cast<std::size_t>(numbers.at(0));
    std::vector<std::vector<bool>> reaches(count, std::vector<bool>(count));
    auto joins = reaches;
    std::set<std::string> traits{"noloops", "simple", "connected", "acyclic"};
    for (std::size_t at = 2; at < numbers.size(); at += 2) {
        const auto from = static_cast<std::size_t>(numbers.at(at) - 1);
        const auto to = static_cast<std::size_t>(numbers.at(at + 1) - 1);
        if (from == to) traits.erase("noloops");
        if (from == to || (directed ? reaches : joins).at(from).at(to)) traits.erase("simple");
        reaches[from][to] = joins[from][to] = joins[to][from] = true;
    }
    for (auto* table : {&reaches, &joins}) {
        for (std::size_t via = 0; via < count; ++via) {
            for (auto& row : *table) {
                for (std::size_t to = 0; row[via] && to < count; ++to) row[to] = row[to] || (*table)[via][to];
            }
        }
    }
    long long pieces = 0;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const auto earlier = joins[vertex].begin() + static_cast<std::ptrdiff_t>(vertex);
        pieces += std::find(joins[vertex].begin(), earlier, true) == earlier ? 1 : 0;
        if (directed && reaches[vertex][vertex]) traits.erase("acyclic");
    }
    if (pieces > 1) traits.erase("connected");
    if (!directed && numbers.at(1) != numbers.at(0) - pieces) traits.erase("acyclic");
    return traits;
}

TEST(SpecMaking, AnIndependentCheckerAgreesOnGraphs) {
    const Words names{"noloops", "simple", "connected", "acyclic", "directed"};
    const SpecInputs any_graph(parsed("n in 1..4, m in 0..5; graph n m"), {});
    for (unsigned mask = 0; mask < 32; ++mask) {
        Words rules;
        for (unsigned bit = 0; bit < names.size(); ++bit) {
            if ((mask >> bit & 1U) != 0) rules.push_back(names[bit]);
        }
        const auto holds = [&](const std::string& input) {
            const auto traits = traits_of(numbers_in(input), mask >= 16);
            return std::ranges::all_of(rules,
                                       [&](const auto& rule) { return rule == "directed" || traits.contains(rule); });
        };
        const spec::Spec spec = parsed("n in 1..14, m in 0..200; graph n m " + join(rules, " "));
        const SpecInputs inputs(spec, {.seed = mask});
        for (std::uint64_t number = 0; number < 150; ++number) {
            const std::string made = inputs.make(number).text();
            ASSERT_TRUE(holds(made)) << spec.text << '\n' << made;
            const std::string any = any_graph.make(number).text();
            ASSERT_EQ(fault_in(spec, any).empty(), holds(any)) << spec.text << '\n' << any;
        }
    }
}

TEST(SpecMaking, AnIndependentCheckerAgreesOnTrees) {
    const SpecInputs inputs(parsed("n in 1..40; tree n"), {});
    for (std::uint64_t number = 0; number < 400; ++number) {
        std::vector<long long> numbers = numbers_in(inputs.make(number).text());
        numbers.insert(numbers.begin() + 1, std::ssize(numbers) / 2);
        ASSERT_EQ(traits_of(numbers, false).size(), 4U) << inputs.make(number).text();
    }
}

TEST(SpecListing, GivesTheCountsOfCombinatorics) {
    const std::pair<std::string, std::size_t> counts[] = {
        {"n in 0..3; a[n] in 1..3", 1 + 3 + 9 + 27},
        {"p[5] permutation", 120},
        {"p[6] parents", 120},
        {"a[3] in 1..7 distinct sorted", 35},
        {"a[3] in 1..5 sorted", 35},
        {"a[3] in 1..5 distinct", 60},
        {"s[1..5] of \"01\"", 62},
        {"a[3] in 0..9; require sum(a) == 5", 21},
        {"l in 1..6, r in l..6", 21},
        {"repeat 2 distinct { x in 1..2, y in 1..2 }", 12},
        {R"(repeat 2 { either { "1", x in 1..2 } or { "2" } })", 9},
        // Cayley's 16 trees and the 25 DAGs on three vertices, in each order of edges and, for trees, of their ends.
        {"tree 4", 16 * 6 * 8},
        {"m in 0..3; graph 3 m directed acyclic simple", 1 + 6 + 12 * 2 + 6 * 6},
        {"graph 4 4 simple connected", 15 * 24 * 16}};
    for (const auto& [text, count] : counts) {
        const Words inputs = spec::list_inputs(parsed(text)).inputs.value_or(Words{});
        EXPECT_EQ(inputs.size(), count) << text;
        EXPECT_EQ(std::set(inputs.begin(), inputs.end()).size(), count) << text;
    }
}

// Of the first failing case from `start` on. Each input that is offered must be valid.
std::string shrunk(const std::string& text, std::uint64_t start, const TestShrinker::Fails& fails) {
    const spec::Spec spec = parsed(text);
    const SpecInputs inputs(spec, {});
    for (std::uint64_t number = start; number < start + 1000; ++number) {
        if (!fails(inputs.make(number).text())) continue;
        TestShrinker shrinker(inputs.make(number).text(), [&](const std::string& offered) {
            EXPECT_EQ(fault_in(spec, offered), "") << text << '\n' << offered;
            return fails(offered);
        });
        inputs.shrink(shrinker);
        return shrinker.smallest().text();
    }
    return "no case fails";
}

TEST(SpecShrinking, GoesOnlyThroughValidInputs) {
    for (const std::string& text : assorted_specs()) {
        for (const std::uint64_t start : {59U, 100U}) {
            const auto fails = [](const std::string& input) { return Random(0, input).one_in(3); };
            EXPECT_EQ(fault_in(parsed(text), shrunk(text, start, fails)), "") << text;
        }
    }
}

TEST(SpecShrinking, FindsTheTrueMinimum) {
    const auto overflows = [](const std::string& input) {
        const auto numbers = numbers_in(input);
        return std::accumulate(numbers.begin() + 1, numbers.end(), 0LL) > INT32_MAX;
    };
    const auto has_a_fork = [](const std::string& input) {
        const auto numbers = numbers_in(input);
        return std::ranges::any_of(
            numbers, [&](long long vertex) { return std::count(numbers.begin() + 1, numbers.end(), vertex) >= 3; });
    };
    for (const std::uint64_t start : {59U, 90U, 150U}) {
        const auto list = numbers_in(shrunk("n in 1..500; a[n] in 1..1e9", start, overflows));
        EXPECT_EQ(list.size(), 4U);
        EXPECT_EQ(std::accumulate(list.begin() + 1, list.end(), 0LL), 1LL << 31U);
        EXPECT_EQ(shrunk("n in 1..200; tree n", start, has_a_fork), "4\n1 2\n1 3\n1 4\n");
        EXPECT_EQ(shrunk("t in 1..9; repeat t { s[1..99] of \"a-c\" }", start,
                         [](const std::string& input) { return contains(input, "cb"); }),
                  "1\ncb\n");
    }
}

}  // namespace
}  // namespace gavel::test
