#pragma once

#include <string_view>
#include <vector>

#include "checker/sandbox/helper/enclosure.h"

namespace gavel::helper {

struct Launch {
    const protocol::Message& order;
    std::vector<int> streams;             // they become the program's descriptors 0, 1, 2, ...
    std::vector<std::string_view> names;  // in the working folder, of the streams from 3 on; empty for none
    bool compiler = false;
    bool own_user_namespace = false;
    bool warm_server = false;  // start the order's warm server, and not its program
};

// Starts the program under its resource limits, and returns its process id once it has been executed.
int launch(const Launch& plan, Enclosure& enclosure);

}  // namespace gavel::helper
