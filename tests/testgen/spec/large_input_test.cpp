// The quick paths that large inputs take must agree with the plain ones.
#include <fmt/core.h>

#include <set>

#include "checker/support/blob_text.h"
#include "testgen/inputs/spec_inputs.h"
#include "testgen/spec/digits.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

TEST(LargeInputs, IntegersOfEveryLengthAreWrittenAsTheLibraryWritesThem) {
    spec::Values values{INT64_MIN, INT64_MAX, 0};
    for (spec::Integer power = 1; power < INT64_MAX / 10; power *= 10) {
        values.insert(values.end(), {power, -power, 10 * power - 1, 1 - 10 * power, 10 * power + 1});
    }
    Random random(1);
    for (unsigned turn = 0; turn < 200'000; ++turn) values.push_back(random.between(INT64_MIN, INT64_MAX) >> turn % 64);
    for (const spec::Integer value : values) {
        char text[spec::room_for_an_integer];
        ASSERT_EQ(std::string(text, spec::write_integer(text, value)), std::to_string(value));
    }
}

// A number near the end of an input is read byte by byte.
TEST(LargeInputs, ATokenIsReadTheSameWhateverFollowsItsLine) {
    const spec::Spec last = spec::parse_spec("x in -9e18..9e18", "test.spec");
    const spec::Spec first = spec::parse_spec("x in -9e18..9e18; s[30] of \"a\"", "test.spec");
    const std::string strays("0-+./: \r\tx\0\x80\xB0\xFF", 14);
    Random random(2);
    int valid = 0;
    for (int turn = 0; turn < 10'000; ++turn) {
        std::string line = random.one_in(2) ? "-" : "";
        for (std::size_t left = random.below(21); left > 0; --left) line += static_cast<char>('0' + random.below(10));
        if (random.one_in(2)) line.insert(random.below(line.size() + 1), 1, strays[random.below(strays.size())]);
        spec::Record record;
        const auto fault = spec::read_input(first, line + '\n' + std::string(30, 'a') + '\n', &record);
        const auto expected = spec::read_input(last, line + '\n');
        ASSERT_EQ(fault ? fault->describe() : "", expected ? expected->describe() : "") << line;
        if (fault) continue;
        ASSERT_EQ(std::to_string(record.entries.at(0).values.at(0)), line);
        ++valid;
    }
    EXPECT_GT(valid, 3000);
}

TEST(LargeInputs, TheFirstRepeatIsNamedInANarrowRangeAndInAWideOne) {
    Random random(3);
    for (const char* range : {"-70..70", "-9e18..9e18"}) {
        const spec::Spec spec = spec::parse_spec(fmt::format("a[14] in {} distinct", range), "test.spec");
        for (int turn = 0; turn < 500; ++turn) {
            std::set<spec::Integer> seen;
            std::string input;
            std::size_t column = 0;
            for (int left = 14; left > 0; --left) {
                const spec::Integer value = random.between(-70, 70);
                if (!seen.insert(value).second && column == 0) column = input.size() + 1;
                input += std::to_string(value) + (left > 1 ? ' ' : '\n');
            }
            ASSERT_EQ(spec::read_input(spec, input).value_or(spec::Fault{}).column, column) << input;
        }
    }
}

TEST(LargeInputs, OneThatIsMadeInPiecesIsTheSameAsWhole) {
    const std::string text = "repeat 3 { repeat 6 distinct { x in 1..6 }; a[150000] in 1e17..1e18 }";
    const SpecInputs inputs(spec::parse_spec(text, "test.spec"), {});
    const Blob made = inputs.make(7);
    EXPECT_GT(made.size(), mebibytes(8));
    EXPECT_TRUE(BlobText(made).view() == inputs.draw(7, 0));
}

}  // namespace
}  // namespace gavel::test
