#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/cache/store.h"
#include "checker/language/engine.h"
#include "checker/problem/problem.h"
#include "testgen/arguments/spec_calls.h"
#include "testgen/checktestdata/checktestdata.h"
#include "testgen/spec/reader.h"
#include "testgen/spec/spec.h"

namespace gavel {

// Those of a spec's groups whose rules hold for a test: the ones that its folders name, and its group in the problem.
Words spec_groups_of(const Test& test, const std::string& its_group, Words groups);

// A problem's input validators, built, and its spec. Threads share one. The engine and the store must outlive it.
class InputValidators {
public:
    // Throws JudgeError if one does not compile, and InputError for a bad spec or Checktestdata script.
    // One that cannot run on this host is left out and listed in skipped(). `store` keeps what they say of bounds.
    InputValidators(Engine& engine, const Problem& problem, Store* store = nullptr);
    // That one alone.
    InputValidators(Engine& engine, const Source& validator) : engine_(engine) { add(validator); }

    // A program that reads an input on stdin, and exits with 0 or 42 if it is valid, or a script.
    void add(const Source& validator, std::optional<Protocol> protocol = {});
    // A Checktestdata script, or the one spec.
    void add(const SpecText& text);

    bool empty() const { return programs_.empty() && texts_.empty(); }
    // Whether an input that passes is known to be valid: there is a validator, and none was skipped.
    bool is_complete() const { return !empty() && skipped_.empty(); }
    const Words& skipped() const { return skipped_; }  // "name: reason"
    // Why the input is invalid, or nothing if every validator accepts it. `test` gives the validators' arguments; with
    // none they get those of the secret tests. Throws JudgeError if a validator breaks a limit.
    std::optional<std::string> reject(const Blob& input, const Test* test = nullptr) const;
    // What testlib validators write with --testOverviewLogFileName: the bounds and features that a valid input reaches.
    // Empty if there is no such validator, or it writes none. Throws as reject() does.
    std::string overview(const Blob& input, const Test& test) const;
    // Whether a validator uses testlib, or takes BAPCtools' --constraints_file.
    bool tells_bounds() const;
    // The bounds that those say a valid input has met, and whether it reaches each. A bound that depends on other
    // values is given as it is for this input, or with no value. Throws as reject() does.
    std::vector<spec::Bound> bounds(const Blob& input, const Test& test) const;
    // A hash of all that decides what reject() says of this test, beside the input.
    std::string key(const Test& test) const;

private:
    struct Validator {
        Path name;
        Program program;
        std::optional<Protocol> protocol;  // none for one that may use either
        std::string_view bounds_flag;      // names a file for the bounds; empty if it has no such flag
        std::optional<Source> for_bounds;  // if only a build of its own tells them

        Words arguments(const TestOptions* options) const;
        bool accepts(const RunResult& run) const;
    };

    void add_or_skip(const Tool& tool);
    Words groups_of(const Test& test) const;
    std::optional<std::string> reject_by_texts(const Blob& input, const Test* test) const;
    RunResult run(const Validator& validator, const Blob& input, const TestOptions* options,
                  bool for_bounds = false) const;
    std::string bounds_log(std::string_view flag, const Blob& input, const Test& test) const;
    std::string complaint(const Validator& validator, const RunResult& run) const;

    Engine& engine_;
    Limits limits_ = tool_limits;
    Store* store_ = nullptr;
    std::shared_ptr<const TestOptions> usual_options_;
    Words group_names_;  // of the problem
    std::vector<Validator> programs_;
    Words skipped_;
    Words texts_;                              // of the spec and the scripts
    std::map<std::string, spec::Spec> specs_;  // by group; the empty name is for any other test
    std::optional<FunctionRules> function_;
    SharedCalls calls_;  // if the spec is for a function
    std::vector<std::shared_ptr<const ctd::Script>> scripts_;
};

}  // namespace gavel
