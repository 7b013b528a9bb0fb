#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checker/sandbox/protocol.h"
#include "checker/support/fd.h"

namespace gavel::helper {

// The file rules of the `restricted` level.
class Landlock {
public:
    explicit Landlock(const protocol::Message& setup);

    // Makes the next run's rules. The current folder is its working folder.
    void prepare(const std::string& program_folder, const std::vector<int>& streams);
    // In the new process. Returns false and sets errno on failure.
    bool enforce() const;

private:
    struct Grant {
        Fd path;
        std::uint64_t access;
    };

    void grant_around(const std::string& path, const std::vector<std::string_view>& hidden);
    long allow(int path, std::uint64_t access) const;

    long abi_;
    std::uint64_t handled_ = 0;
    std::vector<Grant> grants_;
    Fd rules_;
};

}  // namespace gavel::helper
