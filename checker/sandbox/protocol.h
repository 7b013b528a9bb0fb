#pragma once

#include <cstdint>

namespace gavel {

enum class Isolation : std::uint8_t { none, restricted, full };

enum class Ending : std::uint8_t {
    exited,
    signalled,
    cpu_limit,
    wall_limit,
    memory_limit,
    output_limit,
    process_limit,
    storage_limit,
};

}  // namespace gavel
