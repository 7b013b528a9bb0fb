#include "checker/support/text.h"

#include "checker/support/encoding.h"
#include "checker/support/units.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

using namespace std::literals;

TEST(Units, ReadsTimesAndSizesAsJudgesWriteThem) {
    EXPECT_EQ(parse_duration("1.5"), 1500ms);
    EXPECT_EQ(parse_duration("500ms"), 500ms);
    EXPECT_EQ(parse_duration(" 2 s"), 2s);
    EXPECT_EQ(parse_duration("2m"), 120s);
    EXPECT_EQ(parse_size("32"), mebibytes(32));
    EXPECT_EQ(parse_size("32MB"), mebibytes(32));
    EXPECT_EQ(parse_size("1GiB"), mebibytes(1024));
    EXPECT_EQ(parse_size("010"), mebibytes(10));
}

TEST(Units, RefusesWhatIsNoLimit) {
    for (const char* text : {"", "0", "-1", "nan", "inf", "1e9", "1,5", "32 megs", "0x10", "99999999999999999999999"}) {
        EXPECT_THAT(error_of([&] { parse_duration(text); }), HasSubstr(in_quotes(text)));
        EXPECT_THAT(error_of([&] { parse_size(text); }), HasSubstr(in_quotes(text)));
    }
}

TEST(Units, FormatsForPeople) {
    EXPECT_EQ(format_duration(41200us), "41 ms");
    EXPECT_EQ(format_duration(1250ms), "1.25 s");
    EXPECT_EQ(format_duration(10s), "10 s");
    EXPECT_EQ(format_duration(200s), "3 min 20 s");
    EXPECT_EQ(format_size(kibibytes(11804)), "11.5 MiB");
    EXPECT_EQ(format_count(362880), "362,880");
}

TEST(Text, EscapesWhatATerminalWouldObey) {
    EXPECT_EQ(printable("a\x1b[2J\xff\xc2\x9b\r\n퍼즐"), "a\\x1b[2J\\xff\\u009b\\r\n퍼즐");
    EXPECT_EQ(valid_utf8("a\xed\xa0\x80"), "a\uFFFD\uFFFD\uFFFD");
    EXPECT_EQ(shell_quote("it's"), "'it'\\''s'");
}

TEST(Text, RevealsWhatShowsAsNothing) {
    for (const char* hidden : {"\u00a0", "\u00ad", "\u034f", "\u061c", "\u115f", "\u180e", "\u200b", "\u2065", "\u2800",
                               "\u3000", "\u3164", "\ufe0f", "\ufff9", "\U0001d173", "\U000e0001", "\U000e0fff"}) {
        EXPECT_EQ(printable(hidden), hidden);
        EXPECT_TRUE(revealed(hidden).starts_with('\\')) << testing::PrintToString(hidden);
    }
    EXPECT_EQ(revealed("é e\u0301 학 \U0001F600"), "é e\u0301 학 \U0001F600");
    EXPECT_EQ(printable("\u2028\u202e\u202c\u2066\u2069\uffff"), R"(\u2028\u202e\u202c\u2066\u2069\uffff)");
    EXPECT_EQ(without_case("Émile"), without_case("éMILE"));
}

TEST(Text, OrdersNumbersByValue) {
    Words names{"10", "2", "a10b", "1", "a9c", "01"};
    std::ranges::sort(names, natural_less);
    EXPECT_EQ(names, (Words{"01", "1", "2", "10", "a9c", "a10b"}));
}

TEST(Text, SuggestsOnlyCloseWords) {
    EXPECT_EQ(suggestion("grdae", {"gen", "grade"}), "; did you mean grade?");
    EXPECT_EQ(suggestion("banana", {"gen", "grade"}), "");
}

TEST(Text, SplitsWordsWithoutExpandingThem) {
    EXPECT_EQ(split_words(" -DX='a b'  \"\" $HOME"), (Words{"-DX=a b", "", "$HOME"}));
    EXPECT_THAT(error_of([] { split_words("'a"); }), HasSubstr("never closed"));
}

TEST(Encoding, UndoesWhatWindowsAdds) {
    EXPECT_EQ(clean_text("\xEF\xBB\xBFx\r\ny\rz\r"sv), "x\ny\nz\n");
    EXPECT_EQ(clean_text("x\r\r\ny\r\rz\r\n\r\n"sv), "x\ny\n\nz\n\n");
    EXPECT_EQ(clean_text(Blob::of("\xEF\xBB\xBFx\ry\r")).text(), "x\ny\n");
    EXPECT_EQ(clean_text(Blob::of("\xFF\xFE\x00\xAC\r\0"sv)).text(), "가\n");
    EXPECT_EQ(clean_text("\xFF\xFE\r\xDC"sv), "\xFF\xFE\r\xDC");
    EXPECT_EQ(clean_text("\xFF\xFEx\0\r\0\n\0\x3D\xD8\x00\xDE"sv), "x\n\U0001F600");
    EXPECT_EQ(clean_text("\xFE\xFF\0x\0\r\0\n"sv), "x\n");
}

TEST(Encoding, JoinsALineEndThatSpansTwoChunks) {
    const std::string line(65535, 'x');
    EXPECT_EQ(clean_text(Blob::of(line + "\r\ny")).text(), line + "\ny");
}

}  // namespace
}  // namespace gavel::test
