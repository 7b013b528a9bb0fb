#include "tests/harness/harness.h"

#include <grp.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "checker/support/error.h"

namespace gavel::test {
namespace {

constexpr uid_t ordinary_uid = 54321;

std::vector<char*> pointers_to(const Words& words) {
    std::vector<char*> pointers;
    for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

dev_t device_of(const Path& path) {
    struct stat status {};
    ::stat(path.c_str(), &status);
    return status.st_dev;
}

Words environment_with(const Words& changes) {
    Words all = changes;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        const auto replaces = [&](const std::string& change) {
            return change.starts_with(text.substr(0, text.find('=') + 1));
        };
        if (std::ranges::none_of(changes, replaces)) all.emplace_back(text);
    }
    return all;
}

}  // namespace

Path source_folder() {
    return GAVEL_SOURCE_FOLDER;
}

Path build_folder() {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path();
}

Path gavel_executable() {
    return build_folder() / "bin/gavel";
}

std::string program(std::string_view name) {
    return source_folder() / "tests/programs" / name;
}

Scratch::Scratch() {
    std::string name = fs::temp_directory_path() / "gavel-test-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error(with_errno("mkdtemp"));
    path_ = name;
    fs::permissions(path_, static_cast<fs::perms>(0755));
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string Scratch::write(const Path& name, std::string_view content) const {
    const Path file = path_ / name;
    make_folder(file.parent_path());
    write_file(file, content);
    return file;
}

std::string Scratch::read(const Path& name) const {
    return Blob::open(path_ / name).text();
}

nlohmann::json Finished::json() const {
    return nlohmann::json::parse(out);
}

std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
    return stream << "status " << finished.status << "\nstdout: " << printable(finished.out.substr(0, 4000))
                  << "\nstderr: " << printable(finished.err.substr(0, 4000));
}

Process::Process(const Words& argv, const Launch& launch) : out_(Blob::scratch({})), err_(Blob::scratch({})) {
    const Blob input = Blob::of(launch.input);
    ::lseek(input.fd(), 0, SEEK_SET);
    const Words environment = environment_with(launch.environment);
    const auto arguments = pointers_to(argv);
    const auto variables = pointers_to(environment);
    pid_ = ::fork();
    if (pid_ < 0) throw std::runtime_error(with_errno("fork"));
    if (pid_ > 0) return;
    ::dup2(input.fd(), 0);
    ::dup2(out_.fd(), 1);
    ::dup2(err_.fd(), 2);
    if (!launch.folder.empty() && ::chdir(launch.folder.c_str()) != 0) ::_exit(126);
    if (launch.ordinary_user && ::geteuid() == 0 &&
        (::setgroups(0, nullptr) != 0 || ::setgid(ordinary_uid) != 0 || ::setuid(ordinary_uid) != 0)) {
        ::_exit(126);
    }
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::execvpe(arguments[0], arguments.data(), variables.data());
    ::_exit(127);
}

Process::~Process() {
    if (pid_ <= 0) return;
    signal(SIGKILL);
    ::waitpid(pid_, nullptr, 0);
}

void Process::signal(int number) const {
    if (pid_ > 0) ::kill(pid_, number);
}

Finished Process::wait() {
    int status = 0;
    rusage usage{};
    if (pid_ <= 0 || ::wait4(std::exchange(pid_, -1), &status, 0, &usage) < 0) throw std::runtime_error("wait4 failed");
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out_.text(), err_.text(),
            kibibytes(static_cast<std::uint64_t>(usage.ru_maxrss))};
}

Finished run(const Words& argv, const Launch& launch) {
    return Process(argv, launch).wait();
}

Words gavel_argv(const Words& arguments) {
    Words argv{gavel_executable()};
    argv.insert(argv.end(), arguments.begin(), arguments.end());
    return argv;
}

Finished run_gavel(const Words& arguments, const Launch& launch) {
    return run(gavel_argv(arguments), launch);
}

Path shared_cache() {
    return build_folder() / "test-cache";
}

std::string cache_with_shared_builds(const Path& folder) {
    const Path own = folder / "gavel";
    const Path shared = shared_cache() / "gavel";
    if (fs::create_directories(own)) {
        make_folder(shared / "builds");
        fs::create_directory_symlink(shared / "builds", own / "builds");
        write_file(own / "trimmed", "");  // or each test would begin by measuring every build
        // A build is made in tmp, and cannot be moved from there to another file system.
        if (device_of(own) != device_of(shared)) {
            make_folder(shared / "tmp");
            fs::create_directory_symlink(shared / "tmp", own / "tmp");
        }
    }
    return "XDG_CACHE_HOME=" + folder.string();
}

bool host_offers(const std::string& level, bool ordinary_user) {
    if (level == "restricted")
        return ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) > 0;
    return level == "none" ||
           run({"unshare", "-Urnmpf", "--mount-proc", "true"}, {.ordinary_user = ordinary_user}).status == 0;
}

std::string strongest_isolation() {
    return host_offers("full") ? "full" : host_offers("restricted") ? "restricted" : "none";
}

bool eventually(const std::function<bool()>& condition, Duration patience) {
    for (const auto start = Clock::now(); since(start) < patience;) {
        if (condition()) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return condition();
}

std::string error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        return error.what();
    }
    return "";
}

}  // namespace gavel::test
