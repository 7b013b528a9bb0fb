#include "checker/sandbox/sandbox.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <list>
#include <mutex>
#include <shared_mutex>
#include <thread>

#include "checker/sandbox/dialogue.h"
#include "checker/sandbox/helper_link.h"
#include "checker/sandbox/warm_starts.h"
#include "checker/support/installation.h"
#include "checker/support/interrupt.h"

namespace gavel {
namespace {

constexpr int most_repeats = 2;
constexpr std::int64_t many_turns = 1000;
constexpr std::ptrdiff_t most_warm_servers = 12;  // for each thread

// Runs pass side by side, or one alone. One that waits to be alone holds back those that come after it.
class Gate {
public:
    template <typename Action>
    auto pass(bool alone, Action action) {
        std::unique_lock turn(turnstile_);
        if (alone) {
            const std::unique_lock inside(room_);
            return action();
        }
        const std::shared_lock inside(room_);
        turn.unlock();
        return action();
    }

private:
    std::mutex turnstile_;
    std::shared_mutex room_;
};

bool is_near_miss(const RunResult& result, const Limits& limits) {
    return result.ending == Ending::cpu_limit && result.cpu <= scaled(limits.cpu, protocol::borderline_factor);
}

bool was_held_up(const RunResult& result, Duration delay) {
    return result.ending == Ending::wall_limit && delay > result.wall / 20;
}

// A host that is short of memory kills a process within its limits. GCC's driver lives to report that of its child.
bool may_be_the_hosts_kill(const RunRequest& request, const RunResult& result) {
    if (result.ending == Ending::signalled) return result.code == SIGKILL;
    return request.view.compiler && result.exited_with(1) && contains(result.errors, ": fatal error: Killed signal");
}

// Repeats a near miss, and keeps the attempt whose `run_of` took the least time.
template <typename Result, typename Repeat, typename RunOf>
Result best_attempt(Result best, const Limits& limits, Repeat repeat, RunOf run_of) {
    if (!is_near_miss(run_of(best), limits)) return best;
    for (int count = 0; count < most_repeats && run_of(best).ending == Ending::cpu_limit; ++count) {
        Result again = repeat();
        if (run_of(again).cpu < run_of(best).cpu) best = std::move(again);
    }
    run_of(best).borderline = true;
    return best;
}

std::vector<std::string> canonical_secrets(std::vector<Path> paths) {
    paths.insert(paths.end(), {cache_folder(), data_folder() / "problems", home_folder()});
    std::vector<std::string> secrets;
    for (const Path& path : paths) {
        std::error_code error;
        if (const Path real = fs::canonical(path, error); !error) secrets.push_back(real);
    }
    return secrets;
}

std::string_view remedy_for_lack_of(Isolation level) {
    return level == Isolation::full
               ? "It needs Linux 5.14 and unprivileged user namespaces: on Ubuntu 24.04 load the AppArmor profile that "
                 "comes with Gavel, and in Docker pass --security-opt seccomp=unconfined --security-opt "
                 "apparmor=unconfined --security-opt systempaths=unconfined"
               : "It needs Linux 5.13 with Landlock among the kernel's lsm= modules";
}

}  // namespace

class Sandbox::State {
public:
    State(const SandboxOptions& options, const Warn& warn)
        : hidden_(canonical_secrets(options.hidden)), cold_start_(options.cold_start) {
        for (const Isolation level : {Isolation::full, Isolation::restricted, Isolation::none}) {
            if (options.isolation && level != *options.isolation) continue;
            try {
                idle_.push_back({std::make_unique<HelperLink>(level, Profile{}, hidden_), {}});
                isolation = level;
                break;
            } catch (const HelperFault& fault) {
                if (level == Isolation::none) throw;
                shortfall += fmt::format("{}{} isolation is not available ({}). {}.", shortfall.empty() ? "" : " And ",
                                         to_string(level), fault.what(), remedy_for_lack_of(level));
                if (options.isolation) throw JudgeError(shortfall);
            }
        }
        if (shortfall.empty()) return;
        warn(fmt::format("{}, because {}",
                         isolation == Isolation::none ? "programs run with NO isolation and can touch your files"
                                                      : "programs run with restricted isolation",
                         shortfall));
    }

    RunResult run(const RunRequest& request, bool alone) {
        const Deadline deadline{request.limits.wall(), request.limits.idle, alone};
        if (!alone && !cold_start_ && isolation == Isolation::full) {
            if (std::optional<RunResult> result = run_warm(request, deadline)) return std::move(*result);
        }
        RunResult result = attempt(alone, [&] { return run_in(profile_of(request), request, deadline); });
        if (result.ending == Ending::wall_limit && alone && result.wall >= protocol::patience_factor * deadline.wall) {
            throw JudgeError("the machine is too busy: the program got almost no processor time");
        }
        return result;
    }

    Dialogue converse(const RunRequest& submission, const RunRequest& interactor, const Approves& approves, bool alone,
                      Duration grace) {
        return attempt(alone, [&] {
            auto first = take(profile_of(submission), submission);
            auto second = take(profile_of(interactor), interactor);
            Dialogue dialogue = hold_dialogue({*first, submission}, {*second, interactor}, approves, grace);
            give_back(std::move(first));
            give_back(std::move(second));
            return dialogue;
        });
    }

    Isolation isolation = Isolation::none;
    std::string shortfall;

private:
    struct Idle {
        std::unique_ptr<HelperLink> helper;
        std::thread::id last_user;
    };

    RunResult run_in(Profile profile, const RunRequest& request, Deadline deadline) {
        auto helper = take(std::move(profile), request);
        RunResult result = helper->run(request, deadline);
        give_back(std::move(helper));
        return result;
    }

    // Nothing if the run must start cold.
    std::optional<RunResult> run_warm(const RunRequest& request, Deadline deadline) {
        Profile profile = profile_of(request);
        profile.warm_server = warm_starts_.server_for(request);
        if (profile.warm_server.empty()) return std::nullopt;
        try {
            throw_if_interrupted();
            return gate_.pass(false, [&] { return run_in(profile, request, deadline); });
        } catch (const HelperFault&) {
            warm_starts_.give_up(profile.warm_server);
            return std::nullopt;
        }
    }

    // A helper that failed is dropped on the way out of `action`, so each new try has another.
    template <typename Action>
    std::invoke_result_t<Action> attempt(bool alone, Action action) {
        for (int faults = 0;; ++faults) {
            try {
                throw_if_interrupted();
                return gate_.pass(alone, action);
            } catch (const HelperFault&) {
                throw_if_interrupted();
                if (faults == most_repeats) throw;
                drop_idle_helpers();  // whatever killed that one may have killed these
            }
        }
    }

    std::unique_ptr<HelperLink> take(Profile profile, const RunRequest& request) {
        {
            const std::lock_guard lock(mutex_);
            // Changing a helper's program costs a mount, and changing its thread costs the processor's caches.
            const auto fit = [&](const Idle& idle) {
                if (idle.helper->profile() != profile) return 0;
                return 1 + (idle.helper->last_program().native() == request.view.program.native() ? 1 : 0) +
                       (idle.last_user == std::this_thread::get_id() ? 2 : 0);
            };
            const auto best = std::ranges::max_element(idle_, {}, fit);
            if (best != idle_.end() && fit(*best) > 0) {
                auto helper = std::move(best->helper);
                idle_.erase(best);
                return helper;
            }
        }
        return std::make_unique<HelperLink>(isolation, std::move(profile), hidden_);
    }

    void give_back(std::unique_ptr<HelperLink> helper) {
        const auto is_our_server = [](const Idle& idle) {
            return !idle.helper->profile().warm_server.empty() && idle.last_user == std::this_thread::get_id();
        };
        std::list<Idle> dropped;
        const std::lock_guard lock(mutex_);
        idle_.push_back({std::move(helper), std::this_thread::get_id()});
        if (std::ranges::count_if(idle_, is_our_server) > most_warm_servers) {
            dropped.splice(dropped.end(), idle_, std::ranges::find_if(idle_, is_our_server));
        }
    }

    void drop_idle_helpers() {
        std::list<Idle> dropped;
        const std::lock_guard lock(mutex_);
        dropped.swap(idle_);
    }

    std::vector<std::string> hidden_;
    bool cold_start_;
    WarmStarts warm_starts_;
    Gate gate_;
    std::mutex mutex_;
    std::list<Idle> idle_;  // at most one for each thread and profile
};

Sandbox::Sandbox(const SandboxOptions& options, const Warn& warn) : state_(std::make_unique<State>(options, warn)) {}

Sandbox::~Sandbox() = default;

Isolation Sandbox::isolation() const {
    return state_->isolation;
}

const std::string& Sandbox::shortfall() const {
    return state_->shortfall;
}

RunResult Sandbox::run(const RunRequest& request) {
    const auto repeat = [&] { return state_->run(request, true); };
    RunResult result = state_->run(request, false);
    if (was_held_up(result, result.waited) || may_be_the_hosts_kill(request, result)) result = repeat();
    if (request.view.compiler && may_be_the_hosts_kill(request, result)) {
        throw JudgeError("the compiler was killed from outside; the machine may be out of memory");
    }
    return best_attempt(std::move(result), request.limits, repeat, [](RunResult& run) -> RunResult& { return run; });
}

Dialogue Sandbox::run_dialogue(const RunRequest& submission, const RunRequest& interactor, const Approves& approves) {
    Duration grace{};
    const auto repeat = [&] { return state_->converse(submission, interactor, approves, true, grace); };
    Dialogue dialogue = state_->converse(submission, interactor, approves, false, grace);
    // An interactor that sat idle only because we did is given another go.
    if (!dialogue.interactor_dismissed && was_held_up(dialogue.interactor, dialogue.interactor.waited)) {
        dialogue = repeat();
    }
    // The submission also waits while the interactor works, and that is not its time.
    while (!dialogue.interactor_gave_up() && was_held_up(dialogue.submission, dialogue.delay)) {
        if (grace > interactor.limits.wall()) throw JudgeError("the interactor or the machine is too slow");
        grace = 4 * (grace + dialogue.delay);
        const std::int64_t turns = dialogue.turns;
        dialogue = repeat();
        // With more time it only asked more questions, and it had a processor: it does not end.
        if (dialogue.turns > std::max(turns, many_turns) && dialogue.submission.waited < grace) break;
    }
    return best_attempt(std::move(dialogue), submission.limits, repeat,
                        [](Dialogue& attempt) -> RunResult& { return attempt.submission; });
}

}  // namespace gavel
