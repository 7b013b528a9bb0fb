#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/report/report_files.h"
#include "cli/report/strength_report.h"
#include "cli/shared_flags.h"
#include "cli/stress_flags.h"

namespace gavel::cli {
namespace {

Flags strengthen_flags() {
    Flags flags{{"add", "", "write a few tests that close every gap and reach every bound"},
                {"mutants", "N", "try this many mutants, however long that takes (default: up to 300 new ones)"},
                {"cases", "N", "end the search after this many cases, if the time has not ended it"},
                {"duration", "TIME", "about how long to run (default: 60 s)"},
                {"seed", "N", "decides the inputs (default: another on each run)"},
                {"save", "DIR", "where the inputs that are found are kept (default: in the cache)"},
                {"html", "FILE", "write a page with the gaps, the bounds and each solution's lines marked"}};
    for (const Flag& flag : stress_flags()) {
        if (flag.name == "gen" || flag.name == "ref" || flag.name == "validator") flags.push_back(flag);
    }
    return flags;
}

Exit run_strengthen(const Arguments& arguments) {
    const std::optional<std::string> page = arguments.text("html");
    StrengthenJob job{.on = problem_options_from(arguments, arguments.operands.front()),
                      .submission = submission_options_from(arguments),
                      .submissions = {arguments.operands.begin() + 1, arguments.operands.end()},
                      .sources = stress_job_from(arguments, std::nullopt, {}).sources,
                      .seed = arguments.count("seed", 0, INT64_MAX),
                      .most_mutants = arguments.count("mutants"),
                      .most_cases = arguments.count("cases", 1).value_or(UINT64_MAX),
                      .save = arguments.text("save"),
                      .add = arguments.has("add"),
                      .check_outputs = [&](const Problem& problem, const Languages& languages) {
                          if (page) in_context("--html", [&] { check_report_file(*page, problem, languages); });
                      }};
    job.duration = arguments.duration("duration").value_or(job.duration);
    const StrengthReport report = strengthen_tests(job, ProgressLine().events());
    arguments.has("json") ? print_json(strength_to_json(report)) : print(format_strength(report, job.add));
    write_report_file(arguments, "html", [&](const Path& draft) { write_strength_page(report, draft); });
    if (report.fault) report_error(*report.fault);
    return strength_exit_status(report);
}

}  // namespace

Command strengthen_command() {
    return {.name = "strengthen",
            .usages = {"PROBLEM [SUBMISSION...]"},
            .summary = "find wrong programs that the tests accept, and write the tests that are missing",
            .details =
                "Gavel makes small mistakes in the accepted solutions, and runs these mutants on the tests, together "
                "with any SUBMISSIONs and the package's own submissions that should fail. For those that pass it "
                "searches for a valid input on which they fail. Each one found is a gap in the tests. It also lists "
                "the bounds of the constraints that no test reaches.\n\n"
                "The package is changed only with --add, and then no existing test is. Ctrl-C keeps what was found, "
                "and a second run builds on the first.",
            .examples = {"gavel strengthen my-problem", "gavel strengthen my-problem --add",
                         "gavel strengthen homework class.zip --ref model.py --spec 'n in 1..1000; a[n] in 0..1e9'"},
            .flags = strengthen_flags() + function_flags() + spec_flags() + limit_flags() + checker_flags() +
                     submission_flags() + engine_flags(),
            .least_operands = 1,
            .most_operands = any_number,
            .run = run_strengthen};
}

}  // namespace gavel::cli
