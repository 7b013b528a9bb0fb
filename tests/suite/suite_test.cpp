#include <algorithm>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

Words suite_problems() {
    Words names;
    for (const Path& folder : list_folder(source_folder() / "tests/suite")) {
        if (fs::exists(folder / "input.spec")) names.push_back(folder.filename());
    }
    std::ranges::sort(names);
    return names;
}

using Suite = ::testing::TestWithParam<std::string>;

TEST_P(Suite, StressCatchesTheBugFromTheSpecAlone) {
    const Finished finished = run({source_folder() / "tests/suite/run.py", GetParam(), "--gavel", gavel_executable(),
                                   "--seeds", "1", "--short-limits"});
    EXPECT_EQ(finished.status, 0) << finished;
}

INSTANTIATE_TEST_SUITE_P(Problems, Suite, ::testing::ValuesIn(suite_problems()),
                         [](const auto& each) { return replace_all(each.param, "-", "_"); });

}  // namespace
}  // namespace gavel::test
