#pragma once

#include <optional>

#include "checker/support/interrupt.h"

namespace gavel {

// What can cancel the work of a thread. Only interrupt.cpp and deadline.cpp use it.
struct JobScopes {
    const CancelScope* current = nullptr;
    std::optional<const CancelScope*> outside_deadlines;  // set within finishes_by()
};

inline thread_local JobScopes job_scopes;

}  // namespace gavel
