#include "checker/sandbox/helper/landlock.h"

#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>

#include "checker/sandbox/system_call.h"

namespace gavel::helper {
namespace {

// Newer than the kernel headers that we may be built with.
constexpr std::uint64_t access_refer = 1U << 13U;     // ABI 2
constexpr std::uint64_t access_truncate = 1U << 14U;  // ABI 3
constexpr std::uint64_t scope_everything = 3;         // ABI 6: abstract sockets and signals

constexpr std::uint64_t read_access =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t stream_access = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | access_truncate;
constexpr std::uint64_t file_access = stream_access | LANDLOCK_ACCESS_FS_EXECUTE;

Fd open_path(const char* path) {
    return Fd(::open(path, O_PATH | O_CLOEXEC));
}

}  // namespace

Landlock::Landlock(const protocol::Message& setup)
    : abi_(checked(::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION),
                   "start Landlock")) {
    handled_ = (access_refer - 1) | (abi_ >= 2 ? access_refer : 0) | (abi_ >= 3 ? access_truncate : 0);
    const auto hidden = setup.all(protocol::Field::hidden);
    for (const std::string_view path : setup.all(protocol::Field::readable)) grant_around(std::string(path), hidden);
    grants_.push_back({open_path("/dev/null"), stream_access});
    if (!setup.head<protocol::Setup>().compiler) {
        for (const char* device : {"/dev/urandom", "/dev/random"}) grants_.push_back({open_path(device), read_access});
    }
}

// Landlock can only allow, so a folder with something hidden under it is allowed piece by piece.
void Landlock::grant_around(const std::string& path, const std::vector<std::string_view>& hidden) {
    struct stat status {};
    if (::lstat(path.c_str(), &status) != 0 || S_ISLNK(status.st_mode)) return;
    if (std::ranges::find(hidden, path) != hidden.end()) return;
    if (std::ranges::none_of(hidden, [&](std::string_view secret) { return protocol::lies_under(secret, path); })) {
        grants_.push_back({Fd(checked(open_path(path.c_str()).release(), "open", path)), read_access});
        return;
    }
    for (const std::string& name : names_in(AT_FDCWD, path.c_str())) {
        grant_around(std::string(path).append("/").append(name), hidden);
    }
}

long Landlock::allow(int path, std::uint64_t access) const {
    struct stat status {};
    if (::fstat(path, &status) != 0) return -1;
    const landlock_path_beneath_attr rule{access & handled_ & (S_ISDIR(status.st_mode) ? UINT64_MAX : file_access),
                                          path};
    return ::syscall(SYS_landlock_add_rule, rules_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

void Landlock::prepare(const std::string& program_folder, const std::vector<int>& streams) {
    const std::uint64_t attributes[] = {handled_, 0, abi_ >= 6 ? scope_everything : 0};
    const long rules = ::syscall(SYS_landlock_create_ruleset, attributes, sizeof attributes, 0);
    rules_ = Fd(static_cast<int>(checked(rules, "make Landlock rules")));
    for (const Grant& grant : grants_) {
        if (grant.path) checked(allow(grant.path.get(), grant.access), "add a Landlock rule");
    }
    checked(allow(open_path(".").get(), handled_), "allow the working folder");
    if (!program_folder.empty())
        checked(allow(open_path(program_folder.c_str()).get(), read_access), "allow the program");
    for (const int stream : streams)
        allow(stream, stream_access);  // refused for pipes and memory files, which need none
}

bool Landlock::enforce() const {
    const Fd own = open_path("/proc/self");
    if (own) allow(own.get(), read_access);
    return ::syscall(SYS_landlock_restrict_self, rules_.get(), 0) == 0;
}

}  // namespace gavel::helper
