#pragma once

#include <set>

#include "testgen/strength/solution.h"

namespace gavel::strength {

enum class Status : std::uint8_t {
    untried,
    not_built,
    caught,    // by a stored test
    stopped,   // on a stored test, for being far slower than the solution that it came from
    unjudged,  // no test caught it, but the checker failed on its output
    survived,  // the stored tests do not cost it what they should
    gap,
};

// A program that may be wrong: a mutant of a solution, or a submission. Threads share one.
class Suspect {
public:
    Suspect(Solution& origin, std::size_t mutation);
    Suspect(std::string shown, Program built, const JudgingRules& rules, std::vector<Expectation> must_fail);

    const std::string name;
    Solution* const solution = nullptr;  // of a mutant
    const Limits limits;
    const std::vector<Expectation> expectations;  // the failures that the package asks of it
    std::atomic<Status> status{Status::untried};
    std::atomic<std::uint64_t> cases{0};  // that the search has tried it on
    std::mutex proving;
    std::set<std::size_t> failed_tests;  // of a survivor: those that it fails at no cost, or too little

    const Mutation* mutation() const { return solution != nullptr ? &solution->mutations()[mutation_] : nullptr; }
    // A hash of what it is, which needs no build.
    std::string key(const Judge& judge) const;
    // Built as any submission is, by the first call. Null if it does not compile.
    const Program* program();
    // Lets go of a mutant's build, which holds a descriptor. No other thread may be using it.
    void release();
    // The same as program() for a mutant without a build of its own, where that can be done.
    std::optional<Program> quick_program();

private:
    std::size_t mutation_ = 0;
    std::mutex mutex_;
    std::optional<std::optional<Program>> program_;
};

// A solution's run on one case, which says what its mutants may do there.
struct Baseline {
    Duration cpu{};
    Trace trace;
    bool probes_work = false;

    // A mutant that loops is stopped by this, long before the problem's own limit.
    Limits limits_for_mutant(Limits limits) const;
};

// Nothing unless the solution has a build with probes, and that passes the case.
std::optional<Baseline> run_probed(const Judge& judge, Solution& solution, const Case& test);

// A quick look at a suspect on one case. A failure here is no proof.
struct Screening {
    Verdict verdict = Verdict::AC;  // CE if it does not compile
    bool was_stopped = false;       // before the problem's own time limit
    bool came_close = false;        // it passed, but went another way than its solution or took much longer
    std::string message;
};

// A submission has no baseline.
Screening screen(const Judge& judge, Suspect& suspect, const Case& test, const Baseline* baseline);

}  // namespace gavel::strength
