#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "checker/support/error.h"
#include "checker/support/units.h"

namespace gavel::cli {

// Takes JSON posts on 127.0.0.1 from a browser extension or a local program, and never from a web page.
class Listener {
public:
    // Gets the body. If it throws, the post is refused with that message.
    using Handler = std::function<void(const std::string&)>;

    // Port 0 is any free one. Both functions are called on a thread of its own. Throws InputError.
    Listener(std::uint16_t port, Bytes largest_body, Handler handle, Warn on_refusal);
    ~Listener();

    std::uint16_t port() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace gavel::cli
