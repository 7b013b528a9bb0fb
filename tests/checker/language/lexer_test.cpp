#include "checker/language/lexer.h"

#include <random>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

// The tokens with a bar between them; an end shows as nothing.
std::string lexed(Syntax syntax, std::string_view source) {
    Words texts;
    for (const SourceToken& token : lex(syntax, source)) texts.emplace_back(token.text);
    texts.pop_back();
    return join(texts, "|");
}

TEST(SourceLexer, ReadsCAndCpp) {
    EXPECT_EQ(lexed(Syntax::cpp, R"-(s = u8R"(say "hi /* )"; n > 5)-"), R"-(s|=|u8R"(say "hi /* )"|;|n|>|5)-");
    EXPECT_EQ(lexed(Syntax::cpp, "LR\"x()\"\n)x\" ERROR\"(\""), "LR\"x()\"\n)x\"|ERROR|\"(\"");
    EXPECT_EQ(lexed(Syntax::cpp, "0x3fff'ffff+1'000 0xe+1 1e-9 0x1p-3 u8'a'"),
              "0x3fff'ffff|+|1'000|0xe|+|1|1e-9|0x1p-3|u8'a'");
    EXPECT_EQ(lexed(Syntax::c, "'\\'' \"\\\\\" \"\"\"a\" /* /* */ b"), "'\\''|\"\\\\\"|\"\"|\"a\"|b");
    EXPECT_EQ(lexed(Syntax::c,
                    "\xEF\xBB\xBF"
                    "a // b \\\r\n c\r\nd"),
              "a|d");
    EXPECT_EQ(lexed(Syntax::c, "#error don't\n# if A /* \n */ \\\n && B\nx"), "#|error|don|'t||#|if|A|&&|B||x");
    const auto tokens = lex(Syntax::c, "#define N 5\nint");
    EXPECT_TRUE(tokens[3].in_directive);
    EXPECT_FALSE(tokens[5].in_directive);
}

TEST(SourceLexer, ReadsPython) {
    EXPECT_EQ(lexed(Syntax::python, "a = (1,  # it's\n 2)\r\n\nb // 2 ** c\rd"), "a|=|(|1|,|2|)||b|//|2|**|c||d");
    EXPECT_EQ(lexed(Syntax::python, "rb'\\'' '''it's\n''' if'{a}'"), "rb'\\''|'''it's\n'''|if|'{a}'");
    EXPECT_EQ(lexed(Syntax::python, "f'{min(n, 50)}:{a[1:]}'"), "f'{|min|(|n|,|50|)|}:{|a|[|1|:|]|}'");
    EXPECT_EQ(lexed(Syntax::python, "F'{{a}} {b!r:#>{w+1}} {c!=d}'"), "F'{{a}} {|b|!r:#>{|w|+|1|}} {|c|!=|d|}'");
    EXPECT_EQ(lexed(Syntax::python, "f'{f'{a['k']}'}'"), "f'{|f'{|a|[|'k'|]|}'|}'");
    EXPECT_EQ(lexed(Syntax::python, "f'\\N{BULLET}{a}' rf'\\N{b}\\{c}'"), "f'\\N{BULLET}{|a|}'|rf'\\N{|b|}\\{|c|}'");
}

TEST(SourceLexer, ReadsJavaAndKotlin) {
    EXPECT_EQ(lexed(Syntax::java, "\"\"\"\n\\\"\"\" class \"\"\" 1_000L '\"'"),
              "\"\"\"\n\\\"\"\" class \"\"\"|1_000L|'\"'");
    EXPECT_EQ(lexed(Syntax::kotlin, "/* /* */ a */ \"\"\"\\\"\"\"\" 1..2"), "\"\"\"\\\"\"\"\"|1|..|2");
    EXPECT_EQ(lexed(Syntax::kotlin, "\"${f { \"}\" }}\" `it's`"), "\"${|f|{|\"}\"|}|}\"|`it's`");
}

TEST(SourceLexer, ReadsJavaScriptGoAndRust) {
    EXPECT_EQ(lexed(Syntax::javascript, "#!/bin/node\nf(/['/]\\//g, a / b / `x${c}`)"),
              "f|(|/['/]\\//g|,|a|/|b|/|`x${|c|}`|)");
    EXPECT_EQ(lexed(Syntax::go, "`a\\` b"), "`a\\`|b");
    EXPECT_EQ(lexed(Syntax::rust, "&'a str 'b' r#\"\"\\\"# \"\n\" #[x]"), "&|'|a|str|'b'|r#\"\"\\\"#|\"\n\"|#|[|x|]");
}

TEST(SourceLexer, TakesAnyTextInOrder) {
    const Words pieces{"f\"", "f'", "{", "}", "${", "`", "\"", "'", "\\", "\n", "\r",     "R\"",  "r#", "(",
                       ")",   "/",  "*", "#", ":",  "!", "1",  ".", "a",  " ",  "\"\"\"", "\\N{", "[",  "e-"};
    std::mt19937_64 random(1);
    for (std::size_t round = 0; round < 8000; ++round) {
        std::string source;
        for (std::size_t left = random() % 16; left > 0; --left) source += pieces[random() % pieces.size()];
        std::size_t at = 0;
        for (const SourceToken& token : lex(static_cast<Syntax>(round % 8), source)) {
            ASSERT_GE(token.begin, at) << source;
            ASSERT_EQ(token.text, source.substr(token.begin, token.text.size())) << source;
            at = token.end();
        }
    }
    std::string deep;
    for (int level = 0; level < 100'000; ++level) deep += "f'{";
    EXPECT_GT(lex(Syntax::python, deep).size(), 100U);
}

}  // namespace
}  // namespace gavel::test
