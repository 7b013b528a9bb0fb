#include "checker/sandbox/filter.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <cerrno>
#include <csignal>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "checker/support/blob.h"
#include "checker/support/error.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

// A call that is in no list fails with ENOSYS, as on an older kernel, so that libraries fall back to what is listed.
constexpr std::string_view harmless_calls =
    "read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range dup dup2 dup3 "
    "pipe pipe2 sendfile ftruncate fsync fdatasync fadvise64 stat fstat lstat newfstatat statx statfs fstatfs access "
    "faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir creat mkdir mkdirat rmdir unlink "
    "unlinkat rename renameat renameat2 link linkat symlink symlinkat umask "
    "brk munmap mremap mprotect madvise msync mincore membarrier "
    "poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd eventfd2 "
    "futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity sched_getparam "
    "sched_getscheduler sched_get_priority_max sched_get_priority_min getpriority getcpu "
    "nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage alarm getitimer setitimer "
    "timer_create timer_settime timer_gettime timer_delete timerfd_create timerfd_settime timerfd_gettime pause "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall "
    "getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid getresgid getgroups "
    "getrlimit setrlimit uname sysinfo getrandom execve wait4 waitid exit exit_group "
    "copy_file_range epoll_pwait2 futex_waitv signalfd signalfd4 timer_getoverrun sched_getattr sched_rr_get_interval "
    "capget recvfrom recvmsg shutdown getsockname getpeername getsockopt";

// Ways to hold memory outside the resident figure, or to reach beyond the run.
constexpr std::string_view refused_calls = "memfd_create shmget msgget semget ptrace unshare";

// Programs ask for these to run faster, and a real change would take processors from other runs.
constexpr std::string_view scheduling_calls = "sched_setaffinity sched_setscheduler sched_setparam setpriority";

// Copying a file with its attributes goes on if the file system has none, and stops at any other error.
constexpr std::string_view attribute_calls =
    "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr removexattr "
    "lremovexattr fremovexattr";

// Landlock does not guard a file's mode, owner and times. Compilers stop if these fail, so they do nothing instead.
constexpr std::string_view metadata_calls = "chmod fchmod fchmodat utime utimes";

constexpr scmp_datum_t namespace_flags = CLONE_NEWNS | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC |
                                         CLONE_NEWUTS | CLONE_NEWCGROUP | CLONE_PARENT | CLONE_UNTRACED;
constexpr std::uint32_t do_nothing = SCMP_ACT_ERRNO(0);
// The helper answers (helper/listener.h). At `full` it is under the filter too, so it must never make such a call.
constexpr std::uint32_t ask_helper = SCMP_ACT_NOTIFY;

scmp_arg_cmp masked(unsigned argument, scmp_datum_t mask, scmp_datum_t value) {
    return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

// The kernel reads only the low half of an int argument.
scmp_arg_cmp equals(unsigned argument, scmp_datum_t value) {
    return masked(argument, UINT32_MAX, value & UINT32_MAX);
}

scmp_arg_cmp is_null(unsigned argument) {
    return {argument, SCMP_CMP_EQ, 0, 0};
}

scmp_arg_cmp is_given(unsigned argument) {
    return {argument, SCMP_CMP_NE, 0, 0};
}

class Rules {
public:
    Rules() {
        if (!context_) throw JudgeError("libseccomp did not start");
        require(seccomp_attr_set(context_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ERRNO(ENOSYS)));
    }

    void add(std::uint32_t action, std::string_view calls, std::initializer_list<scmp_arg_cmp> conditions = {}) {
        for (const std::string_view name : split(calls, ' ')) {
            const int number = seccomp_syscall_resolve_name(std::string(name).c_str());
            if (number < 0) continue;  // this architecture has no such call
            const auto count = static_cast<unsigned>(conditions.size());
            require(seccomp_rule_add_array(context_.get(), action, number, count, conditions.begin()));
        }
    }

    void allow(std::string_view calls, std::initializer_list<scmp_arg_cmp> conditions = {}) {
        add(SCMP_ACT_ALLOW, calls, conditions);
    }

    void allow_values(std::string_view calls, unsigned argument, std::initializer_list<scmp_datum_t> values) {
        for (const scmp_datum_t value : values) allow(calls, {equals(argument, value)});
    }

    std::string compile() const {
        const Blob program = Blob::scratch({});
        require(seccomp_export_bpf(context_.get(), program.fd()));
        return program.text();
    }

private:
    static void require(int status) {
        errno = -status;
        if (status < 0) throw JudgeError(with_errno("cannot build the system call filter"));
    }

    std::unique_ptr<void, void (*)(void*)> context_{seccomp_init(SCMP_ACT_ERRNO(ENOSYS)), seccomp_release};
};

void add_common_rules(Rules& rules) {
    rules.allow(harmless_calls);
    rules.add(ask_helper, refused_calls);
    rules.add(ask_helper, "socket", {{0, SCMP_CMP_NE, AF_UNIX, 0}});
    // The C library tries one whenever it looks up a user, so this refusal explains nothing.
    rules.add(SCMP_ACT_ERRNO(EPERM), "socket", {{0, SCMP_CMP_EQ, AF_UNIX, 0}});
    rules.add(do_nothing, scheduling_calls);
    rules.add(SCMP_ACT_ERRNO(EOPNOTSUPP), attribute_calls);
    rules.add(do_nothing, "chown fchown lchown fchownat");  // there is only one user, but cp -a and tar insist
    rules.add(SCMP_ACT_ERRNO(EOPNOTSUPP), "fallocate");     // it can pass the file size limit; linkers manage without
    rules.allow("prlimit64", {equals(0, 0)});
    rules.allow_values("ioctl", 1, {TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX});
    rules.allow_values("prctl", 0, {PR_SET_NAME, PR_GET_NAME, PR_SET_TIMERSLACK, PR_GET_TIMERSLACK});
    rules.allow_values("prctl", 0, {PR_SVE_GET_VL, PR_SVE_SET_VL});  // a JVM on aarch64 needs its vectors' length
    rules.allow_values("fcntl", 1,
                       {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_GETPIPE_SZ});

    // Java's file channels need a pair of sockets, and Rust starts programs with one. Neither kind can be readdressed.
    constexpr scmp_datum_t socket_type = 0xF;
    rules.allow("socketpair", {equals(0, AF_UNIX), masked(1, socket_type, SOCK_STREAM)});
    rules.allow("socketpair", {equals(0, AF_UNIX), masked(1, socket_type, SOCK_SEQPACKET)});
    // Not sendmsg: descriptors that are in flight would hold memory past the limit on open files.
    rules.allow("sendto", {is_null(4)});
    for (const scmp_datum_t option : std::initializer_list<scmp_datum_t>{SO_RCVTIMEO, SO_SNDTIMEO}) {
        rules.allow("setsockopt", {equals(1, SOL_SOCKET), equals(2, option)});
    }

    // A real lock on a toolchain's file would be seen by other runs.
    rules.add(do_nothing, "flock");
    for (const scmp_datum_t lock : std::initializer_list<scmp_datum_t>{F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW}) {
        rules.add(do_nothing, "fcntl", {equals(1, lock)});
    }

    // Shared anonymous pages stay allocated after they are dropped from the resident set.
    constexpr scmp_datum_t hidden = MAP_SHARED | MAP_ANONYMOUS;
    for (const scmp_datum_t kind : std::initializer_list<scmp_datum_t>{0, MAP_SHARED, MAP_ANONYMOUS, hidden}) {
        rules.add(kind == hidden ? ask_helper : SCMP_ACT_ALLOW, "mmap", {masked(3, hidden, kind)});
    }

    rules.allow("mknod", {masked(1, S_IFMT, S_IFIFO)});
    rules.allow("mknodat", {masked(2, S_IFMT, S_IFIFO)});
}

void add_process_rules(Rules& rules, bool may_fork) {
    if (may_fork) {
        rules.allow("fork vfork");
        rules.allow("clone", {masked(0, namespace_flags, 0)});
        // make resets its ids for each command. With no capabilities, a program can only choose those that it has.
        rules.allow("setuid setgid setreuid setregid setresuid setresgid");
    } else {
        constexpr scmp_datum_t thread = CLONE_THREAD | CLONE_FILES;
        rules.allow("clone", {masked(0, namespace_flags | thread, thread)});
        rules.add(ask_helper, "clone", {masked(0, namespace_flags | CLONE_THREAD, 0)});
        rules.add(ask_helper, "fork vfork");
    }
}

// Installing a filter costs a third of a short run, so at `full` the helper installs it once, on itself, and each run
// inherits it. The calls that only the helper should make all need a capability, which a program never has: even its
// clone asks for a UTS namespace for that reason alone.
void add_full_rules(Rules& rules) {
    rules.allow("clone", {equals(0, CLONE_VM | CLONE_VFORK | CLONE_NEWUTS | SIGCHLD)});
    rules.allow("mount umount2");
    rules.allow_values("ioctl", 1, {SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND});  // only it has the listener
    rules.allow("open openat truncate kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo setsid setpgid");
    rules.allow(metadata_calls);
    rules.allow("utimensat");
}

void add_restricted_rules(Rules& rules) {
    // Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for (const auto& [call, flags] : {std::pair{"open", 1U}, std::pair{"openat", 2U}}) {
        constexpr scmp_datum_t nameless = O_TMPFILE & ~O_DIRECTORY;
        rules.allow(call, {masked(flags, nameless | O_TRUNC, 0)});
        rules.allow(call, {masked(flags, nameless | O_ACCMODE, O_WRONLY)});
        rules.allow(call, {masked(flags, nameless | O_ACCMODE, O_RDWR)});
        rules.add(ask_helper, call, {masked(flags, nameless, nameless)});
    }
    constexpr scmp_datum_t self = protocol::own_pid_placeholder;
    rules.allow_values("kill", 0, {0, self, -self});
    rules.allow_values("tgkill tkill rt_sigqueueinfo rt_tgsigqueueinfo", 0, {self});
    rules.add(do_nothing, metadata_calls);
    // Setting a path's time to now must fail, or a "touch" would believe that the file exists and not create it.
    rules.add(do_nothing, "utimensat", {is_null(1)});
    rules.add(do_nothing, "utimensat", {is_given(1), is_given(2)});
    rules.add(SCMP_ACT_ERRNO(EPERM), "utimensat", {is_given(1), is_null(2)});
}

std::string compile_filter(Isolation isolation, bool may_fork, bool warm) {
    Rules rules;
    add_common_rules(rules);
    add_process_rules(rules, may_fork);
    if (isolation == Isolation::full) {
        add_full_rules(rules);
        if (warm) rules.allow("sendmsg", {equals(0, protocol::warm_fd)});  // which only the helper can have
    } else {
        add_restricted_rules(rules);
    }
    return rules.compile();
}

}  // namespace

const std::string& system_call_filter(Isolation isolation, bool may_fork, bool warm) {
    static std::mutex mutex;
    static std::map<std::tuple<Isolation, bool, bool>, std::string> filters;
    const std::lock_guard lock(mutex);
    std::string& filter = filters[{isolation, may_fork, warm}];
    if (filter.empty()) filter = compile_filter(isolation, may_fork, warm);
    return filter;
}

}  // namespace gavel
