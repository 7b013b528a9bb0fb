#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

TEST(Luck, AClassMarksAProgramThatPassesByReadingAnUnsetVariable) {
    const Scratch scratch;
    scratch.write("t/1.in", "9 9\n");
    scratch.write("t/1.ans", "9\n");
    const auto program = [](const std::string& second_test) {
        return "#include <stdio.h>\nint main(void) { int a, b, most; if (scanf(\"%d %d\", &a, &b) != 2) return 1;\n"
               "if (a > b) most = a; if (" +
               second_test + ") most = b; printf(\"%d\\n\", most); }";
    };
    scratch.write("class/lucky.c", program("b > a"));
    scratch.write("class/sound.c", program("b >= a"));
    const nlohmann::json graded =
        run_gavel({"grade", scratch / "t", scratch / "class", "--json"}).json()["submissions"];
    ASSERT_EQ(graded[0]["verdict"], "AC");
    EXPECT_THAT(graded[0]["luck"].dump(), HasSubstr("reads a variable before setting it"));
    EXPECT_TRUE(graded[1]["luck"].is_null());
}

}  // namespace
}  // namespace gavel::test
