#pragma once

#include <memory>
#include <optional>

#include "checker/sandbox/helper/channel.h"
#include "checker/sandbox/helper/enclosure.h"
#include "checker/sandbox/helper/warm_server.h"

namespace gavel::helper {

// Carries out orders, from the working folder to the reply.
class Supervisor {
public:
    explicit Supervisor(const protocol::Message& setup);

    protocol::Message run(Received& received);
    void tidy_up() { enclosure_->tidy_up(); }

private:
    void start_server(const Launch& plan, int errors);

    protocol::Setup setup_;
    Fd child_signals_;
    std::unique_ptr<Enclosure> enclosure_;
    std::optional<WarmServer> server_;
};

}  // namespace gavel::helper
