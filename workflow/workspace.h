#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checker/language/engine.h"
#include "checker/problem/load.h"
#include "checker/support/events.h"

namespace gavel {

// Lets one job after another use the same engine, with its helpers and all that it knows of the toolchains.
class KeptEngine {
public:
    // Starts a new one only if the last does not hide all of these paths. Throws JudgeError.
    std::shared_ptr<Engine> get(const SandboxOptions& options, const Warn& warn);

private:
    std::set<Path> hidden_;
    std::shared_ptr<Engine> engine_;
};

// What every job is told of its problem and of this machine.
struct ProblemOptions {
    std::optional<std::string>
        problem;  // a bundled name, a folder or a zip; with none, the overrides alone make the problem
    Overrides overrides;
    std::optional<Isolation> isolation;  // the strongest that works, if not set
    unsigned jobs = 1;
    std::vector<Path> hidden;        // from submissions, beside the problem itself
    std::optional<Tool> interactor;  // in place of the problem's own, if it has one
    bool sanitize = false;
    bool cold_start = false;                  // as in SandboxOptions
    bool among_other_work = false;            // as in LoadOptions
    std::shared_ptr<KeptEngine> kept_engine;  // if none, the job has an engine to itself
};

struct SubmissionOptions {
    std::string language;  // told from the files, if empty
    Words compile_flags;
};

// One job's problem, opened and overridden, with an engine that hides it from submissions.
class Workspace {
public:
    // Runs no program. Throws InputError.
    Workspace(const ProblemOptions& options, const LoadOptions& load, const Events& events);

    Problem& problem() const { return *problem_; }
    // For a result that outlives the job.
    std::shared_ptr<const Problem> shared_problem() const { return problem_; }
    unsigned jobs() const { return options_.jobs; }
    const Events& events() const { return events_; }
    // Started by the first call, which must not race with another. Throws JudgeError.
    Engine& engine();

    // The submission at `path`, with the problem's included files and constants.
    Source submission(const SubmissionOptions& options, const Path& path) const;

    // The steps of opening a problem that run programs, in their order. They throw JudgeError.
    void make_missing_tests();
    void infer_time_limit();
    void prepare();  // both, and then the limit is fitted to this machine; a second call does nothing
    // After prepare(): judges these tests in place of the problem's, with no groups and no total score.
    void use_tests(std::vector<Test> tests);
    // After a time-out: whether the machine has slowed so much that the limit is now higher.
    bool raise_stale_time_limit();

private:
    ProblemOptions options_;
    Events events_;
    std::shared_ptr<Problem> problem_;
    std::shared_ptr<Engine> engine_;
    bool prepared_ = false;
    std::optional<std::vector<Test>> own_tests_;  // the problem's, while it has others
};

// Those whose names match any of the patterns; all, if there are none. Throws InputError if a pattern matches nothing.
std::vector<Test> tests_matching(const std::vector<Test>& tests, const Words& patterns);

}  // namespace gavel
