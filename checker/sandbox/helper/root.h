#pragma once

#include <string>
#include <vector>

#include "checker/sandbox/protocol.h"
#include "checker/support/fd.h"

namespace gavel::helper {

// Its mode is 0, so only the helper, which has capabilities, can look inside.
inline const std::string private_folder = "/gavel/private";
inline const std::string all_programs = private_folder + "/programs";
// Toolchains that live under /tmp wait here, to be shown in each fresh /tmp.
inline const std::string parked_tmp = private_folder + "/tmp";

// The read-only root of the `full` level.
class Root {
public:
    // Opens what will be mounted. Do this in the new mount namespace, but while we are still the user who owns it all.
    explicit Root(const protocol::Message& setup);
    // Builds the root and moves into it.
    void enter() const;

private:
    struct Part {
        std::string target;
        Fd source;
        std::string link;  // if it is a symbolic link, where it leads
        bool device = false;
    };

    void add(const std::string& source, const std::string& target, bool device = false);

    std::vector<Part> parts_;
    std::vector<std::string> hidden_;
};

void bind_mount(const std::string& source, const std::string& target);

}  // namespace gavel::helper
