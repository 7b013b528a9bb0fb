#pragma once

#include <optional>
#include <vector>

#include "checker/sandbox/protocol.h"
#include "checker/support/fd.h"

namespace gavel::helper {

struct Received {
    protocol::Message message;
    std::vector<Fd> descriptors;
};

// The next message, passing over a stop that came too late. Nothing once gavel has gone.
std::optional<Received> receive(std::size_t head_size);
void send(const protocol::Message& message);
void send_fault(const char* what) noexcept;

}  // namespace gavel::helper
