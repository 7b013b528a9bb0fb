#include "testgen/infer/draft.h"

#include "testgen/inputs/spec_inputs.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

infer::Draft draft_of(const Words& texts) {
    std::vector<infer::StoredInput> inputs;
    for (const std::string& text : texts) {
        inputs.push_back({std::to_string(inputs.size() + 1), Bytes{text.size()}, [text] { return text; }});
    }
    return infer::draft_spec(inputs);
}

Words inputs_from(const std::string& text, std::uint64_t seed, std::uint64_t count) {
    const SpecInputs inputs(spec::parse_spec(text, "spec"), {.seed = seed});
    Words texts;
    for (std::uint64_t number = 0; number < count; ++number) texts.push_back(inputs.make(number).text());
    return texts;
}

TEST(Draft, FindsCountsAndArraysWithTheRangesSeen) {
    EXPECT_EQ(draft_of({"3\n5 -2 70\n", "1\n9\n", "4\n8 8 1 200000\n"}).text, "n in 1..4\na[n] in -2..2e5\n");
}

TEST(Draft, PrefersABoundInTheLineToOneByACount) {
    EXPECT_THAT(draft_of({"5 2\n1 3 -2 4 5\n1 3\n2 5\n", "3 1\n7 7 7\n2 2\n"}).text, HasSubstr("r in max(l, 2)..n"));
}

TEST(Draft, FindsSeveralTestsInOneSample) {
    EXPECT_EQ(draft_of({"3\n2\n50 70\n4\n90 80 70 90\n1\n60\n"}).text,
              "t in 3..3\nrepeat t {\n  n in 1..4\n  a[n] in 50..90\n}\nrequire sum(n) <= 7\n");
}

TEST(Draft, FindsGridsWordsAndReals) {
    EXPECT_EQ(draft_of({"2 3\n.#.\n##.\n", "3 2\n..\n#.\n.#\n"}).text,
              "n in 2..3, m in 2..3\nrepeat n { row[m] of \"#.\" }\n");
    EXPECT_EQ(draft_of({"3\n101\n", "4\n1100\n"}).text, "n in 3..4\ns[n] of \"01\"\n");
    EXPECT_EQ(draft_of({"abcd\n", "e-\n"}).text, "s[2..4] of \"a-e-\"\n");
    EXPECT_EQ(draft_of({"-0.50\n", "12.25\n"}).text, "x in -0.5..12.25 decimals 2\n");
}

TEST(Draft, FindsATreeAndAPermutationInSamples) {
    EXPECT_EQ(draft_of({"4\n1 2 10\n4 2 30\n2 3 20\n", "2\n2 1 15\n"}).text, "n in 2..4\ntree n { x in 10..30 }\n");
    EXPECT_EQ(draft_of({"4\n2 0 3 1\n", "2\n0 1\n"}).text, "n in 2..4\np[n] permutation from 0\n");
}

TEST(Draft, ALargeInputCorrectsTheLayoutOfTheSmallOnes) {
    std::string large = "1 20000\n";
    for (int at = 0; at < 20000; ++at) large += at == 0 ? "7" : " 7";
    EXPECT_THAT(draft_of({"3 3\n7 7 7\n", "4 4\n7 7 7 7\n", large + '\n'}).text, HasSubstr("a[m] in 7..7"));
}

TEST(Draft, SaysWhyThereIsNone) {
    for (const auto& [texts, reason] :
         std::vector<std::pair<Words, std::string>>{{{"70 80\n", "70 80\n90 60\n"}, "no layout"},
                                                    {{""}, "no layout"},
                                                    {{"1.5\n", "2.25\n"}, "decimals"},
                                                    {{"caf\xc3\xa9\n"}, "ASCII"},
                                                    {{"a\"b\n"}, "quote"},
                                                    {{}, "no inputs"}}) {
        const infer::Draft draft = draft_of(texts);
        EXPECT_EQ(draft.text, "");
        EXPECT_THAT(draft.why_none, HasSubstr(reason));
    }
}

TEST(Draft, NamesInputsWithLooseWhitespace) {
    const infer::Draft draft = draft_of({"3\n50 60 70\n", "2 \r\n50  60"});
    EXPECT_EQ(draft.text, "n in 2..3\na[n] in 50..70\n");
    EXPECT_EQ(draft.untidy, Words{"2"});
}

TEST(Draft, PassesOverEmptyLinesAtEitherEnd) {
    for (const char* const second : {"3\n50 60 70\n\n", "\n3\n50 60 70\n", "3\r\n50 60 70\r\n \r\n\r\n"}) {
        const infer::Draft draft = draft_of({"2\n50 60\n", second});
        EXPECT_EQ(draft.text, "n in 2..3\na[n] in 50..70\n") << second;
        EXPECT_EQ(draft.untidy, Words{"2"});
    }
    const infer::Draft with_empty_array = draft_of({"0\n\n", "2\n50 60\n", "3\n50 60 70\n\n"});
    EXPECT_EQ(with_empty_array.text, "n in 0..3\na[n] in 50..70\n");
    EXPECT_EQ(with_empty_array.untidy, Words{"3"});
}

TEST(Draft, HoldsTheEndsOf64Bits) {
    const Words texts{"-9223372036854775807 9223372036854775807\n", "9223372036854775807 -9223372036854775807\n"};
    EXPECT_EQ(draft_of(texts).text,
              "n in -9223372036854775807..9223372036854775807, m in -9223372036854775807..9223372036854775807\n");
}

struct Shape {
    const char* spec;
    const char* found;
};

// The draft keeps the rules: it names them, and what is drawn from it is valid by the spec that it never saw.
TEST(Draft, RecoversASpecFromItsInputs) {
    const Shape shapes[] = {
        {"n in 1..30; a[n] in -1e9..1e9 distinct sorted", "distinct sorted"},
        {"n in 1..30, q in 1..30; a[n] in 1..1e9; repeat q { l in 1..n, r in l..n }", "l in 1..n, r in l..n"},
        {"n in 2..30; p[n] parents", "p[n] parents"},
        {"n in 1..30; p[n] permutation wrap 1", "p[n] permutation wrap 1"},
        {"n in 2..30; tree n from 0 { w in 1..1e6 }", "tree n from 0 {"},
        {"n in 2..20, m in 1..60; graph n m simple connected", "graph n m simple connected"},
        {"n in 2..20, m in 1..60; graph n m directed simple acyclic", "directed simple acyclic"},
        {"n in 1..9, m in 1..9; repeat n { a[m] in 0..99 }", "repeat n { a[m] in 0..99 }"},
        {"n in 1..30; repeat n { k in 1..9, a[k] in 100..999 }", "k in 1..9, a[k] in 100..999"},
        {"n in 1..30; a[n] in 0..1000; require sum(a) <= 1000", "require sum(a) <= 1000"},
        {"t in 1..9; repeat t { n in 1..30; s[n] of \"ab\" }; require sum(n) <= 40", "require sum(n) <= 40"},
        {"n in 1..30, q in 1..30; repeat q { either { \"add\", v in 1..n, x in -1e9..1e9 } or { \"ask\", v in 1..n } "
         "or { \"undo\" } }",
         "or { \"undo\" }"},
        {"n in 1..30, q in 1..30; repeat q { either { \"1\", v in 1..n, x in -1e9..1e9 } or { \"2\", l in 1..n, r in "
         "l..n } }",
         "or { \"2\", l in 1..n, r in l..n }"}};
    for (const Shape& shape : shapes) {
        SCOPED_TRACE(shape.spec);
        const Words stored = inputs_from(shape.spec, 1, 200);
        const infer::Draft draft = draft_of(stored);
        ASSERT_THAT(draft.text, HasSubstr(shape.found)) << draft.why_none;
        const spec::Spec truth = spec::parse_spec(shape.spec, "spec");
        for (const std::string& input : inputs_from(draft.text, 2, 60))
            ASSERT_FALSE(spec::read_input(truth, input)) << draft.text << input;
        const spec::Spec loose = spec::parse_spec(draft.loose, "loose");
        for (const std::string& input : stored) ASSERT_FALSE(spec::read_input(loose, input)) << draft.loose << input;
    }
}

// No input makes it throw, or write a draft that its own reader refuses.
TEST(Draft, AcceptsItsInputsOrIsAbsent) {
    const Words tokens{"0", "1", "1", "2", "2", "3", "4", "-1", "1.5", "ab", "007", "#", "-", "9223372036854775807",
                       "in"};
    Random random(1);
    int found = 0;
    for (int round = 0; round < 150; ++round) {
        Words texts(1 + random.below(2));
        const std::size_t kinds = random.one_in(2) ? 7 : tokens.size();
        for (std::string& text : texts) {
            for (std::size_t lines = 1 + random.below(5); lines > 0; --lines) {
                Words line(1 + random.below(3));
                for (std::string& token : line) token = tokens[random.below(kinds)];
                text += join(line, " ") + '\n';
            }
        }
        SCOPED_TRACE(join(texts, "--\n"));
        const infer::Draft draft = draft_of(texts);
        EXPECT_THAT(draft.why_none, Not(HasSubstr("the nearest draft")));
        if (draft.text.empty()) continue;
        ++found;
        EXPECT_NO_THROW(spec::parse_spec(draft.loose, "loose"));
        for (const std::string& text : texts)
            EXPECT_FALSE(spec::read_input(spec::parse_spec(draft.text, "draft"), text));
    }
    EXPECT_GT(found, 40);
}

}  // namespace
}  // namespace gavel::test
