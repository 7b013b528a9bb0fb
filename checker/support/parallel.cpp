#include "checker/support/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <fstream>
#include <mutex>
#include <thread>
#include <vector>

#include "checker/support/interrupt.h"

namespace gavel {
namespace {

class FirstError {
public:
    void keep_current(std::size_t rank) {
        const std::lock_guard lock(mutex_);
        if (error_ && rank_ <= rank) return;
        error_ = std::current_exception();
        rank_ = rank;
    }

    void rethrow() const {
        if (error_) std::rethrow_exception(error_);
    }

private:
    std::mutex mutex_;
    std::exception_ptr error_;
    std::size_t rank_ = 0;
};

}  // namespace

unsigned available_processors() {
    cpu_set_t allowed;
    long count = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    long quota = 0;
    long period = 0;
    if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
        count = std::min(count, quota / period);
    }
    return static_cast<unsigned>(std::max(count, 1L));
}

void run_workers(unsigned jobs, const std::function<void()>& work) {
    FirstError error;
    const auto guarded = [&] {
        try {
            work();
        } catch (...) {
            error.keep_current(0);
        }
    };
    {
        std::vector<std::jthread> threads;
        for (unsigned job = 1; job < jobs; ++job) threads.emplace_back(as_part_of_this_job(guarded));
        guarded();
    }
    error.rethrow();
}

void parallel_for(unsigned jobs, std::size_t count, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next{0};
    FirstError error;
    run_workers(static_cast<unsigned>(std::min<std::size_t>(jobs, count)), [&] {
        for (std::size_t index = 0; (index = next++) < count;) {
            try {
                throw_if_interrupted();
                work(index);
            } catch (...) {
                error.keep_current(index);
                next = count;
            }
        }
    });
    error.rethrow();
}

}  // namespace gavel
