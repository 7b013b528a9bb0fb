#pragma once

#include "testgen/strength/solution.h"
#include "testgen/strength/strength.h"

namespace gavel::strength {

enum class Status : std::uint8_t {
    untried,
    not_built,
    caught,    // by a stored test
    stopped,   // on a stored test, for being far slower than its solution; the test may still accept it
    unjudged,  // the checker failed on its output, or it fails only on inputs that may be invalid
    survived,  // the stored tests do not cost it what they should
    gap,
};

// A quick look at a suspect on one case. A failure here is no proof.
struct Screening {
    TestResult result{Verdict::AC};  // CE if it does not compile
    bool was_stopped = false;        // before the problem's own time limit, or in a build that probes slow down
    bool came_close = false;         // it passed, but went another way than its solution or took much longer
};

// Every line of the source that the edits change. There must be some edits.
std::vector<ChangedLine> changed_lines(std::string_view source, std::vector<Edit> edits);

// A program that may be wrong: a mutant of a solution, or a submission. Threads share one.
class Suspect {
public:
    Suspect(Solution& origin, std::size_t mutation)
        : name(origin.path), solution(&origin), number(mutation), limits(origin.limits) {}
    Suspect(std::string shown, Source its_source, const Job& job, std::vector<Expectation> must_fail)
        : name(std::move(shown)),
          limits(job.limits),
          trust(job.trust),
          expectations(std::move(must_fail)),
          source(std::move(its_source)),
          program_(job.program) {}

    const std::string name;
    Solution* const solution = nullptr;  // of a mutant
    const std::size_t number = 0;        // of its mutation
    const Limits limits;
    const Trust trust = trust_all;
    const std::vector<Expectation> expectations;  // the failures that the package asks of it
    const std::optional<Source> source;           // of a submission
    Duration most_cpu{};                          // on a stored test
    std::atomic<Status> status{Status::untried};
    std::atomic<std::uint64_t> cases{0};  // that the search has tried it on
    std::mutex proving;
    std::set<std::size_t> failed_tests;  // of a survivor: those that it fails at no cost, or too little
    Counterexample gap;                  // once that is its status

    const Mutation* mutation() const { return solution != nullptr ? &solution->mutations()[number] : nullptr; }
    std::optional<SourceChange> change() const;
    // It should fail, and so far neither a test nor the search has made it.
    bool is_let_through() const { return status == Status::survived && !expectations.empty(); }
    // Built as any submission is, by the first call. Null if it does not compile.
    const Program* program();
    // Lets go of a mutant's build, which holds a descriptor. No other thread may be using it.
    void release() { program_.reset(); }
    // A submission has no baseline.
    Screening screen(const Judge& judge, const Case& test, const Baseline* baseline);

private:
    std::mutex mutex_;
    std::optional<std::optional<Program>> program_;
};

}  // namespace gavel::strength
