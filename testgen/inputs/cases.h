#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "testgen/arguments/spec_calls.h"
#include "testgen/inputs/input_domain.h"
#include "testgen/tools/answer_maker.h"
#include "testgen/tools/generator.h"
#include "testgen/tools/reach.h"

// From a problem to its input domains. This is the one place that knows which kinds there are.
namespace gavel {

class GuessedAnswers;

// What inputs that are made from the stored tests rest on.
struct Inferred {
    std::string draft;      // the spec; empty if none was found
    bool is_guess = false;  // no validator says that the inputs are valid
    bool widens = false;    // they go past the stored tests by steps, which are their classes
};

// Inputs with their answers. A case is made once, and any number of programs can then be judged on it.
struct Cases {
    SharedInputs inputs;
    std::shared_ptr<const AnswerMaker> answers;
    std::shared_ptr<const TestOptions> options;
    std::shared_ptr<ReferenceReach> reach;  // if set, a case that is too large for the reference stays unanswered
    std::optional<Inferred> inferred;
    std::shared_ptr<GuessedAnswers> guesses;  // if set, a case that stays unanswered is taken as invalid
    std::shared_ptr<const Boards> boards;     // if every input is one of them
    Words classes;                            // their names, by Origin::input_class
    std::string noun = "input";

    // Throws JudgeError, naming the program and the seed. `why` is set for a case that stays unanswered.
    Case make(std::uint64_t number, Unanswered* why = nullptr) const;
    Case answer(const Blob& input, bool sparingly = false, Unanswered* why = nullptr) const;
};

// Where the cases of a stress test come from. With the problem, it decides every case, on any machine.
struct CaseSources {
    std::vector<Generator> generators;  // with no spec either, the boards of the built-in solver are used
    std::optional<SpecText> spec;
    Words where;                      // narrows the spec
    bool list_all = false;            // every input of the spec once
    bool extreme = false;             // only its largest
    bool from_tests = false;          // like the stored tests, for want of any other source
    std::optional<Source> reference;  // none for the built-in solver, or if the checker needs no answer
    std::optional<Source> validator;  // in place of the problem's own
    std::uint64_t seed = 1;
    std::uint64_t most_cases = UINT64_MAX;          // no case from this number on will be asked for
    Duration tool_time = std::chrono::seconds(10);  // for each run of a generator or the reference
    std::optional<Duration> reach_time;             // for the reference instead, where inputs grow past its reach
    TupleDepths tuples;                             // where the stored calls of a function have them
    bool patient = false;                           // wait for every answer that the reference can give

    // Takes what is not given from the problem. Throws InputError if that leaves no way to make a case.
    void fill_in_from(const Problem& problem);
    // For a generator or the reference.
    Limits tool_limits(const Problem& problem) const;
};

GAVEL_FIELDS(CaseSources, generators, spec, where, list_all, extreme, from_tests, reference, validator, seed,
             most_cases, tool_time, reach_time, tuples, patient)

// Of inputs that are made from the stored tests.
enum class Guessing : std::uint8_t { as_seen, by_steps };

// These build the programs that they need, and throw InputError and JudgeError. The engine must outlive the cases.
Cases stress_cases(Engine& engine, const Problem& problem, const CaseSources& sources,
                   Guessing guessing = Guessing::as_seen);

// What the command line says about the tests to write.
struct PlanSources {
    std::optional<SpecText> spec;  // in place of the problem's own
    Words where;
    std::optional<Source> reference;
};

// For each step of the plan in gavel.yaml.
std::vector<Cases> planned_cases(Engine& engine, const Problem& problem, const PlanSources& sources,
                                 std::uint64_t seed);
// For `count` tests in place of the plan; nothing if its steps should take turns.
std::optional<Cases> unplanned_cases(Engine& engine, const Problem& problem, const PlanSources& sources,
                                     std::uint64_t seed, std::uint64_t count);

}  // namespace gavel
