#include "checker/support/deadline.h"

#include <future>
#include <thread>

#include "checker/support/error.h"
#include "checker/support/interrupt.h"

namespace gavel {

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
        const CancelScope scope(cancellation);
        work();
        return true;
    } catch (const Interrupted&) {
        if (interrupted()) throw;
        return false;
    }
}

}  // namespace gavel
