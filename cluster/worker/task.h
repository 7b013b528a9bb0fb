#pragma once

#include "cluster/worker/run_link.h"

namespace gavel::cluster {

// The worker's half of one kind of job, set up from a run's plan. Threads share one.
class Task {
public:
    virtual ~Task() = default;

    // Does one job, adding records to the attempt. What it throws becomes the job's fault.
    virtual void perform(const json& order, Attempt& attempt) const = 0;
};

}  // namespace gavel::cluster
