#include "cli/doctor/isolation_step.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cctype>
#include <fstream>

#include "checker/support/installation.h"
#include "checker/support/text.h"

namespace gavel::cli {
namespace {

// Empty if this kernel has no such setting.
std::string kernel_setting(const Path& root, const std::string& name) {
    std::string value;
    std::ifstream(root / "proc/sys" / replace_all(name, ".", "/")) >> value;
    return value;
}

bool is_old_kernel(const std::string& release) {
    return !release.empty() && natural_less(release, "5.14");
}

std::string change_setting(std::string_view name, int value) {
    return fmt::format(
        "This host has user namespaces turned off. An administrator turns them on with:\n"
        "  echo {}={} | sudo tee /etc/sysctl.d/90-gavel.conf | sudo sysctl -p -",
        name, value);
}

bool is_marked(const Path& root, const char* mark) {
    return ::access((root / mark).c_str(), F_OK) == 0;
}

std::string change_container(std::string_view engine, std::string_view options) {
    return fmt::format(
        "{} keeps this container from using user namespaces. Its own walls get thinner if you allow them, by starting "
        "it with:\n  {}",
        engine, options);
}

}  // namespace

// A container shows its host's settings, so those that it cannot overrule come first.
std::string step_to_full_isolation(const Path& root) {
    if (const std::string release = kernel_setting(root, "kernel.osrelease"); is_old_kernel(release)) {
        return fmt::format("This is Linux {}. Start a kernel of 5.14 or later, with user namespaces.", release);
    }
    for (const auto& [name, value] :
         {std::pair("user.max_user_namespaces", 15000), std::pair("kernel.unprivileged_userns_clone", 1)}) {
        if (kernel_setting(root, name) == "0") return change_setting(name, value);
    }
    if (is_marked(root, "run/.containerenv")) {
        return change_container("Podman", "--security-opt unmask=ALL --security-opt label=disable");
    }
    if (is_marked(root, ".dockerenv")) {
        return change_container("Docker",
                                "--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
                                "--security-opt systempaths=unconfined");
    }
    if (kernel_setting(root, "kernel.apparmor_restrict_unprivileged_userns") == "1") {
        return fmt::format(
            "AppArmor allows user namespaces only to programs that have a profile. An administrator loads Gavel's "
            "with:\n  {} doctor --apparmor-profile | sudo tee /etc/apparmor.d/gavel-helper | sudo apparmor_parser -r",
            shell_quote(fs::read_symlink("/proc/self/exe").native()));
    }
    return "No setting of this host forbids user namespaces, so something around Gavel does. Run it outside any "
           "chroot, "
           "container or restricted service.";
}

std::string apparmor_profile(const Path& helper) {
    // In octal, no character is taken for a pattern, a variable or a quote.
    std::string literal;
    for (const char each : helper.native()) {
        const auto byte = static_cast<unsigned char>(each);
        const bool is_plain = std::isalnum(byte) != 0 || contains("/._-", std::string_view(&each, 1));
        literal += is_plain ? std::string(1, each) : fmt::format("\\{:03o}", byte);
    }
    return replace_all(read_file(data_folder() / "apparmor-profile", mebibytes(1)),
                       "/usr{,/local}/libexec/gavel/gavel-helper", literal);
}

}  // namespace gavel::cli
