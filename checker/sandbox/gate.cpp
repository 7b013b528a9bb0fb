#include "checker/sandbox/gate.h"

#include <algorithm>

#include "checker/support/error.h"
#include "checker/support/interrupt.h"

namespace gavel {
namespace {

constexpr std::chrono::seconds longest_hold{2};
constexpr std::chrono::seconds time_between_holds{10};

}  // namespace

RunGate::Pass::Pass(RunGate& gate, const void* job, bool alone) : gate_(gate) {
    std::unique_lock lock(gate.mutex_);
    const Clock::time_point now = Clock::now();
    if (alone && now >= gate.next_hold_) gate.next_hold_ = now + time_between_holds;
    const Clock::time_point until = alone ? gate.next_hold_ - time_between_holds + longest_hold : Clock::time_point();
    ticket_ = gate.tickets_.insert(gate.tickets_.end(), {job, alone, until});
    while (!interrupted() && must_wait()) gate.left_.wait_for(lock, std::chrono::milliseconds(20));
    if (!interrupted()) return;
    gate.tickets_.erase(ticket_);
    throw Interrupted();
}

RunGate::Pass::~Pass() {
    const std::lock_guard lock(gate_.mutex_);
    gate_.tickets_.erase(ticket_);
    gate_.left_.notify_all();
}

bool RunGate::Pass::must_wait() const {
    return std::any_of(gate_.tickets_.begin(), ticket_, [&](const Ticket& earlier) {
        if (earlier.job == ticket_->job) return earlier.alone || ticket_->alone;
        return Clock::now() < std::max(earlier.binds_others_until, ticket_->binds_others_until);
    });
}

}  // namespace gavel
