#include <map>
#include <nlohmann/json.hpp>

#include "cli/doctor/isolation_step.h"
#include "cli/doctor/next_steps.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

std::string step_on(const std::map<std::string, std::string>& files) {
    const Scratch root;
    root.write("proc/sys/kernel/osrelease", "6.8.0-31-generic\n");
    root.write("proc/sys/user/max_user_namespaces", "63000\n");
    for (const auto& [name, text] : files) root.write(name, text);
    return cli::step_to_full_isolation(root.path());
}

TEST(Doctor, NamesTheOneStepThatThisHostLacks) {
    const std::string apparmor = "proc/sys/kernel/apparmor_restrict_unprivileged_userns";
    EXPECT_THAT(step_on({{apparmor, "1\n"}}), HasSubstr("doctor --apparmor-profile | sudo tee"));
    EXPECT_THAT(step_on({{apparmor, "1\n"}, {".dockerenv", ""}}), HasSubstr("seccomp=unconfined"));
    EXPECT_THAT(step_on({{"run/.containerenv", ""}}), HasSubstr("unmask=ALL"));
    EXPECT_THAT(step_on({{"proc/sys/kernel/unprivileged_userns_clone", "0\n"}, {".dockerenv", ""}}),
                HasSubstr("kernel.unprivileged_userns_clone=1"));
    EXPECT_THAT(step_on({{"proc/sys/kernel/osrelease", "5.4.0-42\n"}}), HasSubstr("This is Linux 5.4.0-42"));
    EXPECT_THAT(step_on({{"proc/sys/kernel/osrelease", "5.14.0-70.el9\n"}, {apparmor, "0\n"}}), HasSubstr("chroot"));
}

TEST(Doctor, TheProfileNamesThisHelperAndNoPattern) {
    EXPECT_THAT(run_gavel({"doctor", "--apparmor-profile"}).out,
                HasSubstr("/libexec/gavel/gavel-helper flags=(unconfined)"));
    EXPECT_THAT(run_gavel({"doctor", "--apparmor-profile"}).out, Not(HasSubstr("{,/local}")));
}

TEST(Doctor, GivesTheCommandOfThisSystemsPackageManager) {
    const Language cpp{.name = "cpp", .package = "g++", .compile = {"g++"}, .run = {"{program}/{binary}"}};
    const Language mine{.name = "mine", .package = "one t;wo", .compile = {"minec"}, .run = {"minevm"}};
    const Language there{.name = "lua", .package = "lua5.4", .run = {"lua5.4"}};
    const Diagnosis diagnosis{.languages = {{&cpp, "", "no"}, {&mine, "", "no"}, {&there, "/usr/bin/lua5.4", ""}}};
    const auto steps = [&](const std::string& system, bool is_root) {
        return join(cli::steps_to_languages(diagnosis, system, is_root), "\n") + '\n';
    };
    EXPECT_THAT(steps("ID=linuxmint\nID_LIKE=\"ubuntu debian\"\n", false),
                ::testing::AllOf(HasSubstr("  sudo apt install g++\n"), HasSubstr("  sudo apt install one 't;wo'\n")));
    EXPECT_THAT(steps("ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"\n", true),
                HasSubstr("  dnf install /usr/bin/minec /usr/bin/minevm\n"));
    EXPECT_THAT(steps("ID=arch\n", true), HasSubstr("the packages that hold minec, minevm."));
    EXPECT_THAT(steps("ID=debian\n", false), Not(HasSubstr("lua")));
}

// Only C is tried, which is quick.
class DoctorsVisit : public ::testing::Test {
protected:
    Finished doctor(Words before, const Words& flags) const {
        std::string table = "languages:\n";
        const Languages known = Languages::load([](const std::string&) {});
        for (const Language& language : known.all()) {
            if (language.name != "c") table += "  " + language.name + ": {compile: [], run: [not-installed]}\n";
        }
        scratch.write("gavel/languages.yaml", table);
        for (const std::string& word : gavel_argv(flags)) before.push_back(word);
        return run(before, {.environment = {"XDG_CONFIG_HOME=" + scratch / ""}});
    }

    Scratch scratch;
};

TEST_F(DoctorsVisit, NamesTheLevelAndWhatEachLanguageLacks) {
    const auto report = doctor({}, {"doctor", "--json"}).json();
    EXPECT_THAT(report["isolation"].get<std::string>(), ::testing::AnyOf("full", "restricted"));
    EXPECT_GT(report["timing_noise"], 0);
    EXPECT_EQ(report["languages"][0]["available"], true);
    EXPECT_EQ(report["languages"][5]["available"], false);
    EXPECT_THAT(report["languages"][5]["message"].get<std::string>(), HasSubstr("install the package rustc"));
    EXPECT_THAT(report["advice"].dump(), ::testing::AllOf(HasSubstr("Most problems need"), Not(HasSubstr("is ready"))));
}

TEST_F(DoctorsVisit, FindsTheSettingThatTurnsNamespacesOff) {
    if (!host_offers("full") || !host_offers("restricted")) GTEST_SKIP() << "needs both levels";
    const Words without{"unshare", "-Ur", "sh", "-c", "echo 0 > /proc/sys/user/max_user_namespaces && exec \"$@\"",
                        "sh"};
    const Finished settled = doctor(without, {"doctor"});
    EXPECT_THAT(settled.out, HasSubstr("\n    echo user.max_user_namespaces=15000 | sudo tee")) << settled;
    EXPECT_THAT(settled.out + settled.err, Not(HasSubstr("gavel doctor")));
    const Finished refused = doctor(without, {"doctor", "--isolation", "full"});
    EXPECT_EQ(refused.status, 3);
    EXPECT_THAT(refused.err, HasSubstr("user.max_user_namespaces=15000"));
}

}  // namespace
}  // namespace gavel::test
