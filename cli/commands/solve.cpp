#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "checker/support/interrupt.h"
#include "cli/console.h"
#include "cli/report/board_path.h"
#include "cli/shared_flags.h"
#include "testgen/tools/answer_maker.h"
#include "testgen/tools/generator.h"
#include "testgen/tools/validators.h"

namespace gavel::cli {
namespace {

// Stops reading once it is clear that this is no board.
Blob read_board() {
    if (::isatty(STDIN_FILENO) == 1) note("Type the board, then Ctrl-D.");
    Blob board = Blob::scratch({});
    for (char chunk[4096]; board.size() <= Boards::largest_input;) {
        wait_until_readable(STDIN_FILENO);
        const ssize_t size = ::read(STDIN_FILENO, chunk, sizeof chunk);
        if (size == 0) break;
        if (size > 0) board.append({chunk, static_cast<std::size_t>(size)});
        if (size < 0 && errno != EAGAIN) throw InputError(with_errno("cannot read"));
    }
    return board;
}

void solve_board(const Arguments& arguments, const Problem& problem, const Boards& boards) {
    const Rank rank = in_context("standard input", [&] { return boards.parse(read_board()); });
    const int answer = boards.table().distance(rank);
    const Words path = boards.solution_of(rank);
    if (arguments.has("json")) {
        Json document{{"schema", 1}, {"problem", problem.name}, {"answer", answer}};
        if (arguments.has("moves")) document["boards"] = path;
        return print_json(document);
    }
    print(fmt::format("{}\n", answer));
    if (!arguments.has("moves")) return;
    print(path.empty() ? "\nNo sequence of moves reaches the goal.\n" : '\n' + draw_board_path(path));
}

void run_reference_solution(const Arguments& arguments, Workspace& workspace) {
    const Problem& problem = workspace.problem();
    if (arguments.has("moves")) throw InputError("--moves needs a built-in reference, as swapgame and puzzle have");
    if (problem.rules.converses()) throw InputError(problem.name + " has no answer that one run gives");
    const std::optional<Source> solution = reference_solution(problem);
    if (!solution) throw InputError(problem.name + " has neither a built-in reference nor an accepted solution");
    Engine& engine = workspace.engine();
    const AnswerMaker answers(engine, problem, solution, nullptr, making_limits);
    const Blob input = Blob::drain(STDIN_FILENO, "standard input");
    if (const auto reason = InputValidators(engine, problem).reject(input))
        throw InputError("standard input: " + *reason);
    const Blob answer = answers.solve(input, problem.new_test_options).answer;
    if (arguments.has("json")) return print_json({{"schema", 1}, {"problem", problem.name}, {"output", answer.text()}});
    if (::isatty(STDOUT_FILENO) == 1) return print(printable(answer.text()));
    answer.for_each_chunk(print);
}

Exit run_solve(const Arguments& arguments) {
    Workspace workspace(problem_options_from(arguments, arguments.operands.front()),
                        {.require_tests = false, .reads = Reads::programs}, {warn});
    const Problem& problem = workspace.problem();
    if (const auto boards = Boards::of(problem)) {
        solve_board(arguments, problem, *boards);
    } else {
        run_reference_solution(arguments, workspace);
    }
    return Exit::passed;
}

}  // namespace

Command solve_command() {
    return {.name = "solve",
            .usages = {"PROBLEM"},
            .summary = "print the reference answer for the input on standard input",
            .details =
                "For swapgame and puzzle the input is a board: nine numbers, with any whitespace between them. "
                "For another package, its trusted solution gives the answer.",
            .examples = {"echo 8 6 7 2 5 4 3 0 1 | gavel solve puzzle --moves"},
            .flags = Flags{{"moves", "", "also draw a shortest solution"}} + sandbox_flags(),
            .least_operands = 1,
            .most_operands = 1,
            .run = run_solve};
}

}  // namespace gavel::cli
