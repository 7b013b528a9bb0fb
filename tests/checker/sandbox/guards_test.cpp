#include <netinet/in.h>
#include <sys/socket.h>

#include <nlohmann/json.hpp>

#include "tests/checker/sandbox/processes.h"

namespace gavel::test {
namespace {

// Each guard is tried at one level by one user. Its control is the same program with no isolation, which must succeed.
class Guard : public ::testing::TestWithParam<std::tuple<std::string, bool>> {
protected:
    static const std::string& level() { return std::get<0>(GetParam()); }
    static bool ordinary() { return std::get<1>(GetParam()); }

    void SetUp() override {
        if (!ordinary() && ::geteuid() != 0) GTEST_SKIP() << "the tests are not run by root";
        if (!host_offers(level(), ordinary())) GTEST_SKIP() << "this host cannot give " << level() << " isolation";
        // Another user may not be able to reach the build folder.
        make_folder(home);
        fs::permissions(home, fs::perms::all);
        make_folder(scratch / "share/gavel");
        fs::copy(build_folder() / "share/gavel/compile", scratch / "share/gavel/compile");
        for (const char* part : {"bin/gavel", "libexec/gavel/gavel-helper", "share/gavel/languages.yaml"}) {
            make_folder(Path(scratch / part).parent_path());
            std::error_code other_disk;
            fs::create_hard_link(build_folder() / part, scratch / part, other_disk);
            if (other_disk) fs::copy_file(build_folder() / part, scratch / part);
        }
    }

    // Once for the guarded run and its control.
    std::string built(const std::string& name) const {
        std::string executable = scratch / name;
        if (!fs::exists(executable)) {
            EXPECT_EQ(run({"gcc", "-pthread", "-o", executable, program(name + ".c")}).status, 0);
        }
        return executable;
    }

    Launch launch() const {
        return {.folder = home,
                .environment = {"HOME=" + home, "XDG_CACHE_HOME=" + home + "/cache", "XDG_CONFIG_HOME=" + home,
                                "TEACHERS_TOKEN=secret"},
                .ordinary_user = ordinary()};
    }

    Finished attempt(const std::string& isolation, const std::string& name, const Words& arguments = {}) const {
        Words argv{scratch / "bin/gavel", "run", "--json", "--isolation", isolation, built(name)};
        argv.insert(argv.end(), arguments.begin(), arguments.end());
        return run(argv, launch());
    }

    void expect_refused(const std::string& name, const Words& arguments) const {
        const Finished guarded = attempt(level(), name, arguments);
        EXPECT_EQ(guarded.status, 1) << guarded;
        EXPECT_NE(guarded.json()["verdict"], "CE") << guarded;
        EXPECT_EQ(guarded.json()["isolation"], level());
    }

    void expect_guard(const std::string& name, const Words& arguments) const {
        expect_refused(name, arguments);
        const Finished control = attempt("none", name, arguments);
        EXPECT_EQ(control.status, 0) << control;
    }

    std::string plant(const std::string& name) const {
        std::string file = home + '/' + name;
        EXPECT_EQ(run({"tee", file}, {.input = "the answer", .ordinary_user = ordinary()}).status, 0);
        return file;
    }

    Scratch scratch;
    const std::string home = scratch / "home";
};

TEST_P(Guard, AnswersCannotBeRead) {
    expect_guard("read_file", {plant("1.ans")});
}

TEST_P(Guard, FilesOutsideCannotBeChanged) {
    const std::string file = plant("marks.csv");
    const auto mode = fs::status(file).permissions();
    expect_refused("damage_file", {file});
    EXPECT_EQ(Blob::open(file).text(), "the answer");
    EXPECT_EQ(fs::status(file).permissions(), mode);
    expect_guard("damage_file", {home + "/new"});
}

TEST_P(Guard, TheProgramCannotChangeItsOwnBuild) {
    expect_refused("damage_file", {"{program}/planted"});
    EXPECT_EQ(attempt("none", "damage_file", {"{program}/planted"}).status, 0);
}

TEST_P(Guard, NoConnectionCanBeMade) {
    const Fd listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    ASSERT_EQ(::bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
    ASSERT_EQ(::listen(listener.get(), 4), 0);
    ASSERT_EQ(::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size), 0);
    expect_guard("connect", {std::to_string(ntohs(address.sin_port))});
}

TEST_P(Guard, APairOfSocketsCarriesBytesAlone) {
    for (const char* extra : {"address", "descriptor"}) expect_guard("pair", {extra});
}

TEST_P(Guard, ForkingNeedsLeave) {
    expect_guard("fork", {"1", "0", "0", "0"});
    EXPECT_EQ(attempt(level(), "fork", {"1", "0", "0", "100", "--processes", "2"}).status, 0);
    expect_guard("fork", {"8", "0", "0", "600", "--processes", "2"});
}

TEST_P(Guard, ThreadsAreCapped) {
    EXPECT_EQ(attempt(level(), "threads", {"63"}).status, 0);
    expect_guard("threads", {"100"});
}

TEST_P(Guard, NoDaemonOutlivesTheRun) {
    const std::string marker = "daemon-" + scratch.path().filename().string();
    EXPECT_EQ(attempt(level(), "daemon", {marker, "--processes", "2"}).status, 0);
    EXPECT_TRUE(programs_marked(marker).empty());

    // Gavel ends every process at any level, so this control runs without it.
    const pid_t daemon = std::stoi(run({built("daemon"), marker}).out);
    EXPECT_EQ(programs_marked(marker), std::vector{daemon});
    ::kill(daemon, SIGKILL);
}

TEST_P(Guard, OtherProcessesCannotBeSignalled) {
    Process bystander({"sleep", "60"}, launch());
    expect_guard("signal", {std::to_string(bystander.pid())});
    EXPECT_EQ(bystander.wait().status, 128 + SIGKILL);
}

TEST_P(Guard, TheSupervisorCannotBeKilled) {
    const Finished guarded = attempt(level(), "signal", {"parent"});
    EXPECT_LE(guarded.status, 1) << guarded;
    const Finished control = attempt("none", "signal", {"parent"});
    EXPECT_EQ(control.status, 3);
    EXPECT_THAT(control.err, HasSubstr("helper died"));
}

TEST_P(Guard, ScratchSpaceIsCapped) {
    expect_refused("fill_folder", {"."});
    if (level() == "full") expect_refused("fill_folder", {"/tmp"});
    expect_guard("fill_folder", {home});
}

TEST_P(Guard, MemoryCannotBeHidden) {
    for (const char* way : {"memfd", "sysv", "shared"}) expect_guard("hide_memory", {way, "--memory-limit", "32"});
}

TEST_P(Guard, NothingIsInherited) {
    const Fd stray(::open("/dev/null", O_RDONLY));
    const std::string report = attempt(level(), "inspect").json()["stdout"];
    EXPECT_THAT(report, Not(HasSubstr("stray")));
    EXPECT_THAT(report, Not(HasSubstr("TEACHERS_TOKEN")));
    for (const char* line :
         {"CapEff:\t0000000000000000", "CapPrm:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2"}) {
        EXPECT_THAT(report, HasSubstr(line));
    }
    if (level() == "full") {
        EXPECT_THAT(report, HasSubstr("uid 65534"));
    }
}

INSTANTIATE_TEST_SUITE_P(, Guard, ::testing::Combine(::testing::Values("full", "restricted"), ::testing::Bool()),
                         [](const auto& info) {
                             return std::get<0>(info.param) + (std::get<1>(info.param) ? "_as_user" : "_as_root");
                         });

// The user namespace in which these run may make no more of them, as in a default container.
Finished run_without_namespaces(const Words& arguments) {
    Words argv{"unshare", "-Ur", "sh", "-c", "echo 0 > /proc/sys/user/max_user_namespaces && exec \"$@\"", "sh"};
    for (const std::string& word : gavel_argv(arguments)) argv.push_back(word);
    return run(argv);
}

TEST(Levels, AWeakerLevelIsWarnedOfOnceAndNeverGivenInPlaceOfAChosenOne) {
    if (!host_offers("full") || !host_offers("restricted")) GTEST_SKIP() << "needs both levels";
    const Finished settled = run_without_namespaces({"run", "--json", program("recurse.c")});
    EXPECT_EQ(settled.json()["isolation"], "restricted") << settled;
    EXPECT_THAT(settled.err, HasSubstr("gavel doctor"));
    EXPECT_EQ(std::ranges::count(settled.err, '\n'), 1);
    const Finished refused = run_without_namespaces({"run", "--isolation", "full", program("recurse.c")});
    EXPECT_EQ(refused.status, 3);
    EXPECT_THAT(refused.err, HasSubstr("full isolation is not available"));
}

}  // namespace
}  // namespace gavel::test
