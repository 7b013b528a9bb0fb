#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "testgen/generated.h"

namespace gavel {

// Where the cases of a stress test come from. With the problem, it decides every case, on any machine.
struct CaseSpec {
    std::vector<Generator> generators;  // none for the boards of the built-in reference
    std::optional<Source> reference;    // none for the built-in one, or if the checker needs no answer
    std::optional<Source> validator;    // in place of the problem's own
    std::uint64_t seed = 1;
    std::uint64_t most_cases = UINT64_MAX;          // no case from this number on will be asked for
    Duration tool_time = std::chrono::seconds(10);  // for each run of a generator or the reference

    // Takes what is not given from the problem. Throws InputError if that leaves no way to make a case.
    void fill_in_from(const Problem& problem);
};

// One case, and what the solution made of it.
struct Trial {
    std::uint64_t number = 0;
    Case test;
    TestResult result;
    Blob output;  // kept only for a failure
};

// A solution with everything that is needed to try cases on it, all built. Threads share one.
// The engine and the problem must outlive it.
class Rig {
public:
    // Throws JudgeError if a generator, reference, validator or checker does not compile.
    Rig(Engine& engine, const Problem& problem, const CaseSpec& spec, Program solution);

    // Throws JudgeError for a fault on our side, so the verdict is never JE.
    Trial run(std::uint64_t number) const;
    Trial run(const Case& test, std::uint64_t number) const;

    const CaseSource& source() const { return *source_; }
    const Boards* boards() const { return boards_.get(); }  // null unless the built-in reference gives the answers
    const GeneratedCases* generated() const { return dynamic_cast<const GeneratedCases*>(source_.get()); }
    // Whether an input that passes the validators is known to be valid.
    bool can_validate() const { return validators_ && !validators_->empty() && validators_->skipped().empty(); }
    const Limits& limits() const { return limits_; }
    // A hash of all that decides the verdicts on boards.
    const std::string& key() const { return key_; }

private:
    Program solution_;
    Limits limits_;
    Judge judge_;
    std::shared_ptr<const Boards> boards_;
    std::unique_ptr<InputValidators> validators_;
    std::unique_ptr<Oracle> oracle_;
    std::unique_ptr<CaseSource> source_;
    std::string key_;
};

}  // namespace gavel
