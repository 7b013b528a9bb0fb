#include "checker/sandbox/helper/launch.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <charconv>
#include <csignal>

#include "checker/sandbox/system_call.h"

namespace gavel::helper {
namespace {

// What the runtimes of a few languages insist on. The language table asks for each in the environment.
struct Needs {
    bool more_files = false;     // pipes hold memory that nobody counts, so others get few
    bool endless_stack = false;  // Ruby fills a stack that has a limit as it starts
};

// What the new process needs, made beforehand because it must not allocate, and what it reports if it fails.
struct Child {
    const Launch& plan;
    Enclosure& enclosure;
    std::vector<char*> argv;
    std::vector<char*> environment;
    Needs needs;
    const char* failed_step = nullptr;
    int error = 0;
};

std::vector<char*> c_strings(const std::vector<std::string_view>& fields) {
    std::vector<char*> pointers;
    pointers.reserve(fields.size() + 1);
    for (const std::string_view field : fields) pointers.push_back(const_cast<char*>(field.data()));
    pointers.push_back(nullptr);
    return pointers;
}

// As near to `value` as our own hard limit allows.
bool set_limit(__rlimit_resource_t resource, rlim_t value, bool may_be_raised = false) {
    rlimit limit{value, value};
    if (!may_be_raised && ::setrlimit(resource, &limit) == 0) return true;
    if (::getrlimit(resource, &limit) != 0) return false;
    limit.rlim_cur = std::min(value, limit.rlim_max);
    return ::setrlimit(resource, &limit) == 0;
}

rlim_t endless_or_usual_stack() {
    rlimit limit{};
    const bool may_be_endless = ::getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_max == RLIM_INFINITY;
    return may_be_endless ? RLIM_INFINITY : mebibytes(8).count;
}

bool set_limits(const Launch& plan, const Needs& needs) {
    const auto order = plan.order.head<protocol::Order>();
    const bool is_server = !plan.warm_server.empty();  // each of its forks sets the two limits that vary most
    const unsigned tasks = 1 + (is_server ? 1 : 0) + order.processes + protocol::most_threads;
    const rlim_t open_files = needs.more_files ? 192 : 64;
    const rlim_t stack = needs.endless_stack ? endless_or_usual_stack() : (order.memory + mebibytes(16)).count;
    // The stack may pass the memory limit, so that deep recursion is stopped as MLE and not by a fault. Programs that
    // raise it themselves must not fail. A core limit of 1 also stops a piped core handler, which ignores 0.
    return set_limit(RLIMIT_STACK, stack, true) && set_limit(RLIMIT_CORE, 1) &&
           (is_server || set_limit(RLIMIT_FSIZE, most_file_size(order))) &&
           (is_server || order.in_laps || set_limit(RLIMIT_CPU, most_cpu_seconds(order))) &&
           set_limit(RLIMIT_NOFILE, plan.compiler ? 1024 : open_files) &&
           (!plan.own_user_namespace || (set_limit(RLIMIT_NPROC, tasks) && set_limit(RLIMIT_SIGPENDING, 256)));
}

// The link names the first process, and not "self", so that it also works for the program's own children.
bool link_stream(std::string_view name, int number) {
    char target[64] = "/proc/";
    char* end = std::to_chars(target + 6, target + 24, ::getpid()).ptr;
    end = std::copy_n("/fd/", 4, end);
    *std::to_chars(end, end + 8, number).ptr = '\0';
    ::unlink(name.data());
    return ::symlink(target, name.data()) == 0;
}

// A stream whose number is another's target is moved out of the way first.
bool arrange_streams(const Launch& plan) {
    int moved[protocol::most_descriptors + 4];
    const int count = static_cast<int>(plan.streams.size());
    for (int number = 0; number < count; ++number) {
        const int fd = plan.streams[static_cast<std::size_t>(number)];
        moved[number] = fd >= count ? fd : ::fcntl(fd, F_DUPFD_CLOEXEC, count);
    }
    for (int number = 0; number < count; ++number) {
        if (::dup2(moved[number], number) < 0) return false;
    }
    int number = 3;
    for (const std::string_view name : plan.names) {
        if (!name.empty() && !link_stream(name, number)) return false;
        ++number;
    }
    return true;
}

const char* become_program(Child& child) {
    if (const char* const step = child.enclosure.confine()) return step;
    if (!arrange_streams(child.plan)) return "connect the streams of";
    if (!set_limits(child.plan, child.needs)) return "set the limits of";
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    ::execve(child.argv.front(), child.argv.data(), child.environment.data());
    return "execute";
}

int child_main(void* argument) {
    auto& child = *static_cast<Child*>(argument);
    child.failed_step = become_program(child);
    child.error = errno;
    ::_exit(127);
}

}  // namespace

std::uint64_t most_cpu_seconds(const protocol::Order& order) {
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(scaled(order.cpu, protocol::borderline_factor));
    return order.in_laps ? 0 : static_cast<std::uint64_t>(seconds.count()) + 1;
}

std::uint64_t most_file_size(const protocol::Order& order) {
    return order.output.count + 1;
}

int launch(const Launch& plan, Enclosure& enclosure) {
    const auto command = plan.warm_server.empty() ? plan.order.all(protocol::Field::argument) : plan.warm_server;
    const auto environment = plan.order.all(protocol::Field::environment);
    const auto has = [&](std::string_view setting) { return std::ranges::count(environment, setting) > 0; };
    const Needs needs{has("GAVEL_MORE_FILES=1"), has("GAVEL_ENDLESS_STACK=1")};
    Child child{plan, enclosure, c_strings(command), c_strings(environment), needs};
    if (child.argv.size() < 2) throw std::runtime_error("there is no command to run");
    alignas(64) static char stack[64U << 10U];
    // We sleep until it has been executed, and it borrows our memory until then: nothing is copied.
    const int flags = CLONE_VM | CLONE_VFORK | enclosure.clone_flags() | SIGCHLD;
    const int pid = checked(::clone(child_main, stack + sizeof stack, flags, &child), "start a process");
    if (child.failed_step == nullptr) return pid;
    ::waitpid(pid, nullptr, 0);
    errno = child.error;
    return checked(-1, std::string("cannot ") + child.failed_step, child.argv.front());
}

}  // namespace gavel::helper
