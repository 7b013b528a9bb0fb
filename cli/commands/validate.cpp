#include "workflow/validate.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/shared_flags.h"

namespace gavel::cli {
namespace {

Exit run_validate(const Arguments& arguments) {
    const Words& operands = arguments.operands;
    const bool has_problem = !arguments.has("spec");
    if (has_problem && operands.size() < 2) {
        throw InputError(
            "an argument is missing; usage: gavel validate PROBLEM INPUT..., or gavel validate --spec SPEC INPUT...");
    }
    const Validation validation =
        validate({problem_options_from(arguments, has_problem ? std::optional(operands.front()) : std::nullopt),
                  spec_flag_from(arguments),
                  arguments.text("group").value_or(""),
                  {operands.begin() + (has_problem ? 1 : 0), operands.end()}},
                 {warn});
    Json inputs = Json::array();
    std::string text;
    std::size_t invalid = 0;
    for (const auto& [path, fault] : validation.inputs) {
        inputs.push_back({{"path", path}, {"valid", !fault}, {"message", fault ? Json(*fault) : Json()}});
        if (fault) text += fmt::format("{}: {}\n", printable_line(path), printable_line(*fault));
        invalid += fault ? 1 : 0;
    }
    const std::string count = plural(validation.inputs.size(), "input");
    if (arguments.has("json")) {
        print_json({{"schema", 1}, {"result", invalid > 0 ? "failed" : "passed"}, {"inputs", inputs}});
    } else if (invalid > 0) {
        print(text + fmt::format("{}  {} of {}\n", styled("Invalid", Style::bad), format_count(invalid), count));
    } else {
        print(fmt::format("{}  {}\n", styled("Valid", Style::good), count));
    }
    return invalid > 0 ? Exit::failed : Exit::passed;
}

}  // namespace

Command validate_command() {
    return {.name = "validate",
            .usages = {"PROBLEM INPUT...", "--spec SPEC INPUT..."},
            .summary = "check that inputs are valid, by a problem's validators or by a spec",
            .details =
                "Each invalid input is named with the line, the column and the rule that it breaks. A file is "
                "read as it is, so Windows line ends are a fault. The INPUT - is standard input.",
            .examples = {"gavel validate puzzle board.in",
                         "gavel validate --spec 'n in 1..100; a[n] in 1..1e9' tests/*.in"},
            .flags = Flags{spec_flags().front(), {"group", "NAME", "hold the inputs to this group's rules too"}} +
                     function_flags() + engine_flags(),
            .least_operands = 1,
            .most_operands = any_number,
            .run = run_validate};
}

}  // namespace gavel::cli
