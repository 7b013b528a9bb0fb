#pragma once

#include <optional>
#include <string>

#include "cluster/client/delivery.h"
#include "cluster/jobs/wire.h"

namespace gavel::cluster {

// The client's half of one kind of job: it makes the jobs and takes in their reports. One thread calls all of it.
class Campaign {
public:
    struct Plan {
        std::string kind;
        Packed shared;  // what a worker needs before any job
    };

    struct Job {
        std::uint64_t number = 0;
        std::string language;
        std::string order;
    };

    virtual ~Campaign() = default;

    virtual Plan plan(Outbox& outbox) = 0;
    // Nothing if none is due now. `slots` is how many jobs the workers can run at once.
    virtual std::optional<Job> next_job(Outbox& outbox, std::size_t unfinished, std::size_t slots) = 0;
    // Any jobs that are unfinished by then are cancelled.
    virtual bool is_over() const = 0;

    // To a worker that is running the job.
    virtual Answer answer(const Question& /*question*/) { return {}; }
    // How many tests or cases the unfinished jobs have run.
    virtual void show_progress(std::uint64_t /*steps*/) {}
    // Each job ends with exactly one of these two.
    virtual void finish(std::uint64_t job, Delivery& delivery) = 0;
    virtual void fail(std::uint64_t job, const std::string& worker, const std::string& reason) = 0;
};

}  // namespace gavel::cluster
