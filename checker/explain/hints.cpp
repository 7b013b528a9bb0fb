#include "checker/explain/hints.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "checker/explain/file_hints.h"
#include "checker/grade/build_submission.h"
#include "checker/grade/call_verdict.h"
#include "checker/grade/judge.h"
#include "checker/support/parallel.h"

namespace gavel {
namespace {

constexpr std::string_view void_main_hint =
    "The function main must return int. Write `int main()` in place of `void main()`, and end it with `return 0;`.";

// An error whose line in the log has both of these parts.
struct KnownError {
    std::string_view subject;
    std::string_view complaint;
    std::string_view hint;
};

constexpr std::string_view gets_hint = "The function gets is no longer in C or C++. Use fgets, or getline in C++.";
constexpr std::string_view scanf_s_hint = "The function scanf_s belongs to Visual Studio. Use scanf.";
constexpr std::array<KnownError, 9> known_errors{
    {{"main", "must return 'int'", void_main_hint},
     {" stdafx.h:", "No such file", "The header stdafx.h belongs to Visual Studio. Remove the line that includes it."},
     {" pch.h:", "No such file", "The header pch.h belongs to Visual Studio. Remove the line that includes it."},
     {" conio.h:", "No such file", "The header conio.h is for Windows only. Remove it, and calls such as getch()."},
     {" windows.h:", "No such file", "The header windows.h is for Windows only, and programs are graded on Linux."},
     {"'gets'", "not declared", gets_hint},
     {"'gets'", "error: implicit declaration", gets_hint},
     {"'scanf_s'", "not declared", scanf_s_hint},
     {"'scanf_s'", "implicit declaration", scanf_s_hint}}};

Words known_error_hints(const std::string& log) {
    const std::string plain = replace_all(replace_all(log, "‘", "'"), "’", "'");
    const std::vector<std::string_view> lines = split(plain, '\n');
    Words hints;
    for (const KnownError& error : known_errors) {
        const auto shows_it = [&](std::string_view line) {
            return contains(line, error.subject) && contains(line, error.complaint);
        };
        if (std::ranges::any_of(lines, shows_it)) hints.emplace_back(error.hint);
    }
    return hints;
}

// "20" for -std=gnu++20. The last such flag counts, and with none it is empty.
std::string standard_of(const Language& language, const SourceFiles& source) {
    std::string standard;
    for (const Words* flags : {&language.flags, &source.flags}) {
        for (const std::string& flag : *flags) {
            if (flag.starts_with("-std=")) standard = flag.substr(flag.size() - 2);
        }
    }
    return standard;
}

Words older_standard_hints(Engine& engine, const JudgingRules& rules, const SourceFiles& source) {
    const std::string used = standard_of(engine.languages.named(source.language), source);
    if (used == "98" || used == "03") return {};
    // Each try is a compilation. C++11 is left out, as little but gets was lost between it and C++14.
    for (const std::string_view older : {"17", "14", "98"}) {
        if (older != "98" && older >= used) continue;
        SourceFiles attempt = source;
        attempt.flags.insert(attempt.flags.end(), {fmt::format("-std=gnu++{}", older), "-O0", "-Wfatal-errors"});
        if (!build_submission(engine, rules, attempt).program) continue;
        return {fmt::format(
            "The source builds as C++{}, but a newer standard is used here. Often one of its names is now taken by the "
            "library, and needs changing.",
            older)};
    }
    return {};
}

bool has_void_main(const SourceFiles& source) {
    return std::ranges::any_of(source.files, [](const NamedFile& file) {
        std::string code = file.content;
        std::erase_if(code, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
        return contains(code, "voidmain(") && !contains(code, "intmain(");
    });
}

Words build_hints(Engine& engine, const Problem& problem, const Source& source, const SubmissionResult& result,
                  const std::string& log) {
    if (!is_c_or_cpp(result.language)) return {};
    Words hints = known_error_hints(log);
    // No standard mends a missing header, a failed link or a compiler that broke a limit.
    const bool worth_trying = contains(log, ": error: ") && !contains(log, "ld returned") &&
                              !contains(log, "fatal error: ") && !contains(log, "\nthe compiler ");
    if (!hints.empty() || result.language != "cpp" || !worth_trying) return hints;
    return older_standard_hints(engine, problem.rules, read_source(source, engine.languages));
}

// Nothing shows that a file lacks its last newline. The program is given one, to see whether that is the cause.
bool needs_final_newline(Engine& engine, const JudgingRules& rules, const SourceFiles& source, const Test& test) {
    if (rules.converses()) return false;
    Case mended = open_case(rules, test);
    const Blob input = mended.input;
    if (input.size().count == 0 || input.tail({1}) == "\n") return false;
    mended.input = Blob::scratch({input.size().count + 1});
    input.for_each_chunk([&](std::string_view bytes) { mended.input.append(bytes); });
    mended.input.append("\n");
    const Build build = build_submission(engine, rules, source);
    return build.program &&
           Judge(engine, rules).judge(*build.program, limits_for(rules, source.language), mended).verdict ==
               Verdict::AC;
}

// A student may not see the message of a secret test, so these say it again in words of our own.
Words call_hints(const FunctionRules& function, const std::string& message) {
    if (contains(message, only_prints)) {
        return {fmt::format("The function {}. Give its result with return.", only_prints)};
    }
    if (!contains(message, cannot_be_called)) return {};
    const std::string_view cause = contains(message, no_such_function) ? "A function of that name is missing."
                                   : contains(message, wrong_argument_count)
                                       ? "The function takes the wrong number of arguments."
                                       : "The function does not take the test's arguments.";
    return {fmt::format("The tests call {}. {}", function.signature, cause)};
}

// The task may then well be to open a file, or to cope with one that is not there.
bool may_ask_for_files(const Test& test) {
    const TestOptions& options = *test.options;
    return !options.files.empty() || !options.submission_arguments.empty() || options.has_effects();
}

Words run_hints(Engine& engine, const BatchResult& batch, const Source& source, const SubmissionResult& result,
                const TestRecord& record) {
    const TestResult failure = batch.details(record);
    const JudgingRules& rules = batch.problem->rules;
    if (rules.function) return call_hints(*rules.function, failure.message);
    const SourceFiles files = read_source(source, engine.languages);
    Words hints;
    // A program that passes most tests has found its input.
    if (2 * result.count(Verdict::AC) <= result.tests.size() &&
        std::ranges::none_of(batch.problem->tests, may_ask_for_files)) {
        hints = file_hints(engine, rules, files, failure);
    }
    if (result.language == "c" && failure.message.starts_with("exited with status") && has_void_main(files)) {
        hints.emplace_back(void_main_hint);
    }
    if (hints.empty() && rules.interactor && failure.idle) {
        hints.emplace_back(
            "The judge sees a line only when it is flushed. After each one, call fflush(stdout) in C, cout.flush() in "
            "C++, System.out.flush() in Java, or sys.stdout.flush() in Python.");
    }
    if (hints.empty() && needs_final_newline(engine, rules, files, batch.test_of(record))) {
        hints.emplace_back(
            "The input has no final newline, and with one the program passes that test. Do not count on a newline "
            "after the last line.");
    }
    return hints;
}

}  // namespace

void add_hints(Engine& engine, const Problem& problem, const std::vector<Submission>& submissions, BatchResult& batch,
               unsigned jobs) {
    parallel_for(jobs, batch.submissions.size(), [&](std::size_t at) {
        SubmissionResult& result = batch.submissions[at];
        const Source& source = submissions[at].source;
        if (result.has_judge_fault()) return;
        try {
            if (result.outcome.verdict == Verdict::CE) {
                result.hints = build_hints(engine, problem, source, result, batch.compile_log(result));
            } else if (const TestRecord* const failure = result.first_failure()) {
                result.hints = run_hints(engine, batch, source, result, *failure);
            }
        } catch (const std::runtime_error&) {
            // The verdict stands without a hint, as when only the workers have the compiler.
            result.hints.clear();
        }
    });
}

}  // namespace gavel
