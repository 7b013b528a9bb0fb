#include <nlohmann/json.hpp>

#include "cli/queue/flags.h"
#include "cli/queue/queue.h"
#include "cli/report/stress_report.h"
#include "cli/shared_flags.h"
#include "cli/stress_flags.h"

namespace gavel::cli {
namespace {

void check_flags_make_a_problem(const Arguments& arguments) {
    const bool has_answers = arguments.has("ref") || arguments.has("checker") || arguments.has("interactor");
    if (!arguments.has("replay") && !arguments.has("spec") && !(arguments.has("gen") && has_answers)) {
        throw InputError(
            "an argument is missing; usage: gavel stress PROBLEM SOLUTION, or gavel stress SOLUTION --gen PROGRAM "
            "--ref PROGRAM, or gavel stress SOLUTION --spec SPEC [--ref PROGRAM]");
    }
    if (arguments.has("add")) throw InputError("--add needs a PROBLEM to add the test to");
}

Exit run_stress(const Arguments& arguments) {
    const auto problem = arguments.operands.size() == 2 ? std::optional(arguments.operands.front()) : std::nullopt;
    if (!problem) check_flags_make_a_problem(arguments);
    if (arguments.has("replay") && arguments.has("queue"))
        throw InputError("--replay runs one case here, so it takes no --queue");
    if (arguments.has("replay") && arguments.has("add"))
        throw InputError("--replay only tries an input, so it takes no --add; give --add to the search that found it");
    StressJob job = stress_job_from(arguments, problem, arguments.operands.back());
    job.queue = [&] { return queue_from(arguments); };
    const StressReport report = stress_solution(job, ProgressLine().events());
    arguments.has("json") ? print_json(stress_report_to_json(report)) : print(format_stress_report(report));
    if (report.result.fault) report_error(*report.result.fault);
    return stress_exit_status(report);
}

}  // namespace

Command stress_command() {
    return {
        .name = "stress",
        .usages = {"PROBLEM SOLUTION", "SOLUTION --spec SPEC [--ref PROGRAM]", "SOLUTION --gen PROGRAM --ref PROGRAM"},
        .summary = "search for an input that a solution fails on, and shrink it",
        .details =
            "For swapgame and puzzle the boards are drawn from each distance in turn, so rare ones come early. "
            "For any other problem a spec or a generator makes the inputs and a trusted solution the answers; give "
            "them by flag, or keep them in the package. With a spec and no --ref, only crashes and broken limits are "
            "looked "
            "for.\n\n"
            "The search stops at the first wrong answer, crash or broken limit. That case is made as small as "
            "it can be, and saved with the command that replays it.",
        .examples = {"gavel stress puzzle solution.cpp", "gavel stress swapgame solution.cpp --exhaustive",
                     "gavel stress solution.cpp --ref brute.py --spec 'n in 1..2e5; a[n] in -1e9..1e9'",
                     "gavel stress f.cpp --ref f.py --function 'f(n: int) -> int' --spec 'n in 1..1e9'",
                     "gavel stress solution.cpp --gen gen.py --ref brute.cpp --validator validate.py"},
        .flags = function_flags() + spec_flags() + stress_flags() + limit_flags() + checker_flags() +
                 submission_flags() + solving_flags() + engine_flags() + queue_flags(),
        .least_operands = 1,
        .most_operands = 2,
        .run = run_stress};
}

}  // namespace gavel::cli
