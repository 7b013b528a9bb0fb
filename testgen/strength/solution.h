#pragma once

#include <atomic>
#include <mutex>

#include "checker/grade/runner.h"
#include "testgen/strength/probes.h"

namespace gavel::strength {

// A solution's run on one case, which says what its mutants may do there.
struct Baseline {
    Duration cpu{};
    Trace trace;
    bool probes_work = false;
};

GAVEL_FIELDS(Baseline, cpu, trace, probes_work)

// A program that is trusted to be right, and its mutants. Threads share one. The runner must outlive it.
class Solution {
public:
    enum class Role : std::uint8_t {
        reference,  // it only gives the answers, and may be too slow for the problem
        accepted_reference,
        accepted,
    };

    Solution(const Runner& runner, std::string shown, Role its_role, SourceFiles source, Program built);

    const std::string name;  // "submissions/accepted/fast.cpp"
    const std::string path;  // of the file that is mutated, as the user knows it
    const Role role;
    const Program program;
    const Limits limits;
    std::atomic<bool> fails_a_test{false};      // a stored one, so nothing can be learned from it
    std::atomic<bool> hangs{false};             // it is known to run far past the limit on some valid input
    std::map<std::size_t, Baseline> baselines;  // by test; the TestSet guards them

    // Of its main file. There are none in other languages, or if that file is too large.
    const std::vector<Mutation>& mutations() const { return mutations_; }
    const std::vector<Site>& sites() const { return sites_; }
    const SourceTokens& tokens() const { return *tokens_; }
    const std::string& text() const { return source_.files[file_].content; }

    // A mutant as a contestant would hand it in.
    std::optional<Program> build(std::size_t mutation) const;
    // Nothing unless there is a build with probes, and that passes the case.
    std::optional<Baseline> run_probed(const Case& test);
    // That build with the mutation switched on, if it holds it.
    std::optional<Program> switched_to(std::size_t mutation);
    Trace trace_in(std::string_view errors) const { return probed_ ? probes_->trace_in(errors) : Trace(); }

private:
    // Built by the first call. Null if it does not compile.
    const Program* probed();
    Build compile(const SourceFiles& source) const;

    const Runner& runner_;
    SourceFiles source_;
    std::size_t file_;
    std::optional<SourceTokens> tokens_;
    std::vector<Site> sites_;
    std::vector<Mutation> mutations_;

    std::mutex mutex_;
    std::optional<ProbedSource> probes_;
    std::optional<Program> probed_;
};

}  // namespace gavel::strength
