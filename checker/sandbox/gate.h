#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "checker/support/units.h"

namespace gavel {

// Runs pass side by side, or one alone, in the order in which they came. A run is alone among those of its own job for
// as long as it takes. It holds back other jobs, and waits for them, only for a moment.
class RunGate {
    struct Ticket {
        const void* job;
        bool alone;
        Clock::time_point binds_others_until;
    };

public:
    class Pass {
    public:
        // Waits for its turn. Throws Interrupted.
        Pass(RunGate& gate, const void* job, bool alone);
        Pass(const Pass&) = delete;
        Pass& operator=(const Pass&) = delete;
        ~Pass();

    private:
        bool must_wait() const;

        RunGate& gate_;
        std::list<Ticket>::iterator ticket_;
    };

private:
    std::mutex mutex_;
    std::condition_variable left_;
    std::list<Ticket> tickets_;
    Clock::time_point next_hold_;
};

}  // namespace gavel
