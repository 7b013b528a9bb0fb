#include "checker/sandbox/sandbox.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <list>
#include <mutex>
#include <thread>

#include "checker/sandbox/dialogue.h"
#include "checker/sandbox/gate.h"
#include "checker/sandbox/helper_link.h"
#include "checker/support/installation.h"
#include "checker/support/interrupt.h"

namespace gavel {
namespace {

constexpr int most_repeats = 2;
constexpr std::int64_t many_turns = 1000;
constexpr std::ptrdiff_t most_warm_servers = 12;  // for each thread

// On most systems all but the first are links into it. Of /etc, only what the loader and Debian's tool names need.
constexpr const char* system_paths[] = {
    "/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"};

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
    for (int count = 0; limits.reruns && count < most_repeats && run_of(best).ending == Ending::cpu_limit; ++count) {
        Result again = repeat();
        if (run_of(again).cpu < run_of(best).cpu) best = std::move(again);
    }
    run_of(best).borderline = true;
    return best;
}

void add_secrets(std::set<std::string>& secrets, const std::vector<Path>& paths) {
    for (const Path& path : paths) {
        std::error_code error;
        if (const Path real = fs::canonical(path, error); !error) secrets.insert(real);
    }
}

Words secrets_under(const std::set<std::string>& secrets, const std::string& folder) {
    const std::string start = folder == "/" ? "" : folder;
    return {secrets.lower_bound(start + '/'), secrets.lower_bound(start + static_cast<char>('/' + 1))};
}

std::string_view remedy_for_lack_of(Isolation level) {
    return level == Isolation::full ? "It needs Linux 5.14 and unprivileged user namespaces"
                                    : "It needs Linux 5.13 with Landlock among the kernel's lsm= modules";
}

}  // namespace

// The helpers, which any number of jobs may share.
class Sandbox::Pool {
public:
    explicit Pool(const SandboxOptions& options) : cold_start(options.cold_start), preload(options.preload) {}

    Isolation isolation = Isolation::none;
    std::string shortfall;
    const bool cold_start;
    const Words preload;
    WarmChoice warm_choice;
    RunGate gate;

    // A helper whose run throws is dropped, which ends its program.
    RunResult run(Profile profile, const RunRequest& request, Deadline deadline) {
        auto helper = take(std::move(profile), request);
        RunResult result = helper->run(request, deadline);
        give_back(std::move(helper));
        return result;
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
        const Words server = profile.warm_server.empty() ? Words{} : request.warm_start->server;
        return std::make_unique<HelperLink>(isolation, std::move(profile), server);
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

private:
    struct Idle {
        std::unique_ptr<HelperLink> helper;
        std::thread::id last_user;
    };

    std::mutex mutex_;
    std::list<Idle> idle_;  // at most one for each thread and profile
};

Sandbox::Sandbox(const SandboxOptions& options, const Warn& warn) : pool_(std::make_shared<Pool>(options)) {
    add_secrets(hidden_, options.hidden);
    add_secrets(hidden_, {cache_folder(), data_folder() / "problems", home_folder()});
    std::string& shortfall = pool_->shortfall;
    const std::string hint = " \"gavel doctor\" shows the step to full isolation on this host.";
    for (const Isolation level :
         options.isolation ? std::vector{*options.isolation} : std::vector{Isolation::full, Isolation::restricted}) {
        try {
            pool_->isolation = level;
            pool_->give_back(std::make_unique<HelperLink>(level, profile_of({})));
            if (!shortfall.empty())
                warn(fmt::format("programs run with restricted isolation, because {}{}", shortfall, hint));
            return;
        } catch (const HelperFault& fault) {
            if (level == Isolation::none) throw;
            shortfall += fmt::format("{}{} isolation is not available ({}). {}.", shortfall.empty() ? "" : " And ",
                                     to_string(level), fault.what(), remedy_for_lack_of(level));
        }
    }
    if (options.isolation) throw JudgeError(shortfall + hint);
    throw NoIsolation(
        "this host offers no isolation, so a program could read the answers and change your files: " + shortfall +
        " If you trust every program, pass --isolation none or set GAVEL_ISOLATION=none." + hint);
}

Sandbox::Sandbox(const Sandbox& other, const std::vector<Path>& hidden) : pool_(other.pool_), hidden_(other.hidden_) {
    add_secrets(hidden_, hidden);
}

Sandbox::~Sandbox() = default;

bool Sandbox::hides_part_of(const Path& folder) const {
    return hidden_.contains(folder) || !secrets_under(hidden_, folder).empty();
}

Isolation Sandbox::isolation() const {
    return pool_->isolation;
}

bool Sandbox::starts_cold() const {
    return pool_->cold_start || isolation() != Isolation::full;
}

const Words& Sandbox::preload() const {
    return pool_->preload;
}

const std::string& Sandbox::shortfall() const {
    return pool_->shortfall;
}

// Only a secret that would be seen is named, so most jobs can use each other's helpers.
Profile Sandbox::profile_of(const RunRequest& request) const {
    Profile profile{.readable = Words(std::begin(system_paths), std::end(system_paths)),
                    .compiler = request.view.compiler,
                    .may_fork = request.limits.processes > 1};
    profile.readable.insert(profile.readable.end(), request.view.toolchain.begin(), request.view.toolchain.end());
    for (const std::string& folder : profile.readable) {
        std::ranges::move(secrets_under(hidden_, folder), std::back_inserter(profile.hidden));
    }
    return profile;
}

// Nothing if the run must start cold.
std::optional<Profile> Sandbox::warm_profile_of(const RunRequest& request) {
    if (starts_cold()) return std::nullopt;
    std::string server = pool_->warm_choice.server_for(request);
    if (server.empty()) return std::nullopt;
    Profile profile = profile_of(request);
    profile.warm_server = std::move(server);
    return profile;
}

void Sandbox::note_warm_fault(const RunRequest& request, const JudgeError& fault) {
    pool_->warm_choice.note_fault(request, fault.what());
}

std::unique_ptr<HelperLink> Sandbox::take_helper(const RunRequest& request, bool may_be_warm) {
    std::optional<Profile> warm = may_be_warm ? warm_profile_of(request) : std::nullopt;
    return pool_->take(warm ? std::move(*warm) : profile_of(request), request);
}

void Sandbox::give_back(std::unique_ptr<HelperLink> helper) {
    pool_->give_back(std::move(helper));
}

RunGate& Sandbox::gate() {
    return pool_->gate;
}

// Each new try has another helper.
template <typename Action>
auto Sandbox::attempt(bool alone, Action action) {
    for (int faults = 0;; ++faults) {
        try {
            const RunGate::Pass pass(pool_->gate, this, alone);
            return action();
        } catch (const HelperFault&) {
            throw_if_interrupted();
            if (faults == most_repeats) throw;
            pool_->drop_idle_helpers();  // whatever killed that one may have killed these
        }
    }
}

// Nothing if the run must start cold.
std::optional<RunResult> Sandbox::run_warm(const RunRequest& request, Deadline deadline) {
    std::optional<Profile> profile = warm_profile_of(request);
    if (!profile) return std::nullopt;
    try {
        const RunGate::Pass pass(pool_->gate, this, false);
        RunResult result = pool_->run(std::move(*profile), request, deadline);
        const bool starved = result.wall >= protocol::patience_factor * deadline.wall;
        if (!result.doubtful && !starved) return result;
        request.warm_start->given_up = true;
    } catch (const HelperFault& fault) {
        note_warm_fault(request, fault);
    }
    return std::nullopt;
}

RunResult Sandbox::run_once(const RunRequest& request, bool alone) {
    // A run that will not be repeated is not charged the time in which it waited for a processor.
    const Deadline deadline{request.limits.wall(), request.limits.idle, alone || !request.limits.reruns};
    if (!alone) {
        if (std::optional<RunResult> result = run_warm(request, deadline)) return std::move(*result);
    }
    RunResult result = attempt(alone, [&] { return pool_->run(profile_of(request), request, deadline); });
    if (result.ending == Ending::wall_limit && deadline.patient &&
        result.wall >= protocol::patience_factor * deadline.wall) {
        throw JudgeError("the machine is too busy: the program got almost no processor time");
    }
    return result;
}

RunResult Sandbox::run(const RunRequest& request) {
    const auto repeat = [&] { return run_once(request, true); };
    RunResult result = run_once(request, false);
    if ((request.limits.reruns && was_held_up(result, result.waited)) || may_be_the_hosts_kill(request, result))
        result = repeat();
    if (request.view.compiler && may_be_the_hosts_kill(request, result)) {
        throw JudgeError("the compiler was killed from outside; the machine may be out of memory");
    }
    return best_attempt(std::move(result), request.limits, repeat, [](RunResult& run) -> RunResult& { return run; });
}

Dialogue Sandbox::run_dialogue(const RunRequest& submission, const RunRequest& interactor, const Approves& approves) {
    Duration grace{};
    const auto converse = [&](bool alone) {
        return attempt(alone, [&] {
            auto first = pool_->take(profile_of(submission), submission);
            auto second = pool_->take(profile_of(interactor), interactor);
            Dialogue held = hold_dialogue({*first, submission}, {*second, interactor}, approves, grace);
            pool_->give_back(std::move(first));
            pool_->give_back(std::move(second));
            return held;
        });
    };
    const auto repeat = [&] { return converse(true); };
    Dialogue dialogue = converse(false);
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
                        [](Dialogue& held) -> RunResult& { return held.submission; });
}

}  // namespace gavel
