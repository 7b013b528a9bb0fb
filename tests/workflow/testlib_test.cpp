// `protocol: testlib` in a Kattis package. The header stands in for testlib.h, and is called as that is.
#include <nlohmann/json.hpp>

#include "testgen/tools/validators.h"
#include "tests/checker/problem/packages.h"
#include "tests/checker/problem/reports.h"

namespace gavel::test {
namespace {

constexpr const char* small_testlib = R"(#include <cstdio>
#include <cstring>
class Checker {};
inline const char* flag(char** argv, const char* name) {
    for (; *argv; ++argv) if (!strcmp(*argv, name)) return argv[1];
    return "";
}
inline int number_in(FILE* file) { int n; return fscanf(file, "%d", &n) == 1 ? n : -1; }
inline int number_in(const char* path) { return number_in(fopen(path, "r")); }
)";

std::string with_testlib(const std::string& body) {
    return "#include \"testlib.h\"\nint main(int, char** argv) {" + body + "}\n";
}

Files testlib_package(Files changes) {
    changes.insert(
        {{"problem.yaml", "problem_format_version: 2025-09\nname: P\nuuid: 1\ntype: scoring\nlimits: {time_limit: 2}"},
         {"statement/problem.en.md", "Echo it."},
         {"gavel.yaml",
          "version: 1\nprotocol: testlib\nplan:\n- {name: a, group: small, generator: generators/g.cpp 3}\n"
          "- {name: b, group: whole, generator: generators/g.cpp 30}\n- {group: whole, include: small}\n"},
         {"data/secret/small/test_group.yaml", "max_score: 40"},
         {"data/secret/whole/test_group.yaml", "max_score: 60"},
         {"generators/g.cpp", with_testlib("puts(argv[1]);")},
         {"input_validators/v.cpp", with_testlib(R"(int n = number_in(stdin);
            if (FILE* log = fopen(flag(argv, "--testOverviewLogFileName"), "w")) fprintf(log, "n is %d\n", n);
            return n >= 0 && n <= (strcmp(flag(argv, "--group"), "small") ? 99 : 9) && getchar() == 10 && getchar() < 0 ? 0 : 3;)")},
         // In the small group, one too many is near enough.
         {"output_validator/check.cpp", with_testlib(R"(int off = number_in(argv[2]) - number_in(argv[3]);
            return off == 0 || (off == 1 && !strcmp(flag(argv, "--group"), "small")) ? 0 : 1;)")},
         {"submissions/accepted/echo.sh", "#!/bin/sh\nread -r n; echo \"$n\"\n"},
         {"submissions/wrong_answer/more.sh", "#!/bin/sh\nread -r n; echo $((n + 1))\n"}});
    return changes;
}

void expect_the_same_from_its_export(const Package& package, const std::string& grid, const Launch& launch = {}) {
    const Finished made = run_gavel({"gen", package.path()}, launch);
    ASSERT_EQ(made.status, 0) << made;
    const Finished verified = run_gavel({"verify", package.path(), "--json"}, launch);
    expect_sound(verified);
    EXPECT_EQ(grid_of(verified.json()), grid);
    const std::string zip = package.scratch / "p.zip";
    const Finished exported = run_gavel({"export", package.path(), "--format", "2025-09", "--out", zip}, launch);
    ASSERT_EQ(exported.status, 0) << exported;
    const Finished again = verify(zip);
    expect_sound(again);
    EXPECT_EQ(grid_of(again.json()), grid);
}

TEST(Testlib, OneHeaderInTheConfigurationFolderServesAllAndGroupsArePassed) {
    const Package package(testlib_package({}));
    EXPECT_THAT(run_gavel({"gen", package.path()}).err, HasSubstr("testlib.h"));
    package.scratch.write("config/gavel/testlib.h", small_testlib);
    expect_the_same_from_its_export(package, "echo AC 100, more WA 40",
                                    {.environment = {"XDG_CONFIG_HOME=" + package.scratch / "config"}});
}

TEST(Testlib, AnInteractorAndItsCheckerAreExportedAsOneValidator) {
    const Package package(
        testlib_package({{"testlib.h", small_testlib}, {"output_validator/interactor.cpp", with_testlib(R"(
            printf("%d\n", number_in(argv[1])); fflush(stdout);
            int n = number_in(stdin); fprintf(fopen(argv[2], "w"), "%d\n", n); return n < 0 ? 2 : 0;)")}}));
    package.replace("problem.yaml", "scoring", "[scoring, interactive]");
    expect_the_same_from_its_export(package, "echo AC 100, more WA 40");
    EXPECT_EQ(package.scratch.read("package/data/secret/whole/02-b.ans"), "30\n");
}

TEST(Testlib, AValidatorHoldsEachGroupToItsOwnBoundsAndGivesAnOverview) {
    Package package(testlib_package({{"testlib.h", small_testlib}}));
    const std::string big = package.scratch.write("big.in", "30\n");
    EXPECT_EQ(run_gavel({"validate", package.path(), big}).status, 0);
    EXPECT_EQ(run_gavel({"validate", package.path(), big, "--group", "small"}).status, 1);

    const Problem problem = package.load({.require_tests = false});
    Engine engine({}, [](const std::string&) {});
    EXPECT_EQ(InputValidators(engine, problem).overview(Blob::of("7\n"), new_test(problem, "secret/small/1")),
              "n is 7\n");

    package.replace("gavel.yaml", "group: whole, include: small", "group: small, include: whole");
    EXPECT_THAT(run_gavel({"gen", package.path()}).err, HasSubstr("small/whole-02-b: it is an invalid input"));
    package.replace("gavel.yaml", "protocol: testlib", "");
    EXPECT_THAT(run_gavel({"gen", package.path()}).err, HasSubstr("write \"protocol: testlib\" in gavel.yaml"));
}

}  // namespace
}  // namespace gavel::test
