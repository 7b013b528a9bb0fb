#include "workflow/verify/verify.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/report/contest.h"
#include "cli/report/verification.h"
#include "cli/shared_flags.h"

namespace gavel::cli {
namespace {

Exit exit_for(const Verification& verification) {
    if (verification.judge_fault()) return Exit::judge_fault;
    return verification.count(CheckResult::Status::failed) > 0 ? Exit::failed : Exit::passed;
}

Exit run_verify_contest(const std::vector<Path>& problems, const VerifyOptions& options, bool json) {
    if (!options.submissions.empty())
        throw InputError(*options.on.problem +
                         ": is a contest's folder; to name submissions, name one of its problems");
    Exit worst = Exit::passed;
    const auto contest = verify_contest(problems, options, ProgressLine().events(), [&](const ContestProblem& problem) {
        const Exit unopened = problem.judge_fault ? Exit::judge_fault : Exit::bad_input;
        worst = std::max(worst, problem.verification ? exit_for(*problem.verification) : unopened);
        if (!json) print(contest_problem_text(problem));
    });
    json ? print_json(contest_json(contest)) : print(contest_table(contest));
    return worst;
}

Exit run_verify(const Arguments& arguments) {
    VerifyOptions options{.on = problem_options_from(arguments, arguments.operands[0]),
                          .strict = arguments.has("strict"),
                          .all_tests = arguments.has("all"),
                          .submissions = {arguments.operands.begin() + 1, arguments.operands.end()},
                          .tests = arguments.all("tests"),
                          .window = arguments.has("window")};
    options.on.reuse = !arguments.has("no-cache");
    if (options.window && (!options.tests.empty() || !options.submissions.empty()))
        throw InputError("--window needs all the tests and submissions, so it cannot go with --tests or a SUBMISSION");
    if (const auto problems = problems_of_contest(arguments.operands[0]); !problems.empty())
        return run_verify_contest(problems, options, arguments.has("json"));
    const Verification verification = verify(options, ProgressLine().events());
    arguments.has("json") ? print_json(verification_json(verification)) : print(verification_text(verification));
    return exit_for(verification);
}

}  // namespace

Command verify_command() {
    const Flags own{
        {"strict", "", "turn warnings into errors"},
        {"all", "", "run every test, even of a submission that has been too slow twice"},
        {"window", "", "let runs take 4 times the limit, and plot the limits that separate right from slow"},
        {"no-cache", "", "run every program again, even where nothing has changed"}};
    return {.name = "verify",
            .usages = {"PROBLEM [SUBMISSION...]", "CONTEST"},
            .summary = "check that a problem's tests, checker and example submissions are sound",
            .details =
                "Validates every input, tries the checker on the answers and on junk, and runs each example submission "
                "to see that it gets the verdict expected of it, at a distance from the limits. It prints a line for "
                "each check, and a grid of submissions and tests. What cannot run on this machine is reported as "
                "skipped.\n\n"
                "Only what has changed is run again, and the verdicts that differ from the last run are listed. With "
                "SUBMISSION, only those are run; one that is not in the package must be accepted. CONTEST is a folder "
                "of problems: each is verified, and one table follows.\n\n"
                "The exit status is 1 if a check fails, and 3 if a checker, validator or generator crashes or does not "
                "compile.",
            .examples = {"gavel verify puzzle", "gavel verify puzzle fast.cpp --tests 'secret/3*'",
                         "gavel verify puzzle --window", "gavel verify contest/ --strict"},
            .flags = own + tests_flag() + function_flags() + limit_flags() + checker_flags() + engine_flags(),
            .least_operands = 1,
            .most_operands = any_number,
            .run = run_verify};
}

}  // namespace gavel::cli
