#include "cluster/worker/worker.h"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <list>
#include <set>

#include "checker/cache/cache.h"
#include "checker/support/installation.h"
#include "checker/support/interrupt.h"
#include "checker/support/parallel.h"
#include "cluster/worker/joined_run.h"

namespace gavel::cluster {
namespace {

using std::chrono::milliseconds;

constexpr std::size_t most_runs = 256;

Presence presence_of(const Engine& engine, const WorkerOptions& options) {
    Presence presence{random_id(), options.name, std::string(version()), engine.sandbox.isolation(), options.slots};
    for (const std::string& name : options.languages) presence.lanes.push_back(lane_of(engine.languages, name));
    for (const auto name : {executable_language, scripts_language}) {
        presence.lanes.push_back(lane_of(engine.languages, name));
    }
    return presence;
}

// One thread answers calls and renews leases, one tidies up, and each of the others runs one job at a time.
class Worker {
public:
    Worker(const Access& access, Engine& engine, const WorkerOptions& options, const std::atomic<bool>& leaving)
        : engine_(engine),
          options_(options),
          leaving_(leaving),
          presence_(presence_of(engine, options)),
          connection_(access, "gavel worker " + options.name),
          calls_(connection_.listen(call_subject)),
          deliveries_(connection_.listen(delivery_prefix_ + '*')),
          slots_left_(options.slots) {}

    std::uint64_t serve() {
        connection_.require_jetstream();
        options_.log(fmt::format("{} is ready at {}: {} at once, isolation {}, languages {}", options_.name,
                                 connection_.url(), plural(options_.slots, "job"), to_string(presence_.isolation),
                                 join(options_.languages, ", ")));
        std::atomic<unsigned> threads{0};
        run_workers(options_.slots + 2, [&] {
            try {
                const unsigned role = threads++;
                role == 0 ? keep_in_touch() : role == 1 ? keep_tidy() : work();
            } catch (const Interrupted&) {
            } catch (...) {
                request_interrupt();  // so that the other threads stop too
                throw;
            }
        });
        connection_.flush();
        throw_if_interrupted();
        return jobs_done_;
    }

private:
    struct Membership {
        std::shared_ptr<JoinedRun> run;
        Words lanes;
        Clock::time_point heard;
    };

    struct Job {
        std::shared_ptr<JoinedRun> run;
        std::uint64_t number = 0;
        Message message;
        Clock::time_point renewed;
    };

    using Held = std::list<Job>::iterator;

    bool is_serving() const { return slots_left_ > 0 && !interrupted(); }

    void keep_in_touch() {
        for (bool was_up = true; is_serving();) {
            if (const auto message = calls_.next(milliseconds(50))) answer_call(*message);
            const bool up = connection_.is_up();
            if (up != was_up) options_.log(up ? "connected again" : "lost the server; waiting for it");
            was_up = up;
            if (!up) last_outage_ = Clock::now();
            const std::lock_guard lock(mutex_);
            renew_leases();
            leave_silent_runs();
        }
    }

    void answer_call(const Message& message) {
        if (!message.reply.empty()) connection_.send(message.reply, encode_message(presence_));
        try {
            const auto call = decode_message<Call>(message.data);
            const std::lock_guard lock(mutex_);
            if (const auto ended = runs_.find(call.ended); ended != runs_.end()) leave(ended);
            if (call.offer && presence_.can_join(*call.offer)) join_run(*call.offer);
        } catch (const BadMessage& error) {
            if (since(last_complaint_) < std::chrono::minutes(1)) return;
            last_complaint_ = Clock::now();
            options_.log(fmt::format("ignored a {}", error.what()));
        }
    }

    void join_run(const Offer& offer) {
        if (!runs_.contains(offer.run.id)) {
            if (runs_.size() == most_runs) return;
            runs_.emplace(offer.run.id,
                          Membership{std::make_shared<JoinedRun>(connection_, offer, options_.cache_cap)});
        }
        Membership& membership = runs_.at(offer.run.id);
        membership.heard = Clock::now();
        membership.lanes = offer.lanes;
        std::erase_if(membership.lanes, [&](const std::string& lane) { return !presence_.has_lane(lane); });
        called_.notify_all();
    }

    // Removing a run's files may take long, so that is left to the thread that tidies.
    std::map<std::string, Membership>::iterator leave(std::map<std::string, Membership>::iterator membership) {
        membership->second.run->link.end();
        left_.push_back(membership->second.run);
        return runs_.erase(membership);
    }

    // While the server is away, a client cannot be heard.
    void leave_silent_runs() {
        for (auto each = runs_.begin(); each != runs_.end();) {
            const Membership& membership = each->second;
            const Duration lease = membership.run->lease;
            const bool silent = since(membership.heard) > 2 * lease &&
                                (since(last_outage_) > 2 * lease || since(membership.heard) > 60 * lease);
            each = silent ? leave(each) : std::next(each);
        }
    }

    void renew_leases() {
        for (Job& job : held_) {
            if (since(job.renewed) < job.run->lease / 5) continue;
            connection_.acknowledge(job.message.reply, Acknowledgement::still_working);
            job.renewed = Clock::now();
        }
    }

    void keep_tidy() {
        for (; is_serving(); std::this_thread::sleep_for(milliseconds(100))) {
            std::unique_lock lock(mutex_);
            std::vector<std::shared_ptr<JoinedRun>> left = std::exchange(left_, {});
            std::set<std::string> live;
            for (const auto& [id, membership] : runs_) live.insert(id);
            lock.unlock();
            try {
                sweep_if_due(live);
                if (left.empty()) continue;
                left.clear();
                trim_cache(engine_.warn);
            } catch (const std::runtime_error& error) {
                engine_.warn(error.what());
            }
        }
    }

    // Removes the streams of clients that were killed. The server removes a client's consumer once nobody has listened
    // for the run's grace. A new stream has none for a moment, so it takes two sweeps in a row to condemn one.
    void sweep_if_due(const std::set<std::string>& live) {
        if (since(last_sweep_) < std::chrono::seconds(3)) return;
        const std::set<std::string> earlier = std::exchange(suspects_, {});
        try {
            for (const std::string& stream : connection_.streams()) {
                const auto run = RunNames::of_stream(stream);
                if (!run || live.contains(run->id) || connection_.has_consumer(stream, RunNames::client_consumer))
                    continue;
                suspects_.insert(stream);
                if (!earlier.contains(stream)) continue;
                connection_.remove_stream(stream);
                options_.log("removed what the client of run " + run->id + " left behind");
            }
        } catch (const Unreachable&) {
            suspects_.clear();
        }
        last_sweep_ = Clock::now();
    }

    void work() {
        while (const std::optional<Held> job = next_job()) {
            run_job(**job);
            std::list<Job> finished;
            const std::lock_guard lock(mutex_);
            finished.splice(finished.end(), held_, *job);
        }
        --slots_left_;
    }

    void run_job(const Job& job) {
        const std::string title = fmt::format("job {} of run {}", job.number, job.run->link.names().id);
        options_.log("took " + title);
        const auto start = Clock::now();
        try {
            const std::string fault = job.run->perform(engine_, presence_, job.number, job.message);
            connection_.acknowledge(job.message.reply, Acknowledgement::done);
            ++jobs_done_;
            options_.log(fault.empty() ? fmt::format("finished {} in {}", title, format_duration(since(start)))
                                       : fmt::format("failed {}: {}", title, printable_line(fault.substr(0, 300))));
        } catch (const JobAlreadyDone&) {
            connection_.acknowledge(job.message.reply, Acknowledgement::done);
            options_.log("dropped " + title + ", which is done already");
        } catch (const JobDropped&) {
            options_.log("dropped " + title);
        } catch (const JudgeError& error) {
            options_.log(fmt::format("could not report {}: {}", title, error.what()));
        } catch (const Interrupted&) {
            connection_.acknowledge(job.message.reply, Acknowledgement::give_back);
            throw;
        }
    }

    // One free slot at a time asks each lane in turn, so that no job waits here while another worker is idle.
    std::optional<Held> next_job() {
        const std::lock_guard turn(pulling_);
        for (Duration pause = milliseconds(1); !leaving_; pause = std::min<Duration>(2 * pause, milliseconds(250))) {
            throw_if_interrupted();
            const auto lanes = open_lanes();
            for (std::size_t tried = 0; tried < lanes.size() && !leaving_ && connection_.is_up(); ++tried) {
                const auto& [run, lane] = lanes[next_lane_++ % lanes.size()];
                if (const auto job = pull(run->link, lane)) return job;
            }
            std::unique_lock lock(mutex_);
            if (count_lanes() <= lanes.size()) called_.wait_for(lock, pause);
            if (count_lanes() > lanes.size()) pause = milliseconds(1);
        }
        return std::nullopt;
    }

    std::size_t count_lanes() const {
        std::size_t count = 0;
        for (const auto& [id, membership] : runs_) count += membership.lanes.size();
        return count;
    }

    std::vector<std::pair<std::shared_ptr<JoinedRun>, std::string>> open_lanes() {
        const std::lock_guard lock(mutex_);
        std::vector<std::pair<std::shared_ptr<JoinedRun>, std::string>> lanes;
        for (const auto& [id, membership] : runs_) {
            for (const std::string& lane : membership.lanes) lanes.emplace_back(membership.run, lane);
        }
        return lanes;
    }

    // A job that comes late, for an earlier request, is as good as any.
    std::optional<Held> pull(const RunLink& link, const std::string& lane) {
        const std::string reply = delivery_prefix_ + std::to_string(++pulls_);
        std::optional<Message> message = deliveries_.next({});
        while (message && message->deliveries == 0) message = deliveries_.next({});
        if (!message) connection_.pull(link.names().stream(), lane, reply);
        for (const auto start = Clock::now(); !message || message->deliveries == 0;) {
            if (message && (message->subject == reply || message->subject.empty())) return std::nullopt;
            if (since(start) > std::chrono::seconds(2) || link.has_ended() || interrupted()) return std::nullopt;
            message = deliveries_.next(milliseconds(10));
        }
        return hold(std::move(*message));
    }

    std::optional<Held> hold(Message message) {
        const auto words = split(message.subject, '.');  // gavel.run.ID.job.LANE.NUMBER
        const std::lock_guard lock(mutex_);
        const auto membership = words.size() == 6 ? runs_.find(std::string(words[2])) : runs_.end();
        if (membership == runs_.end()) return std::nullopt;
        const std::uint64_t number = std::strtoull(std::string(words[5]).c_str(), nullptr, 10);
        return held_.insert(held_.end(), {membership->second.run, number, std::move(message), Clock::now()});
    }

    Engine& engine_;
    const WorkerOptions& options_;
    const std::atomic<bool>& leaving_;
    const Presence presence_;
    const std::string delivery_prefix_ = "gavel.worker." + presence_.id + '.';
    Connection connection_;
    Inbox calls_;
    Inbox deliveries_;
    std::atomic<unsigned> slots_left_;
    std::atomic<std::uint64_t> jobs_done_{0};
    Clock::time_point last_sweep_{};
    std::set<std::string> suspects_;
    Clock::time_point last_outage_{};
    Clock::time_point last_complaint_ = Clock::now() - std::chrono::hours(1);

    std::mutex pulling_;
    std::uint64_t pulls_ = 0;
    std::size_t next_lane_ = 0;

    std::mutex mutex_;
    std::condition_variable called_;
    std::map<std::string, Membership> runs_;
    std::vector<std::shared_ptr<JoinedRun>> left_;
    std::list<Job> held_;
};

}  // namespace

std::uint64_t serve(const Access& access, Engine& engine, const WorkerOptions& options,
                    const std::atomic<bool>& leaving) {
    return Worker(access, engine, options, leaving).serve();
}

}  // namespace gavel::cluster
