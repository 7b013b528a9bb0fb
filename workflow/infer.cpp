#include "workflow/infer.h"

#include "testgen/arguments/stored_calls.h"
#include "testgen/infer/stored_inputs.h"
#include "testgen/tools/answer_maker.h"

namespace gavel {

Inference infer_spec(const ProblemOptions& on, const Events& events) {
    const Workspace workspace(on, {.require_tests = false, .reads = Reads::judging}, events);
    const Problem& problem = workspace.problem();
    require_inputs_as_tests(problem);
    const std::vector<infer::StoredInput> inputs = infer::stored_inputs(problem);
    if (inputs.empty()) throw InputError(problem.name + " has no stored inputs to draft a spec from");
    const std::optional<FunctionRules>& function = problem.rules.function;
    return {problem.name, inputs.size(),
            function ? arguments::draft_spec(inputs, signature_of(*function)) : infer::draft_spec(inputs)};
}

}  // namespace gavel
