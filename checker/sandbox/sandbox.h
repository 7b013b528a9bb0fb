#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/sandbox/run.h"
#include "checker/support/error.h"

namespace gavel {

struct SandboxOptions {
    std::optional<Isolation> isolation;  // the strongest that works, if not set
    std::vector<Path> hidden;            // stay unreadable even when they lie under a system folder
};

// Two programs, each reading what the other writes.
struct Dialogue {
    RunResult submission;
    RunResult interactor;
    bool interactor_ended_first = false;  // it ended without having seen the end of the submission's output
    std::string transcript;               // "< " starts the interactor's lines, "> " the submission's

    // It ended first and not with success in either protocol, so nothing that the submission did later matters.
    bool interactor_gave_up() const { return interactor_ended_first && !is_approval(interactor); }
    static bool is_approval(const RunResult& run) { return run.exited_with(0) || run.exited_with(42); }
};

// Runs programs under limits. Any number of threads may share one.
class Sandbox {
public:
    // Probes the level by starting a helper. Warns if it settles for less than `full`; throws JudgeError if the level
    // that was asked for cannot be had.
    Sandbox(const SandboxOptions& options, const Warn& warn);
    ~Sandbox();

    Isolation isolation() const;
    // Why each stronger level failed, with the fix; empty at `full` and when the level was chosen.
    const std::string& shortfall() const;

    // A run that was a little over its CPU limit, or hit the wall limit because the machine was busy, is repeated with
    // nothing else running; so is one whose helper died. Throws JudgeError and Interrupted.
    RunResult run(const RunRequest& request);
    Dialogue run_dialogue(const RunRequest& submission, const RunRequest& interactor);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace gavel
