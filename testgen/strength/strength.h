#pragma once

#include "testgen/stress/stress_test.h"

// What `gavel strengthen` finds out about a problem's tests.
namespace gavel {

struct SuspectCounts {
    std::size_t tried = 0;  // the next four add up to it
    std::size_t caught = 0;
    std::size_t gaps = 0;
    std::size_t undecided = 0;
    std::size_t not_built = 0;
    std::size_t stopped = 0;  // of the undecided: far slower than their solution, and never run up to the time limit
    std::size_t untried = 0;
};

struct ChangedLine {
    std::size_t number = 0;
    std::string before;
    std::string after;  // empty if the line is gone
};

// Where a mutant differs from its solution.
struct SourceChange {
    std::string change;              // "< to <="
    std::vector<ChangedLine> lines;  // at least one

    std::size_t line() const { return lines.front().number; }
};

// A suspect or a solution, and an input on which it fails.
struct Counterexample {
    std::string program;
    CaseResult failure;
    Path saved;
    std::optional<SourceChange> mutation;
    bool fails_a_test = false;  // of a gap: but that costs it nothing, or too little
    Path added;
    bool on_stored_test = false;  // of a solution: otherwise its failure is a hole
};

// The least or greatest value that the constraints allow for something.
struct BoundReport {
    std::string name;  // "n", "len(s)"
    bool is_upper = false;
    std::string value;  // empty if a validator does not tell it
    bool reached = false;
    std::string group;  // empty for the whole problem
    Path added;

    // "n = 200000", or "the greatest n".
    std::string text() const {
        return !value.empty() ? name + " = " + value : (is_upper ? "the greatest " : "the least ") + name;
    }
};

// For the whole problem, as "", and for each group that has any: "n = 1, n = 100".
std::map<std::string, std::string> unreached_by_group(const std::vector<BoundReport>& bounds);

struct AddedTest {
    Path input;
    std::string reason;
};

// What became of one solution's mutants.
struct MutatedSource {
    struct Line {
        std::size_t caught = 0;
        Words undecided;      // the changes
        bool missed = false;  // no test gets to some of its code
    };

    std::string path;
    std::string text;
    std::map<std::size_t, Line> lines;  // by number
};

struct Strength {
    SuspectCounts mutants;
    SuspectCounts submissions;
    // The failures of solutions. One on a valid input that is no test is a hole, in the validator or in a solution.
    std::vector<Counterexample> disagreements;
    std::size_t set_aside = 0;      // the inputs that showed a hole
    bool answers_in_doubt = false;  // a solution failed a stored test
    std::vector<Counterexample> gaps;
    std::vector<Counterexample>
        guesses;  // as gaps, but no validator says that their inputs are valid; they count as undecided
    Words undecided_submissions;
    std::vector<BoundReport> bounds;
    std::vector<AddedTest> added;
    Words rests_on;         // what vouches for the gaps and the added tests
    std::string not_added;  // why, if a test was refused
    Words spare_tests;      // all that they caught, other tests catch too
    std::vector<MutatedSource> sources;

    Words unchecked;  // what the run cannot tell, and why

    std::optional<Isolation> isolation;
    std::string reference;  // the program that gave the answers, if one did
    std::uint64_t seed = 0;
    std::uint64_t cases = 0;
    std::string no_inputs;  // why no valid input could be made, if so
    Duration elapsed{};
    bool interrupted = false;
    std::optional<std::string> fault;

    // Whether a gap or an unreached bound is left that no added test closes.
    bool has_open_gaps() const;
    bool has_failed() const { return has_open_gaps() || !disagreements.empty(); }
    bool is_complete() const { return !fault && !interrupted && no_inputs.empty() && unchecked.empty(); }
};

}  // namespace gavel
