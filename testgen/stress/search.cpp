#include "testgen/stress/search.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>

#include "checker/support/interrupt.h"
#include "checker/support/parallel.h"

namespace gavel {
namespace {

class Search {
public:
    Search(const SearchLimits& limits, const RangeSearch& ranges)
        : limits_(limits), ranges_(ranges), next_(limits.first), counted_(limits.first), end_(limits.end) {}

    void work() {
        try {
            const Wanted wanted = [&](std::uint64_t number) { return number < end_; };
            while (const std::optional<Range> range = take_range()) {
                throw_if_interrupted();
                finish(*range, ranges_.try_range(range->first, range->count, wanted));
            }
        } catch (...) {
            const std::lock_guard lock(mutex_);
            end_ = 0;
            room_.notify_all();
            throw;
        }
    }

private:
    struct Range {
        std::uint64_t first = 0;
        std::uint64_t count = 0;

        bool operator<(const Range& other) const { return first < other.first; }
    };

    std::optional<Range> take_range() {
        // Results hold open files while they wait for a slow one before them.
        const std::size_t most_waiting = 200 + 2 * std::size_t{limits_.jobs};
        std::unique_lock lock(mutex_);
        room_.wait(lock,
                   [&] { return (waiting_.size() < most_waiting && running_ < ranges_.capacity()) || next_ >= end_; });
        room_.notify_one();  // there may be room for the next thread too
        const bool late = limits_.duration && next_ > limits_.first && since(started_) >= *limits_.duration;
        if (late || next_ >= end_) return std::nullopt;
        const Range range{next_, std::clamp<std::uint64_t>(ranges_.range_size(), 1, end_ - next_)};
        next_ += range.count;
        ++running_;
        return range;
    }

    void finish(Range range, RangeSearch::Tried tried) {
        const std::lock_guard lock(mutex_);
        --running_;
        room_.notify_one();
        if (range.first >= end_) return;
        end_ = std::min<std::uint64_t>(end_, tried.end);
        if (tried.count) waiting_.emplace(range, std::move(tried.count));
        while (!waiting_.empty() && waiting_.begin()->first.first == counted_ && counted_ < end_) {
            const auto due = waiting_.extract(waiting_.begin());
            due.mapped()();
            counted_ += due.key().count;
        }
    }

    const SearchLimits& limits_;
    const RangeSearch& ranges_;
    const Clock::time_point started_ = Clock::now();

    std::mutex mutex_;
    std::condition_variable room_;
    std::uint64_t next_;
    std::uint64_t counted_;
    unsigned running_ = 0;
    std::atomic<std::uint64_t> end_;  // read without the lock by those who try a range
    std::map<Range, std::function<void()>> waiting_;
};

}  // namespace

void search_ranges(const SearchLimits& limits, const RangeSearch& ranges) {
    if (limits.first >= limits.end) return;
    Search running(limits, ranges);
    run_workers(static_cast<unsigned>(std::min<std::uint64_t>(limits.jobs, limits.end - limits.first)),
                [&] { running.work(); });
}

void search(const SearchLimits& limits, const std::function<bool(std::uint64_t number)>& try_case) {
    search_ranges(limits, {[&](std::uint64_t number, std::uint64_t, const Wanted&) {
                      return RangeSearch::Tried{try_case(number) ? UINT64_MAX : number + 1};
                  }});
}

}  // namespace gavel
