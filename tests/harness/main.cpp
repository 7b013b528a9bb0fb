#include <csignal>
#include <cstdlib>

#include "tests/harness/harness.h"

int main(int argc, char** argv) {
    // The tests neither read nor change what the user keeps in their home folder.
    ::setenv("XDG_CACHE_HOME", (gavel::test::build_folder() / "test-cache").c_str(), 1);
    ::setenv("XDG_CONFIG_HOME", (gavel::test::build_folder() / "test-config").c_str(), 1);
    ::setenv("RC_PARAMS", "seed=1525", 0);
    std::signal(SIGPIPE, SIG_IGN);
    ::testing::InitGoogleMock(&argc, argv);
    return RUN_ALL_TESTS();
}
