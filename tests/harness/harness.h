#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/types.h>

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "checker/support/blob.h"
#include "checker/support/text.h"

namespace gavel::test {

using ::testing::HasSubstr;
using ::testing::Not;

// Sanitizers add memory of their own, so tests of ours cannot measure it.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool sanitized = true;
#else
constexpr bool sanitized = false;
#endif

Path source_folder();  // the repository
Path build_folder();
Path gavel_executable();
// tests/programs/<name>
std::string program(std::string_view name);

// A folder for one test, which every user can enter.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const Path& path() const { return path_; }
    std::string operator/(const Path& name) const { return path_ / name; }
    // Makes any missing folders, and returns the file's path.
    std::string write(const Path& name, std::string_view content) const;
    std::string read(const Path& name) const;

private:
    Path path_;
};

struct Launch {
    std::string input;
    Path folder;
    Words environment;           // NAME=value, over the test's own
    bool ordinary_user = false;  // if the tests run as root, run as another user
};

struct Finished {
    int status = 0;  // the exit status, or 128 plus the signal
    std::string out;
    std::string err;
    Bytes peak_memory;

    nlohmann::json json() const;  // of `out`
};

std::ostream& operator<<(std::ostream& stream, const Finished& finished);

// A program in the background. It is killed when this is destroyed, and when the test program dies.
class Process {
public:
    explicit Process(const Words& argv, const Launch& launch = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    pid_t pid() const { return pid_; }
    void signal(int number) const;
    Finished wait();
    std::string err_so_far() const { return err_.text(); }

private:
    pid_t pid_ = -1;
    Blob out_;
    Blob err_;
};

Finished run(const Words& argv, const Launch& launch = {});
// The real binary. It uses shared_cache(), unless `launch` sets XDG_CACHE_HOME.
Words gavel_argv(const Words& arguments);
Finished run_gavel(const Words& arguments, const Launch& launch = {});

Path shared_cache();
// Sets XDG_CACHE_HOME to a `folder` that has no results at first, and shares the builds of all tests.
// A test that counts, damages, trims or clears builds must set the variable itself.
std::string cache_with_shared_builds(const Path& folder);

// Asks the kernel and not Gavel, so that a level that Gavel has broken fails its tests and does not skip them.
bool host_offers(const std::string& level, bool ordinary_user = false);
std::string strongest_isolation();

// Polls until `condition` holds, for at most `patience`.
bool eventually(const std::function<bool()>& condition, Duration patience = std::chrono::seconds(60));
// The message of the exception that `action` throws; empty if it throws none.
std::string error_of(const std::function<void()>& action);

}  // namespace gavel::test
