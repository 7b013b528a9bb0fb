#pragma once

#include <atomic>
#include <functional>

#include "checker/support/fd.h"

namespace gavel {

// From here on SIGINT, SIGTERM and SIGHUP only raise a flag. Waits then throw Interrupted, and destructors tidy up.
void catch_interrupts();
// Raises the flag as a signal would. Safe in a signal handler.
void request_interrupt();

// Ends one job as a signal ends them all. Any thread may call cancel(), at any time.
class Cancellation {
public:
    Cancellation();
    void cancel();

private:
    friend class CancelScope;
    std::atomic<bool> cancelled_{false};
    Fd event_;
};

// While it lives, this thread's work is the job that `cancellation` ends. Scopes nest.
class CancelScope {
public:
    explicit CancelScope(const Cancellation& cancellation);
    CancelScope(const CancelScope&) = delete;
    CancelScope& operator=(const CancelScope&) = delete;
    ~CancelScope();

    bool cancelled() const { return cancellation_.cancelled_ || (outer_ != nullptr && outer_->cancelled()); }
    int fd() const { return events_.get(); }

private:
    const Cancellation& cancellation_;
    const CancelScope* outer_;
    Fd events_;
};

// While it lives, interrupted() is false on this thread. For brief work that keeps a result, such as saving a finding.
class Uninterrupted {
public:
    Uninterrupted();
    Uninterrupted(const Uninterrupted&) = delete;
    Uninterrupted& operator=(const Uninterrupted&) = delete;
    ~Uninterrupted();
};

// The work as a part of this thread's job, for a new thread that ends before the job does.
std::function<void()> as_part_of_this_job(std::function<void()> work);

// By a signal, or by the cancellation of this thread's job.
bool interrupted();
void throw_if_interrupted();
// Readable once this thread is interrupted, for use in poll().
int interrupt_fd();
// Throws Interrupted if that comes first.
void wait_until_readable(int fd);

}  // namespace gavel
