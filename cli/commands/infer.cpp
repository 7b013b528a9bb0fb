#include "workflow/infer.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/shared_flags.h"

namespace gavel::cli {
namespace {

Exit run_infer(const Arguments& arguments) {
    const Inference inference = infer_spec(problem_options_from(arguments, arguments.operands.front()), {warn});
    const infer::Draft& draft = inference.draft;
    const bool found = !draft.text.empty();
    if (!draft.untidy.empty()) {
        warn(fmt::format("the draft accepts {} only once blanks, line ends and empty lines are tidied; the first is {}",
                         plural(draft.untidy.size(), "input"), draft.untidy.front()));
    }
    if (arguments.has("json")) {
        print_json({{"schema", 1},
                    {"result", found ? "passed" : "failed"},
                    {"problem", inference.problem},
                    {"inputs", inference.inputs},
                    {"spec", found ? Json(draft.text) : Json()},
                    {"untidy", draft.untidy},
                    {"message", found ? Json() : Json(draft.why_none)}});
    } else if (found) {
        print(fmt::format("# Drafted from {}, with the ranges as seen. Check it against the statement.\n{}",
                          plural(inference.inputs, "input"), printable(draft.text)));
    } else {
        report_error(fmt::format("no spec was found for the inputs of {}: {}", inference.problem, draft.why_none));
    }
    return found ? Exit::passed : Exit::failed;
}

}  // namespace

Command infer_command() {
    return {.name = "infer",
            .usages = {"PROBLEM"},
            .summary = "draft an input spec from a problem's stored inputs",
            .details =
                "The draft accepts every stored input, and its ranges are those that were seen. Widen them to the "
                "statement's, and keep it as input.spec in the problem's folder. The exit status is 1 if no draft is "
                "found.",
            .examples = {"gavel infer samples", "gavel infer samples > draft.spec"},
            .flags = function_flags(),
            .least_operands = 1,
            .most_operands = 1,
            .run = run_infer};
}

}  // namespace gavel::cli
