// From a spec's inputs to calls and back, and from stored calls to a spec.

#include <set>

#include "checker/call/reader.h"
#include "testgen/arguments/first_spec.h"
#include "testgen/arguments/stored_calls.h"
#include "testgen/inputs/call_inputs.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

SharedCalls adapter(const std::string& signature, const std::string& spec) {
    return std::make_shared<const SpecCalls>(SpecText{"--spec", spec}, parse_signature(signature));
}

SharedInputs calls_from(const std::string& signature, const std::string& spec,
                        SpecInputs::Order order = SpecInputs::Order::growing) {
    const SharedCalls calls = adapter(signature, spec);
    return inputs_of_spec(spec::parse_spec(calls->text().text, "--spec"), {.order = order}, calls);
}

std::string fault_in(const std::string& signature, const std::string& spec, const std::string& call) {
    return calls_from(signature, spec)->reject(Blob::of(call)).value_or("");
}

infer::Draft draft_of(const std::string& signature, const Words& calls) {
    std::vector<infer::StoredInput> stored;
    for (const std::string& call : calls) stored.push_back({call, {}, [call] { return call; }});
    return arguments::draft_spec(stored, parse_signature(signature));
}

struct Shape {
    std::string signature;
    std::string spec;
    std::string input;
    std::string call;
};

std::vector<Shape> shapes() {
    return {
        {"f(k: int, a: list[int])", "n in 0..9; a[n] in -9..9; k in 0..n", "2\n5 -1\n1\n", "1\n[5,-1]\n"},
        {"f(n: int, a: list[float])", "n in 1..9, a[2*n-1] in 0..1 decimals 2", "1 0.25\n", "1\n[0.25]\n"},
        {"f(s: str, on: bool, off: bool)", "s[0..9] of \"a-z\"; on in 0..1, off in {true, false}", "\n1 false\n",
         "\"\"\ntrue\nfalse\n"},
        {"f(g: list[list[int]])", "n in 0..4, m in 1..4; repeat n { g[m] in 0..9 wrap 2 }", "1 3\n1 2\n3\n",
         "[[1,2,3]]\n"},
        {"f(g: list[list[str]])", "n in 1..4, m in 1..4; repeat n { row[m] of \".#\" }", "1 2\n.#\n",
         "[[\".\",\"#\"]]\n"},
        {"f(w: list[str], x: list[int | None])", "n in 1..4; repeat n { w[1..3] of \"ab\", x in {null, 7} }",
         "2\nab 7\nb null\n", "[\"ab\",\"b\"]\n[7,null]\n"},
        {"f(jagged: list[list[int]])", "n in 1..4; repeat n { k in 0..3, jagged[k] in 1..2 }", "2\n0\n1 2\n",
         "[[],[2]]\n"},
        {"f(spans: list[list[int]])", "q in 1..5; repeat q { l in 1..9, r in l..9 }", "1\n2 5\n", "[[2,5]]\n"},
        {"f(n: int, edges: list[list[int]])", "n in 2..6, m in 0..n-1; graph n m from 0 simple { w in 1..9 }",
         "3 1\n0 2 7\n", "3\n[[0,2,7]]\n"},
        {"f(edges: list[list[int]])", "n in 1..6; tree n", "2\n2 1\n", "[[2,1]]\n"},
        {"f(head: ListNode | None)", "n in 0..9; head[n] permutation", "2\n2 1\n", "[2,1]\n"},
        {"f(root: TreeNode)", "n in 0..30; root[n] in 1..9", "3\n1 2 3\nright left leaf\n", "[1,null,2,3]\n"},
        {"f(root: TreeNode)", "n in 0..30; root[n] in 1..99 sorted distinct", "3\n1 2 3\nright left leaf\n",
         "[1,null,3,2]\n"},
        {"f(roots: list[TreeNode])", "t in 1..3; repeat t { n in 1..5, roots[n] in 1..9 }", "1\n1 4\nleaf\n",
         "[[4]]\n"},
        {"f", "n in 1..5; x in 1..9; repeat n { who in {M, F}, age in 1..99 }", "1\n3\nF 20\n", "3\n[[\"F\",20]]\n"}};
}

TEST(SpecCalls, EachArgumentTakesTheValueOfItsName) {
    for (const Shape& shape : shapes()) {
        SCOPED_TRACE(shape.spec);
        const SharedCalls calls = adapter(shape.signature, shape.spec);
        EXPECT_EQ(replace_all(calls->call_of(Blob::of(shape.input)).text(), " ", ""), shape.call);
        EXPECT_EQ(calls->input_of(shape.call), shape.input);
    }
}

TEST(SpecCalls, EveryDrawnCallIsValidAndComesBackUnchanged) {
    for (const Shape& shape : shapes()) {
        const SharedCalls calls = adapter(shape.signature, shape.spec);
        const SharedInputs inputs = calls_from(shape.signature, shape.spec);
        for (std::uint64_t number = 0; number < 70; ++number) {
            const Blob call = inputs->make(number);
            ASSERT_EQ(inputs->reject(call), std::nullopt) << shape.spec << '\n' << call.text();
            ASSERT_EQ(calls->call_of(Blob::of(calls->input_of(call.text()))).text(), call.text()) << shape.spec;
        }
    }
}

TEST(SpecCalls, TreesComeInEveryShape) {
    const SharedInputs inputs = calls_from("f(root: TreeNode)", "root[4] in 1..1", SpecInputs::Order::listed);
    std::set<std::string> trees;
    for (std::uint64_t number = 0; number < inputs->count().value_or(0); ++number)
        trees.insert(inputs->make(number).text());
    EXPECT_EQ(trees.size(), 14);  // the fourth Catalan number
}

TEST(SpecCalls, ASpecThatDoesNotFitIsRefused) {
    const auto refusal = [](const std::string& signature, const std::string& spec) {
        return error_of([&] { adapter(signature, spec); });
    };
    EXPECT_THAT(refusal("f(nums: list[int])", "n in 1..9; a[n] in 1..9"),
                HasSubstr("no name nums for that argument of f; its names are n, a"));
    EXPECT_THAT(refusal("f(a: list[int])", "a in 1..9"), HasSubstr("a is list[int], but \"a in 1..9\" gives int"));
    EXPECT_THAT(refusal("f(a: list[int])", "repeat 2 { a[3] in 1..9 }"), HasSubstr("gives list[list[int]]"));
    EXPECT_THAT(refusal("f(x: int)", "x in 0..1 decimals 2"), HasSubstr("gives float"));
    EXPECT_THAT(refusal("f(x: bool)", "x in 0..2"), HasSubstr("x is bool"));
    EXPECT_THAT(refusal("f(x: int)", "x in {a, b}"), HasSubstr("gives str"));
    EXPECT_THAT(refusal("f(x: dict[str, int])", "x[2] in 1..2"), HasSubstr("x is dict[str, int]"));
    EXPECT_THAT(refusal("f(x: int)", "k in 1..9; x in 1..k"), HasSubstr("\"k in 1..9\" gives neither an argument"));
    EXPECT_THAT(refusal("f(x: int)", "x in 2..9; tree x"), HasSubstr("\"tree x\" gives neither an argument"));
    EXPECT_THAT(refusal("f(x: int)", "x in 1..9; either { \"a\" } or { \"b\" }"), HasSubstr("either"));
}

TEST(SpecCalls, AStoredCallIsHeldToTheSpec) {
    const std::string two = "f(a: list[int], b: list[int])";
    const std::string spec = "n in 1..3; a[n] in 1..9, b[n] in 1..9";
    EXPECT_EQ(fault_in(two, spec, "f((1, 2), [3, 4])"), "");
    EXPECT_THAT(fault_in(two, spec, "[1, 20]\n[3, 4]\n"), HasSubstr("a[1] = 20 is not from 1 to 9"));
    EXPECT_THAT(fault_in(two, spec, "[1, 2]\n[3]\n"),
                HasSubstr("a length of 1 does not fit \"b[n] in 1..9\", as n = 2"));
    EXPECT_THAT(fault_in(two, spec, "[]\n[]\n"), HasSubstr("n = 0 is not from 1 to 3"));
    EXPECT_NE(fault_in(two, spec, "[1]\n"), "");
    EXPECT_THAT(fault_in("f(n: int, a: list[int], b: list[int])", "n in 1..3; a[n*n] in 1..9, b[n*n] in 1..9",
                         "1\n[1, 1]\n[]\n"),
                HasSubstr("lengths"));
    EXPECT_THAT(fault_in("f(s: str)", "s[1..9] of \"a-z\"", "\"a\\nb\"\n"), HasSubstr("does not fit"));
    EXPECT_THAT(fault_in("f(x: float)", "x in 0..1 decimals 1", "0.25\n"), HasSubstr("0.25 does not fit"));
    EXPECT_THAT(fault_in("f", "x in 0..1", "true\n"), HasSubstr("does not fit"));
    EXPECT_THAT(fault_in("f(root: TreeNode)", "root[3] in 1..9 sorted", "[1, 2, 3]\n"), HasSubstr("out of order"));
}

TEST(CallDrafts, KeepToWhatWasSeen) {
    EXPECT_EQ(draft_of("f(a: list[int], k: int)", {"[-5, 7, 9]\n3", "[1, 2, 2, 30]\n1", "[8]\n1"}).text,
              "n in 1..4\na[n] in -5..30 sorted\nk in 1..min(n, 3)\n");
    EXPECT_EQ(draft_of("f", {"f('ab', 0.5, True)", "f('', 2.25, False)"}).text,
              "n in 0..2\na[n] of \"ab\"\nb in 0.50..2.25 decimals 2\nc in {false, true}\n");
    EXPECT_EQ(draft_of("f", {"f([('M', 23), ('F', 19)])", "f([])"}).text,
              "n in 0..2\nrepeat n { a_1[1] of \"FM\"; a_2 in 19..23 }\n");
    EXPECT_EQ(draft_of("f(size: int, root: TreeNode)", {"2\n[7, null, 9]", "0\n[]"}).text,
              "size in 0..2\nroot[size] in 7..9\n");
    EXPECT_THAT(draft_of("f(s: str)", {"\"a b\""}).why_none, HasSubstr("argument s has a string with a space"));
    EXPECT_THAT(draft_of("f", {"f({'a': 1})"}).why_none, HasSubstr("argument 1 has a dict"));
    EXPECT_THAT(error_of([] { draft_of("f(x: int)", {"[1]"}); }), HasSubstr("test [1]: "));
}

TEST(CallDrafts, AreFoundForDrawnCallsOfEveryShape) {
    for (const Shape& shape : shapes()) {
        const SharedInputs inputs = calls_from(shape.signature, shape.spec);
        Words calls;
        for (std::uint64_t number = 20; number < 32; ++number) calls.push_back(inputs->make(number).text());
        const infer::Draft draft = draft_of(shape.signature, calls);
        ASSERT_EQ(draft.why_none, "") << shape.spec;
        const SharedInputs drafted = calls_from(shape.signature, draft.text);
        EXPECT_EQ(drafted->reject(drafted->make(30)), std::nullopt) << draft.text;
    }
}

TEST(FirstSpec, FitsItsSignature) {
    const std::string signature =
        "f(a: int, b: float | None, c: bool, d: str, e: list[list[str]], g: ListNode, h: list[TreeNode]) -> int";
    const SharedInputs inputs = calls_from(signature, arguments::first_spec(parse_signature(signature)));
    EXPECT_EQ(read_arguments(inputs->make(7).text(), parse_signature(signature)).size(), 7);
}

}  // namespace
}  // namespace gavel::test
