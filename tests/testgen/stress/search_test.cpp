#include "testgen/stress/search.h"

#include <atomic>

#include "checker/support/error.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

TEST(SearchLoop, ASlowCaseHoldsNobodyUp) {
    std::atomic<int> tried{0};
    search({.end = 1000, .jobs = 2}, [&](std::uint64_t number) {
        EXPECT_TRUE(number > 0 || eventually([&] { return tried == 999; }));
        return ++tried > 0;
    });
    EXPECT_EQ(tried, 1000);
}

TEST(SearchLoop, EndsWhenToldOrOutOfTimeOrAtAnError) {
    std::uint64_t last = 0;
    search({.first = 3}, [&](std::uint64_t number) { return (last = number) < 7; });
    EXPECT_EQ(last, 7U);
    search({.first = 3, .duration = Duration()}, [&](std::uint64_t number) { return (last = number) > 0; });
    EXPECT_EQ(last, 3U);
    const auto fails_at_five = [](std::uint64_t number) { return number == 5 ? throw JudgeError("five") : true; };
    EXPECT_EQ(error_of([&] { search({.jobs = 3}, fails_at_five); }), "five");
}

TEST(SearchLoop, RangesAreCountedInOrderUpToTheFirstThatEndsIt) {
    std::vector<std::uint64_t> counted;
    std::atomic<bool> later_one_ended{false};
    const auto try_range = [&](std::uint64_t first, std::uint64_t count, const Wanted&) {
        if (first == 6) eventually([&] { return later_one_ended.load(); });
        if (first == 12) later_one_ended = true;
        return RangeSearch::Tried{first == 6 || first == 12 ? first + count : UINT64_MAX,
                                  [&counted, first] { counted.push_back(first); }};
    };
    search_ranges({.jobs = 4}, {try_range, [] { return 3; }});
    EXPECT_THAT(counted, ::testing::ElementsAre(0, 3, 6));
}

}  // namespace
}  // namespace gavel::test
