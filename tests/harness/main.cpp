#include <fmt/core.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <fstream>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

// Of this process, and of all that it has waited for.
double cpu_seconds() {
    double seconds = 0;
    for (const auto whose : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
        rusage usage{};
        ::getrusage(whose, &usage);
        for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
            seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
        }
    }
    return seconds;
}

// Adds a line to build/test-times for each test: its seconds of CPU, its seconds on the clock, and its name.
class TimeLog : public ::testing::EmptyTestEventListener {
    void OnTestStart(const ::testing::TestInfo& /*test*/) override { cpu_at_start_ = cpu_seconds(); }

    void OnTestEnd(const ::testing::TestInfo& test) override {
        std::ofstream(build_folder() / "test-times", std::ios::app) << fmt::format(
            "{:.2f} {:.2f} {}.{}\n", cpu_seconds() - cpu_at_start_,
            static_cast<double>(test.result()->elapsed_time()) / 1000, test.test_suite_name(), test.name());
    }

    double cpu_at_start_ = 0;
};

// The system's Python is the one that most users have, and pyenv's shim takes longer than most tests.
void pass_over_shims() {
    const char* const path = std::getenv("PATH");
    if (path == nullptr || !fs::exists("/usr/bin/python3")) return;
    Words kept;
    for (const std::string_view folder : split(path, ':')) {
        if (!contains(folder, "pyenv") || !folder.ends_with("/shims")) kept.emplace_back(folder);
    }
    ::setenv("PATH", join(kept, ":").c_str(), 1);
}

}  // namespace
}  // namespace gavel::test

int main(int argc, char** argv) {
    // The tests neither read nor change what the user keeps in their home folder.
    ::setenv("XDG_CACHE_HOME", gavel::test::shared_cache().c_str(), 1);
    ::setenv("XDG_CONFIG_HOME", (gavel::test::build_folder() / "test-config").c_str(), 1);
    ::setenv("RC_PARAMS", "seed=1525", 0);
    gavel::test::pass_over_shims();
    std::signal(SIGPIPE, SIG_IGN);
    ::testing::InitGoogleMock(&argc, argv);
    ::testing::UnitTest::GetInstance()->listeners().Append(new gavel::test::TimeLog);
    return RUN_ALL_TESTS();
}
