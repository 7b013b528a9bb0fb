#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "testgen/gate/places.h"
#include "testgen/gate/scores.h"

namespace gavel {

struct GateOptions {
    std::optional<SpecText> spec;     // the one that the inputs were drawn from, if the user gave one
    std::optional<Source> validator;  // must accept a new test, as the problem's own must
    unsigned jobs = 1;
    bool for_plan = false;   // the tests that `gen` wrote need not fit the spec, as it is about to replace them
    Store* store = nullptr;  // keeps the results of the accepted solutions
};

struct NewTest {
    Case test;
    const Place* place = nullptr;  // null leaves the choice to the gate
    std::string description;       // kept in a file beside the test, unless it is empty
};

// Throws InputError if the problem is a zip, or of a format that lists its tests in a file.
void require_test_folder(const Problem& problem);

// What stands before every new test of a problem. Threads share one. The engine and the problem must outlive it.
class Gate {
public:
    // Throws InputError if no test could pass: there is no folder for it, a validator cannot run here, or the spec
    // rejects a stored test. So make it before a search.
    Gate(Engine& engine, const Problem& problem, const GateOptions& options);

    // Why the test cannot go there, or nothing: every validator accepts it, and every accepted solution passes it.
    std::optional<std::string> objection(const Case& test, const Place& place) const;

    // Adds all of the tests, as <label>-<hash>.in and .ans, with their copies in the groups that include theirs.
    // Returns the input's path for each; one that is stored already is not added again. Throws InputError if there is
    // an objection to one, or if the scores would no longer add up, and JudgeError. Nothing is added then.
    std::vector<Path> add(std::string_view label, const std::vector<NewTest>& tests) const;

    // For `gen`, which validates, names and writes its tests by itself. Throws as add() does. A plan says what its
    // tests are worth, and time limits may follow from them, so only wrong answers, crashes and JE count.
    // `answered_by` made the answers, and is not run again.
    void check_planned(const TestChanges& changes, const Path& answered_by) const;

private:
    const AcceptedSolutions& solutions() const;

    Engine& engine_;
    const Problem& problem_;
    unsigned jobs_;
    Store* store_;
    InputValidators validators_;
    mutable std::mutex mutex_;
    mutable std::optional<AcceptedSolutions> solutions_;  // built when there is a test to try
};

}  // namespace gavel
