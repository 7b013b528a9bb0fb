#include "checker/sandbox/helper/root.h"

#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <climits>

#include "checker/sandbox/system_call.h"

namespace gavel::helper {
namespace {

// Any folder that exists will do: only our own mount namespace sees what covers it.
const std::string building_site = "/tmp";

bool is_folder(const std::string& path) {
    struct stat status {};
    return ::stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

void make_parents(const std::string& path) {
    for (std::size_t end = 0; (end = path.find('/', end + 1)) != std::string::npos;) {
        ::mkdir(path.substr(0, end).c_str(), 0755);
    }
}

// Unlike a remount, this reaches the mounts below, and keeps the flags that a user namespace may not clear.
void make_read_only(const std::string& path, bool allow_devices, bool recursive) {
    constexpr std::uint64_t read_only = 1;
    constexpr std::uint64_t no_setuid = 2;
    constexpr std::uint64_t no_devices = 4;
    constexpr unsigned at_recursive = 0x8000;
    const std::uint64_t attributes[4] = {read_only | no_setuid | (allow_devices ? 0 : no_devices)};
    checked(::syscall(SYS_mount_setattr, AT_FDCWD, path.c_str(), recursive ? at_recursive : 0, attributes,
                      sizeof attributes),
            "make read-only", path);
}

std::string place_for(const std::string& path) {
    return building_site + (protocol::lies_under(path, "/tmp") ? private_folder : "") + path;
}

void hide(const std::string& path) {
    if (is_folder(path)) {
        checked(::mount("none", path.c_str(), "tmpfs", MS_RDONLY, "size=4k,mode=0"), "hide", path);
    } else if (::access(path.c_str(), F_OK) == 0) {
        bind_mount(building_site + "/dev/null", path);
    }
}

void make_file(const std::string& name, std::string_view text) {
    const std::string path = building_site + name;
    make_parents(path);
    const Fd file(checked(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0444), "make", path));
    checked(::write(file.get(), text.data(), text.size()), "write", path);
}

}  // namespace

void bind_mount(const std::string& source, const std::string& target) {
    checked(::mount(source.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr), "mount", target);
}

Root::Root(const protocol::Message& setup) {
    for (const std::string_view path : setup.all(protocol::Field::readable)) add(std::string(path), std::string(path));
    add(std::string(setup.one(protocol::Field::programs)), all_programs);
    // There is no /dev/zero: a shared mapping of it is memory that nobody counts.
    add("/dev/null", "/dev/null", true);
    if (!setup.head<protocol::Setup>().compiler) {
        for (const char* device : {"/dev/urandom", "/dev/random"}) add(device, device, true);
    }
    parts_.push_back({.target = "/dev/fd", .link = "/proc/self/fd"});
    parts_.push_back({.target = "/dev/stdin", .link = "/proc/self/fd/0"});
    parts_.push_back({.target = "/dev/stdout", .link = "/proc/self/fd/1"});
    parts_.push_back({.target = "/dev/stderr", .link = "/proc/self/fd/2"});
    parts_.push_back({.target = "/dev/shm", .link = "/tmp"});
    for (const std::string_view path : setup.all(protocol::Field::hidden)) hidden_.emplace_back(path);
    std::ranges::sort(hidden_);
}

void Root::add(const std::string& source, const std::string& target, bool device) {
    char link[PATH_MAX];
    if (const ssize_t size = ::readlink(source.c_str(), link, sizeof link); size > 0) {
        parts_.push_back({.target = target, .link = {link, static_cast<std::size_t>(size)}});
    } else if (Fd fd(::open(source.c_str(), O_PATH | O_CLOEXEC)); fd) {
        parts_.push_back({.target = target, .source = std::move(fd), .device = device});
    } else if (errno != ENOENT) {
        checked(-1, "open", source);
    }
}

void Root::enter() const {
    checked(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "make the mounts private");
    checked(::mount("none", building_site.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, "size=1m,mode=755"),
            "mount the root");
    for (const char* folder : {"/proc", "/tmp", protocol::program_mount, protocol::work_mount}) {
        make_parents(building_site + folder + '/');
    }
    checked(::mkdir((building_site + private_folder).c_str(), 0), "make", private_folder);

    // The C library counts processors here, and programs start a thread for each.
    make_file("/sys/devices/system/cpu/online", "0-1\n");
    make_file("/etc/passwd", "nobody:x:65534:65534:nobody:" + std::string(protocol::work_mount) + ":/bin/sh\n");
    make_file("/etc/group", "nogroup:x:65534:\n");
    for (const Part& part : parts_) {
        const std::string target = place_for(part.target);
        make_parents(target);
        if (!part.link.empty()) {
            if (::symlink(part.link.c_str(), target.c_str()) != 0 && errno != EEXIST) checked(-1, "link", part.target);
            continue;
        }
        const std::string source = "/proc/self/fd/" + std::to_string(part.source.get());
        is_folder(source) ? ::mkdir(target.c_str(), 0755) : ::mknod(target.c_str(), S_IFREG | 0644, 0);
        bind_mount(source, target);
        make_read_only(target, part.device, true);
    }
    for (const std::string& path : hidden_) hide(place_for(path));

    // Read-only, because a process can reset its own peak memory through /proc/self/clear_refs.
    const unsigned long flags = MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC;
    checked(::mount("proc", (building_site + "/proc").c_str(), "proc", flags, "hidepid=ptraceable,subset=pid"),
            "mount /proc");

    checked(::chdir(building_site.c_str()), "enter the root");
    checked(::syscall(SYS_pivot_root, ".", "."), "pivot_root");
    checked(::umount2(".", MNT_DETACH), "detach the host's root");
    checked(::chdir("/"), "enter the root");
    make_read_only("/", false, false);
}

}  // namespace gavel::helper
