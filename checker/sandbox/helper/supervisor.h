#pragma once

#include <memory>

#include "checker/sandbox/helper/channel.h"
#include "checker/sandbox/helper/enclosure.h"

namespace gavel::helper {

// Carries out orders, from the working folder to the reply.
class Supervisor {
public:
    explicit Supervisor(const protocol::Message& setup);

    protocol::Message run(Received& received);
    void tidy_up() { enclosure_->tidy_up(); }

private:
    protocol::Setup setup_;
    Fd child_signals_;
    std::unique_ptr<Enclosure> enclosure_;
};

}  // namespace gavel::helper
