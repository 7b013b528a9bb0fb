#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "checker/grade/build_submission.h"
#include "checker/grade/judge.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/shared_flags.h"

namespace gavel::cli {
namespace {

Blob read_run_input() {
    if (::isatty(STDIN_FILENO) == 1) note("Type the input, then press Ctrl-D.");
    return Blob::drain(STDIN_FILENO, "standard input");
}

void show_run(const RunResult& run, const TestResult& result, const Limits& limits) {
    // A file or a pipe gets the very bytes, and a terminal gets them as text.
    if (::isatty(STDOUT_FILENO) == 1) {
        const std::string text = printable(run.output.text());
        print(text.empty() || text.ends_with('\n') ? text : text + '\n');
    } else {
        run.output.for_each_chunk(print);
    }
    if (!run.errors.empty()) note(run.errors);
    const std::string ending =
        result.verdict == Verdict::AC ? "OK" : fmt::format("{}: {}", to_string(result.verdict), result.message);
    note(fmt::format("{}; CPU {} of {}{}, wall {}, memory {} of {}", ending, format_duration(run.cpu),
                     format_duration(limits.cpu), run.borderline ? " (borderline)" : "", format_duration(run.wall),
                     format_size(run.memory), format_size(limits.memory)));
}

void add_run_fields(Json& document, const RunResult& run, const TestResult& result) {
    document["verdict"] = to_string(result.verdict);
    document["message"] = result.message;
    document["exit_code"] = run.ending == Ending::exited ? Json(run.code) : Json();
    document["signal"] = run.ending == Ending::signalled ? Json(run.code) : Json();
    document["cpu_ms"] = in_milliseconds(run.cpu);
    document["wall_ms"] = in_milliseconds(run.wall);
    document["memory_kib"] = run.memory.kib();
    document["borderline"] = run.borderline;
    document["stdout"] = run.output.text();
    document["stderr"] = run.errors;
}

// The result is the run's output, and what the function printed is among its errors.
TestResult call_once(Engine& engine, const JudgingRules& rules, const Program& program, const Limits& limits,
                     const Blob& input, RunResult& run) {
    const Signature signature = signature_of(*rules.function);
    in_context("standard input", [&] { return read_call(input.text(), signature); });
    TestResult result =
        Judge(engine, rules).judge(program, limits, Case{input, {}, {}, false}, &run.output, &run.errors);
    if (result.verdict == Verdict::JE) throw JudgeError(result.message);
    if (result.evidence) run.errors += result.evidence->trace;
    run.cpu = result.cpu;
    run.wall = result.wall;
    run.memory = result.memory;
    run.borderline = result.borderline;
    return result;
}

Exit run_once(const Arguments& arguments) {
    Workspace workspace(problem_options_from(arguments, std::nullopt), {}, {warn});
    const Problem& problem = workspace.problem();
    if (problem.rules.function && arguments.operands.size() > 1)
        throw InputError("a function's arguments go on standard input, as a JSON value on a line for each");
    Engine& engine = workspace.engine();
    const SourceFiles source = read_source(
        workspace.submission(submission_options_from(arguments), arguments.operands.front()), engine.languages);
    const Build build = build_submission(engine, problem.rules, source);
    Json document{{"schema", 1},
                  {"path", source.name},
                  {"language", source.language},
                  {"isolation", to_string(engine.sandbox.isolation())},
                  {"compile_log", build.log}};
    RunResult run;
    TestResult result{.verdict = Verdict::CE, .message = "does not compile"};
    const Limits limits = limits_for(problem.rules, source.language);
    if (build.program && problem.rules.function) {
        result = call_once(engine, problem.rules, *build.program, limits, read_run_input(), run);
    } else if (build.program) {
        RunRequest request =
            request_for(*build.program, limits, {arguments.operands.begin() + 1, arguments.operands.end()});
        request.input = read_run_input();
        run = engine.sandbox.run(request);
        result = judge_ending(*build.program, run, limits);
    }
    if (arguments.has("json")) {
        add_run_fields(document, run, result);
        if (!build.program || problem.rules.function) document["exit_code"] = nullptr;
        print_json(document);
    } else if (build.program) {
        show_run(run, result, limits);
    } else {
        note(fmt::format("{}\nCE: {} does not compile", trim(build.log), source.name));
    }
    return result.verdict == Verdict::AC ? Exit::passed : Exit::failed;
}

}  // namespace

Command run_command() {
    return {.name = "run",
            .usages = {"PROGRAM [-- ARGUMENT...]"},
            .summary = "run a program once on standard input, with its time and memory",
            .details =
                "PROGRAM is a source file or an executable. Its output goes to standard output, and the verdict and "
                "figures go to standard error. The limits are 2 s and 256 MiB unless flags say otherwise. "
                "With --function, standard input holds the arguments, and the output is the result.",
            .examples = {"gavel run solution.cpp --time-limit 1s --memory-limit 32MB < 1.in"},
            .flags = function_flags() + limit_flags() + submission_flags() + engine_flags(),
            .least_operands = 1,
            .most_operands = any_number,
            .run = run_once};
}

}  // namespace gavel::cli
