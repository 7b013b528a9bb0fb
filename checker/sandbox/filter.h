#pragma once

#include <string>

#include "checker/sandbox/protocol.h"

namespace gavel {

// The seccomp program for a level above `none`, as the kernel takes it. Each kind is compiled once.
const std::string& system_call_filter(Isolation isolation, bool may_fork, bool warm);

}  // namespace gavel
