#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/shared_flags.h"
#include "workflow/gen.h"

namespace gavel::cli {
namespace {

std::string describe_check(const Drift& drift, const std::string& tests, const std::string& folder) {
    if (drift.empty()) return fmt::format("{}  {} holds the plan's {}\n", styled("OK", Style::good), folder, tests);
    constexpr std::size_t most_shown = 20;
    const Words faults = drift.describe();
    std::string text = fmt::format("{}  {} does not match the plan\n", styled("FAILED", Style::bad), folder);
    for (std::size_t at = 0; at < std::min(faults.size(), most_shown); ++at)
        text += "  " + printable_line(faults[at]) + '\n';
    if (faults.size() > most_shown) text += fmt::format("  and {} more\n", format_count(faults.size() - most_shown));
    return text + "Run the same command without --check to write the tests again.\n";
}

std::string describe_writing(const Drift& drift, const std::string& tests, const std::string& folder) {
    if (drift.empty()) return fmt::format("{} already holds the plan's {}\n", folder, tests);
    return fmt::format("Generated {} in {}: {} added, {} replaced, {} removed\n", tests, folder,
                       plural(drift.missing.size(), "file"), format_count(drift.different.size()),
                       format_count(drift.stale.size()));
}

Exit run_gen(const Arguments& arguments) {
    const bool checking = arguments.has("check");
    if (arguments.operands.empty() && !(arguments.has("spec") && arguments.has("count") && arguments.has("out"))) {
        throw InputError(
            "an argument is missing; usage: gavel gen PROBLEM, or gavel gen --spec SPEC --count N --out DIR");
    }
    const auto problem = arguments.operands.empty() ? std::nullopt : std::optional(arguments.operands.front());
    GenOptions options{problem_options_from(arguments, problem),
                       arguments.count("seed"),
                       arguments.count("count", 1, most_planned_cases),
                       arguments.text("out"),
                       checking,
                       {spec_flag_from(arguments), where_flag_from(arguments)},
                       arguments.all("tests")};
    options.on.reuse = !arguments.has("no-cache");
    if (const auto reference = arguments.text("ref")) options.sources.reference = {.path = *reference};
    const GenResult result = generate(options, ProgressLine().events());
    const Drift& drift = result.drift;
    const bool failed = checking && !drift.empty();
    if (arguments.has("json")) {
        print_json({{"schema", 1},
                    {"problem", result.problem},
                    {"result", failed ? "failed" : "passed"},
                    {"folder", result.folder.string()},
                    {"seed", result.seed},
                    {"cases", result.cases},
                    {"written", !checking},
                    {"missing", drift.missing},
                    {"different", drift.different},
                    {"stale", drift.stale},
                    {"unrepeatable", drift.unrepeatable}});
    } else {
        const std::string tests = fmt::format("{} (seed {})", plural(result.cases, "test"), result.seed);
        print((checking ? describe_check : describe_writing)(drift, tests, printable_line(result.folder.string())));
    }
    return failed ? Exit::failed : Exit::passed;
}

}  // namespace

Command gen_command() {
    const Flags own{{"seed", "N", "use this seed in place of the one in gavel.yaml"},
                    {"count", "N", "make this many cases in place of the plan"},
                    {"out", "DIR", "write *.in and *.ans there, not into the package"},
                    {"ref", "PROGRAM", "the solution that writes the answers, in place of the problem's"},
                    {"check", "", "compare with what is stored, and write nothing"},
                    {"no-cache", "", "run every program again, even where nothing has changed"}};
    return {.name = "gen",
            .usages = {"PROBLEM", "--spec SPEC --count N --out DIR"},
            .summary = "write the tests that the problem's plan describes",
            .details =
                "The plan is in the package's gavel.yaml. Each input must pass the validators, and the same seed "
                "gives the same bytes. Only what has changed is made again. Tests that you wrote by hand are never "
                "replaced or removed.",
            .examples = {"gavel gen puzzle --check", "gavel gen swapgame --count 1000 --seed 7 --out tests",
                         "gavel gen --spec 'n in 1..100; a[n] in 1..1e9' --count 20 --out tests --ref brute.py"},
            .flags = own + tests_flag() + function_flags() + spec_flags() + engine_flags(),
            .least_operands = 0,
            .most_operands = 1,
            .run = run_gen};
}

}  // namespace gavel::cli
