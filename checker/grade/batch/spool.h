#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "checker/support/blob.h"

namespace gavel {

// Keeps texts that together may not fit in memory: past a megabyte they go to a nameless file. Threads share one.
class Spool {
public:
    struct Entry {
        std::uint64_t offset = 0;
        Bytes size;
    };

    Entry put(std::string_view text);  // throws JudgeError when the disk is full
    std::string get(const Entry& entry) const;

private:
    mutable std::mutex mutex_;
    Blob file_;
    std::uint64_t written_ = 0;
    std::string tail_;
};

}  // namespace gavel
