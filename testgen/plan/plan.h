#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "checker/grade/stored_results.h"
#include "checker/support/manifest.h"
#include "testgen/inputs/cases.h"
#include "testgen/plan/layout.h"

namespace gavel {

struct PlanOptions {
    std::optional<std::uint64_t> seed;   // in place of that in gavel.yaml
    std::optional<std::uint64_t> count;  // this many cases in place of the plan
    bool flat = false;                   // leave out the groups' folders
    PlanSources sources;
    Words tests;               // patterns; only the tests that match one, unless there are none
    bool makes_again = false;  // an input is taken as known only once its generator has repeated it
};

struct Content {
    Blob bytes;
    std::string hash;
};

// The stored file that has this hash, if there is one.
using FindContent = std::function<std::optional<Content>(const std::string& hash)>;

struct MadeTest {
    Content input;
    std::optional<Content> answer;  // none if nothing knows it
    bool unrepeatable = false;      // the same call has given another input
};

// The cases that gavel.yaml asks for, ready to be made. Threads share one. All that it is given must outlive it.
class Plan {
public:
    // Builds the programs, and proves a built-in solver. Throws InputError and JudgeError.
    Plan(Engine& engine, const Problem& problem, const PlanOptions& options, Store& store);

    std::uint64_t seed() const { return seed_; }
    const std::vector<PlannedTest>& tests() const { return tests_; }
    // Whether a test of this name, planned or not, is one that the options ask about.
    bool covers(const std::string& name) const;
    // One of the patterns that chooses no test.
    std::optional<std::string> unmatched_pattern() const;
    // The files that steps give as their `input`.
    std::vector<Path> named_inputs() const;
    bool comes_from_a_program(const PlannedTest& test) const {
        return sources_[test.step].inputs->comes_from_a_program();
    }
    // The record of a set that stands in for the problem's plan, if this is one.
    std::optional<Manifest> choice() const;
    // Whether its samples lie beside the folder of tests.
    bool has_samples_beside() const { return samples_beside_; }

    // A valid input with an answer that has been checked, in each group that gets it. A program is run only if what it
    // made the last time is not among the stored files. Throws JudgeError, naming the test.
    MadeTest make(const PlannedTest& test, const FindContent& stored) const;
    // Runs its generator, whatever is known.
    Blob make_input(const PlannedTest& test) const;

private:
    bool matches(const std::string& pattern, const std::string& name) const;
    std::string recipe_of(Engine& engine, const PlanStep& step) const;
    Test like(const PlannedTest& test) const;
    void find_input(const PlannedTest& test, const FindContent& stored, MadeTest& made) const;
    void find_answer(const PlannedTest& test, const FindContent& stored, MadeTest& made) const;
    void validate(const Content& input, const Test& test) const;
    void check_answer(const MadeTest& made, const Test& test) const;

    const Problem& problem_;
    PlanOptions options_;
    Store& store_;
    std::uint64_t seed_;
    bool samples_beside_;
    Judge judge_;
    std::vector<Cases> sources_;  // by step
    std::vector<PlannedTest> tests_;
    // These are left empty for cases that are made in place of the plan, of which nothing is kept.
    std::optional<InputValidators> validators_;
    Words recipes_;  // by step: a hash of all that decides its inputs
    std::string answers_key_;
};

}  // namespace gavel
