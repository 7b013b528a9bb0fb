#include "checker/support/deadline.h"

#include <future>
#include <thread>

#include "checker/support/error.h"
#include "checker/support/job_scopes.h"

namespace gavel {
namespace {

class RestoredScopes {
public:
    RestoredScopes() = default;
    RestoredScopes(const RestoredScopes&) = delete;
    RestoredScopes& operator=(const RestoredScopes&) = delete;
    ~RestoredScopes() { job_scopes = before_; }

private:
    JobScopes before_ = job_scopes;
};

}  // namespace

bool finishes_by(Clock::time_point end, const std::function<void()>& work) {
    if (end == Clock::time_point::max()) {
        work();
        return true;
    }
    if (Clock::now() >= end) return false;
    Cancellation cancellation;
    std::jthread timer;
    std::promise<void> running;  // destroyed before the timer is joined, which wakes it
    timer = std::jthread([&cancellation, end, ended = running.get_future()] {
        if (ended.wait_until(end) == std::future_status::timeout) cancellation.cancel();
    });
    try {
        const RestoredScopes afterwards;
        if (!job_scopes.outside_deadlines) job_scopes.outside_deadlines = job_scopes.current;
        const CancelScope scope(cancellation);
        work();
        return true;
    } catch (const Interrupted&) {
        if (interrupted()) throw;
        return false;
    }
}

void outlast_deadlines(const std::function<void()>& work) {
    throw_if_interrupted();
    const RestoredScopes afterwards;
    job_scopes = {.current = job_scopes.outside_deadlines.value_or(job_scopes.current)};
    work();
}

}  // namespace gavel
