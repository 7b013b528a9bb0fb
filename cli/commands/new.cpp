#include "workflow/new.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/shared_flags.h"

namespace gavel::cli {
namespace {

Starter starter_from(const Arguments& arguments) {
    if (arguments.has("checker") && arguments.has("interactive"))
        throw InputError("--checker cannot go with --interactive, as the interactor gives the verdict");
    Starter starter{.title = arguments.text("title").value_or(""), .subtasks = arguments.has("subtasks")};
    if (arguments.has("checker")) starter.kind = Starter::Kind::checker;
    if (arguments.has("interactive")) starter.kind = Starter::Kind::interactive;
    if (const auto signature = arguments.text("function")) {
        if (starter.subtasks || starter.kind != Starter::Kind::one_answer)
            throw InputError("--function cannot go with --checker, --interactive or --subtasks");
        starter.function = in_context("--function", [&] { return parse_signature(*signature); });
    }
    return starter;
}

Exit run_new(const Arguments& arguments) {
    const std::string& folder = arguments.operands[0];
    const ProblemOptions on{
        .problem = folder, .isolation = sandbox_from(arguments).isolation, .jobs = jobs_from(arguments)};
    const NewResult result = new_package({on, starter_from(arguments)}, ProgressLine().events());
    if (arguments.has("json")) {
        Words files = result.written;
        files.insert(files.end(), result.generated.begin(), result.generated.end());
        print_json({{"schema", 1}, {"problem", result.problem}, {"path", folder}, {"files", files}});
        return Exit::passed;
    }
    const auto is_answer = [](const std::string& name) { return name.ends_with(".ans"); };
    const auto tests = static_cast<std::size_t>(std::ranges::count_if(result.generated, is_answer));
    const std::string shown = printable_line(shell_quote(folder));
    if (arguments.has("function")) {
        print(
            fmt::format("Made {0}:\n\n  {1}\n\nWrite the solution, and put the real bounds in input.spec. Next:\n\n"
                        "  gavel gen {0}\n  gavel verify {0}\n  gavel strengthen {0}\n",
                        shown, join(result.written, "\n  ")));
        return Exit::passed;
    }
    print(
        fmt::format("Made {0}, a working problem to edit into your own:\n\n  {1}\n\n{2}\n\n"
                    "  gavel verify {0}\n  gavel strengthen {0}\n",
                    shown, join(result.written, "\n  "),
                    tests > 0 ? fmt::format("Its plan has made {} in data/. Next:", plural(tests, "test"))
                              : "First run gavel gen " + shown + ", and then:"));
    return Exit::passed;
}

}  // namespace

Command new_command() {
    const Flags own{{"title", "TEXT", "the problem's name (default: the folder's)"},
                    {"checker", "", "a problem with many right answers, and its checker"},
                    {"interactive", "", "a problem in which the submission asks questions, and its interactor"},
                    {"subtasks", "", "score it by two groups of tests"},
                    {"function", "SIGNATURE",
                     "a problem that asks for this function, with a spec for its arguments and a solution to fill in"}};
    return {.name = "new",
            .usages = {"DIR"},
            .summary = "start a problem package",
            .details =
                "Writes a small Kattis 2025-09 package that passes gavel verify and gavel strengthen: a statement, an "
                "input spec, a test plan with its tests, and a right and a wrong solution. DIR must be new or empty. "
                "Other judges want its name to be lower-case letters and digits.",
            .examples = {"gavel new sums --title 'Sum of a List'", "gavel new roads --checker --subtasks"},
            .flags = own + engine_flags(),
            .least_operands = 1,
            .most_operands = 1,
            .run = run_new};
}

}  // namespace gavel::cli
