#include "checker/support/yaml.h"

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

std::string yaml_error(const std::string& text) {
    return error_of([&] { Yaml::parse(text, "p.yaml"); });
}

TEST(Yaml, NamesTheFileLineAndKeyOfABadValue) {
    const Yaml yaml = Yaml::parse("name: x\n\nlimits:\n  memory: 32 megs\n", "problem.yaml");
    EXPECT_EQ(error_of([&] { yaml["limits"]["memory"].size(); }),
              "problem.yaml:4: limits.memory: \"32 megs\" is not a size; write 32 or 32MB");
    EXPECT_FALSE(yaml["absent"]["deeper"]);
}

TEST(Yaml, RefusesWhatWouldLoseData) {
    EXPECT_EQ(yaml_error("a: 1\na: 2\n"), "p.yaml:2: duplicate key \"a\"");
    EXPECT_EQ(yaml_error("a: \"open\nb: 2\n"), "p.yaml:1: a quote is never closed");
    EXPECT_THAT(yaml_error("a: 1\n---\nb: 2\n"), HasSubstr("second YAML document"));
    EXPECT_THAT(yaml_error("a: \xff\n"), HasSubstr("p.yaml:1: this is not UTF-8"));
    EXPECT_THAT(yaml_error("a:\n\tb: 1\n"), HasSubstr("p.yaml:2: a tab"));
}

TEST(Yaml, RefusesWhatWouldNeverEnd) {
    EXPECT_NE(yaml_error(","), "");
    EXPECT_THAT(yaml_error("a: &x [*x]"), HasSubstr("alias"));
    EXPECT_THAT(yaml_error(std::string(600, '[') + std::string(600, ']')), HasSubstr("32 levels"));
    std::string bomb = "a0: &a0 [x, x]\n";
    for (int level = 1; level < 25; ++level) {
        const std::string name = "a" + std::to_string(level);
        const std::string below = "*a" + std::to_string(level - 1);
        bomb += join({name, ": &", name, " [", below, ", ", below, "]\n"}, "");
    }
    EXPECT_THAT(yaml_error(bomb), HasSubstr("100,000 values"));
}

TEST(Yaml, ReadsWindowsFilesBlocksAndMerges) {
    const Yaml yaml = Yaml::parse("\xEF\xBB\xBFx: &m {n: 010}\r\ny: {<<: *m}\r\nz: |\r\n  text\r\n", "p.yaml");
    EXPECT_EQ(yaml["y"]["n"].count(), 10U);
    EXPECT_EQ(yaml["z"].text(), "text\n");
    EXPECT_FALSE(Yaml::parse("# nothing\n", "p.yaml"));
}

TEST(Yaml, WarnsOfAnUnknownKeyWithASuggestion) {
    Words warnings;
    Yaml::parse("limts: 1\n", "p.yaml").warn_of_unknown_keys({"limits"}, [&](const auto& w) { warnings.push_back(w); });
    EXPECT_EQ(warnings, Words{"p.yaml:1: limts: unknown key; did you mean limits?"});
}

}  // namespace
}  // namespace gavel::test
