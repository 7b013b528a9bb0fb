#include "testgen/stress/input_search.h"

#include <set>

#include "testgen/inputs/spec_inputs.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

Cases cases_of(const std::string& spec) {
    return {std::make_shared<SpecInputs>(spec::parse_spec(spec, "spec"), SpecInputs::Setting())};
}

// In rounds of one, up to the search's last case.
Words offers_of(InputSearch& search) {
    Words inputs;
    for (std::vector<Offer> round; !(round = search.next_round(1, 1, [] { return false; })).empty();) {
        for (const Offer& offer : round) {
            const std::optional<Blob> input = search.input_of(offer);
            if (!input) continue;
            search.note_tried(offer, *input);
            inputs.push_back(input->text());
        }
    }
    return inputs;
}

TEST(InputSearch, OffersNoInputTwiceWhileThereAreOthers) {
    const Cases cases = cases_of("n in 1..1000");
    InputSearch search({&cases}, 1, 60);
    search.suggest(Blob::of("1\n"));
    search.suggest(Blob::of("1\n"));
    const Words inputs = offers_of(search);
    ASSERT_EQ(inputs.size(), 61U);
    EXPECT_EQ(inputs.front(), "1\n");
    EXPECT_EQ(std::set(inputs.begin(), inputs.end()).size(), inputs.size());
}

TEST(InputSearch, SkippedRepeatsLeaveTheFullSizeNoLargerPart) {
    const Cases cases = cases_of("n in 1..20000; a[n] in 0..1");
    InputSearch search({&cases}, 1, 600);
    EXPECT_EQ(offers_of(search).size(), 600U);
    EXPECT_EQ(search.spending(true).cases, 51);
}

TEST(InputSearch, EndsThoughTheInputsAreFewerThanTheCases) {
    const Cases cases = cases_of("n in 1..3");
    InputSearch search({&cases}, 1, 10);
    const Words inputs = offers_of(search);
    ASSERT_EQ(inputs.size(), 10U);
    EXPECT_THAT(Words(inputs.begin(), inputs.begin() + 3), ::testing::UnorderedElementsAre("1\n", "2\n", "3\n"));
}

}  // namespace
}  // namespace gavel::test
