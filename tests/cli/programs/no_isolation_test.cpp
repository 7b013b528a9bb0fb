#include <nlohmann/json.hpp>

#include "checker/language/languages.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

// On a host with neither user namespaces nor Landlock.
class BareHost : public ::testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(run({"gcc", "-o", scratch / "without_landlock", program("without_landlock.c")}).status, 0);
        scratch.write("t/1.in", "1\n");
        scratch.write("t/1.ans", "1\n");
        scratch.write("a.sh", "#!/bin/sh\necho > " + scratch / "written" + "\ncat " + scratch / "t/1.ans" + '\n');
    }

    Finished gavel(const std::string& words, const Words& environment = {}) const {
        Words argv{scratch / "without_landlock"};
        if (host_offers("full")) {
            argv.insert(argv.end(), {"unshare", "-Ur", "sh", "-c",
                                     "echo 0 > /proc/sys/user/max_user_namespaces && exec \"$@\"", "sh"});
        }
        for (const std::string& word : gavel_argv(split_words(words))) argv.push_back(word);
        return run(argv, {.folder = scratch.path(), .environment = environment});
    }

    Scratch scratch;
};

TEST_F(BareHost, NoProgramRuns) {
    const Finished refused = gavel("grade t a.sh");
    EXPECT_EQ(refused.status, 3) << refused;
    for (const char* part : {"user namespaces", "Landlock", "--isolation none", "GAVEL_ISOLATION=none"}) {
        EXPECT_THAT(refused.err, HasSubstr(part));
    }
    for (const char* words : {"run a.sh", "grade t a.sh --isolation restricted", "grade t a.sh --isolation full"}) {
        EXPECT_EQ(gavel(words).status, 3) << words;
    }
    EXPECT_EQ(gavel("grade t a.sh --isolation full", {"GAVEL_ISOLATION=none"}).status, 3);
    EXPECT_THAT(gavel("grade t a.sh", {"GAVEL_ISOLATION=no"}).err, HasSubstr("GAVEL_ISOLATION: \"no\""));
    EXPECT_FALSE(fs::exists(scratch / "written"));
}

TEST_F(BareHost, TheUserMayAskForNone) {
    EXPECT_EQ(gavel("grade t a.sh --json --isolation none").json()["isolation"], "none");
    EXPECT_TRUE(fs::exists(scratch / "written"));
    EXPECT_EQ(gavel("grade t a.sh --json", {"GAVEL_ISOLATION=none"}).json()["isolation"], "none");
}

TEST_F(BareHost, DoctorExplains) {
    std::string table = "languages:\n";
    const Languages known = Languages::load([](const std::string&) {});
    for (const Language& language : known.all()) {
        if (language.name != "c") table += "  " + language.name + ": {compile: [], run: [not-installed]}\n";
    }
    scratch.write("config/gavel/languages.yaml", table);
    const Finished finished = gavel("doctor --json", {"XDG_CONFIG_HOME=" + scratch / "config"});
    EXPECT_EQ(finished.json()["isolation"], "none") << finished;
    EXPECT_EQ(finished.json()["languages"][0]["available"], true);
    EXPECT_THAT(finished.json()["advice"][0].get<std::string>(), HasSubstr("refuses to run programs"));
}

}  // namespace
}  // namespace gavel::test
