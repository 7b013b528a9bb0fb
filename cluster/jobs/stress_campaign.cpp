#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "checker/support/interrupt.h"
#include "cluster/client/campaign.h"
#include "cluster/jobs/stressing.h"
#include "cluster/jobs/wire.h"
#include "testgen/tools/spec_source.h"

namespace gavel::cluster {
namespace {

// Long enough for a job's messages to cost little, and short enough for a failure to be heard of soon. With many
// workers it grows, so that the client never has more than about 200 reports a second.
std::uint64_t microseconds_for_range(std::size_t slots) {
    return std::max<std::uint64_t>(300'000, 5000 * slots);
}

constexpr std::size_t spare_lanes = 128;  // for workers that join during the search

bool accounts_for(const RangeResult& result, const CaseRange& range) {
    const Tally& tally = result.tally;
    const auto was_tried = [&](std::uint64_t number) { return number - range.first < tally.cases; };
    const bool may_be_short = result.fault || (tally.first_failure && !range.keep_going);
    bool fits = may_be_short ? tally.cases <= range.count : tally.cases == range.count;
    for (const auto& reason : tally.unanswered) fits = fits && reason.second <= tally.cases;
    for_each_kept_case(tally, [&](const CaseResult& kept) {
        fits = fits && was_tried(kept.number) && kept.result.verdict < Verdict::JE;
    });
    return fits && tally.answered() <= tally.cases && tally.largest_answered.second < range.first + range.count &&
           std::ranges::all_of(tally.failed, was_tried) && tally.failed.empty() == !tally.first_failure;
}

Blob read_blob(Delivery& delivery) {
    const auto size = delivery.next<Bytes>();
    Blob blob = Blob::scratch(size);
    while (blob.size() < size) blob.append(delivery.next<std::string>());
    return blob;
}

RangeResult read_range_report(Delivery& delivery, const CaseRange& range,
                              const std::shared_ptr<const TestOptions>& options) {
    auto result = delivery.next<RangeResult>();
    if (!accounts_for(result, range)) throw BadMessage("a report does not account for its range of cases");
    Tally& tally = result.tally;
    for_each_kept_case(tally, [&](CaseResult& kept) {
        kept.test = {read_blob(delivery), read_blob(delivery), options, kept.test.answered};
        kept.output = read_blob(delivery);
    });
    tally.failure_worker = delivery.heading().worker;
    tally.workers = {tally.failure_worker};
    tally.weakest_isolation = delivery.heading().isolation;
    return result;
}

// The search's threads each hand in a range and wait, while a thread of our own runs the client. A job's number is
// that of its first case.
class StressCampaign final : public Campaign, public RangeRunner {
public:
    StressCampaign(Client& client, const Problem& problem, const Languages& languages, const CaseSources& sources,
                   const SourceFiles& solution)
        : problem_(problem),
          languages_(languages),
          sources_(sources),
          solution_(solution),
          slots_(client.count_slots()),
          lanes_(static_cast<unsigned>(std::min<std::size_t>(2 * slots_ + spare_lanes, 4096))),
          thread_(as_part_of_this_job([this, &client] { drive(client); })) {}

    ~StressCampaign() override { stopped_ = true; }

    unsigned lanes() const override { return lanes_; }
    // A second range waits behind each one that runs.
    unsigned capacity() const override { return static_cast<unsigned>(std::clamp<std::size_t>(2 * slots_, 2, lanes_)); }
    std::uint64_t range_size() override { return range_size_; }

    RangeResult run(const CaseRange& range, const Wanted& wanted) override {
        std::unique_lock lock(mutex_);
        Ticket& ticket = tickets_.try_emplace(range.first, range).first->second;
        unsent_.push_back(range.first);
        while (!ticket.result && !error_ && wanted(range.first)) {
            ticket.settled.wait_for(lock, std::chrono::milliseconds(100));
        }
        std::optional<RangeResult> result = std::move(ticket.result);
        tickets_.erase(range.first);
        if (!result && error_) std::rethrow_exception(error_);
        return result ? std::move(*result) : RangeResult();
    }

    Plan plan(Outbox& outbox) override {
        const StressPlan plan{.rules = problem_.rules,
                              .options = *problem_.new_test_options,
                              .built_in = problem_.settings.reference,
                              .solution = source_of(solution_),
                              .cases = sources_,
                              .own_spec = problem_.spec,
                              .validators = validators()};
        return {"stress", pack_message(plan, outbox, languages_)};
    }

    std::optional<Job> next_job(Outbox&, std::size_t, std::size_t slots) override {
        slots_ = slots;
        const std::lock_guard lock(mutex_);
        while (!unsent_.empty()) {
            const auto ticket = tickets_.find(unsent_.front());
            unsent_.pop_front();
            if (ticket != tickets_.end())
                return Job{ticket->first, solution_.language, encode_message(ticket->second.range)};
        }
        return std::nullopt;
    }

    bool is_over() const override { return stopped_; }

    void finish(std::uint64_t job, Delivery& delivery) override {
        std::unique_lock lock(mutex_);
        if (!tickets_.contains(job)) return;
        const CaseRange range = tickets_.at(job).range;
        lock.unlock();
        RangeResult report = read_range_report(delivery, range, problem_.new_test_options);
        const auto took = static_cast<std::uint64_t>(report.elapsed.count()) + 1;
        const std::uint64_t fitting = report.tally.cases * microseconds_for_range(slots_) / took;
        range_size_ = std::clamp<std::uint64_t>(fitting, 1, std::min(largest_range, 8 * range_size_));
        settle(job, std::move(report));
    }

    void fail(std::uint64_t job, const std::string& worker, const std::string& reason) override {
        settle(job, {.fault = worker.empty() ? reason : "on the worker " + worker + ": " + reason});
    }

private:
    struct Ticket {
        explicit Ticket(const CaseRange& asked) : range(asked) {}

        CaseRange range;
        std::optional<RangeResult> result;
        std::condition_variable settled;
    };

    // One that cannot be read is skipped in a local run too.
    std::vector<Tool> validators() const {
        std::vector<Tool> list;
        if ((sources_.generators.empty() && !sources_.spec) || sources_.validator) return list;
        for (const Tool& validator : problem_.validators) {
            const std::optional<SpecText> script = script_of(validator.source);
            if (script && sources_.spec && script->text != sources_.spec->text) {
                throw InputError("--queue: " + script->file +
                                 " must filter the cases, but a Checktestdata script goes to workers only as --spec");
            }
            try {
                list.push_back({source_of(read_source(validator.source, languages_)), validator.protocol});
            } catch (const InputError&) {
            }
        }
        return list;
    }

    void drive(Client& client) {
        try {
            client.run(*this, languages_);
        } catch (...) {
            const std::lock_guard lock(mutex_);
            error_ = std::current_exception();
        }
    }

    void settle(std::uint64_t job, RangeResult result) {
        const std::lock_guard lock(mutex_);
        const auto ticket = tickets_.find(job);
        if (ticket == tickets_.end()) return;
        ticket->second.result = std::move(result);
        ticket->second.settled.notify_one();
    }

    const Problem& problem_;
    const Languages& languages_;
    const CaseSources& sources_;
    const SourceFiles& solution_;
    std::atomic<std::size_t> slots_;
    const unsigned lanes_;
    std::atomic<std::uint64_t> range_size_{1};
    std::atomic<bool> stopped_{false};

    std::mutex mutex_;
    std::map<std::uint64_t, Ticket> tickets_;
    std::deque<std::uint64_t> unsent_;
    std::exception_ptr error_;
    std::jthread thread_;
};

}  // namespace

std::unique_ptr<RangeRunner> make_remote_runner(Client& client, const Problem& problem, const Languages& languages,
                                                const CaseSources& sources, const SourceFiles& solution) {
    return std::make_unique<StressCampaign>(client, problem, languages, sources, solution);
}

}  // namespace gavel::cluster
