#include "cli/report/stress_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/report/board_path.h"
#include "cli/report/evidence_text.h"
#include "cli/report/growth_report.h"
#include "cli/report/wording.h"
#include "testgen/stress/guide.h"

namespace gavel::cli {
namespace {

// A whole line, however long, as it may be a path or a command to copy.
std::string stress_note(std::string_view label, const std::string& text) {
    if (text.empty()) return "";
    return fmt::format("  {}{}\n", styled(fmt::format("{:<12}", label), Style::dim), printable_line(text));
}

// With no validator, the reader has to judge what the inputs rest on.
std::string guessed_inputs(const Inferred& inferred) {
    if (!inferred.is_guess) return "";
    if (inferred.draft.empty()) {
        return fmt::format("No spec fits the stored tests, so the inputs are those tests {}.\n",
                           inferred.widens ? "varied, and then widened by steps" : "with their tokens mixed");
    }
    std::string text =
        fmt::format("The inputs {}; --spec takes a better one:\n",
                    inferred.widens ? "start from this draft of the stored tests, and then widen by steps"
                                    : "come from this draft, which keeps to the values in the stored tests");
    for (const std::string_view line : split(trim(inferred.draft), '\n'))
        text += fmt::format("  {}\n", printable_line(line));
    return text;
}

std::string guess_notes(const Inferred& inferred, const std::vector<Assumed>& assumed) {
    if (!inferred.is_guess) return "";
    std::string text = stress_note("a guess", "no validator has passed this input; check that the statement allows it");
    for (const Assumed& each : assumed)
        text += stress_note("needs", fmt::format("{}; the samples have {}", each.needs, each.seen));
    if (inferred.widens && assumed.empty()) text += stress_note("needs", "no value outside what the samples have");
    return text;
}

std::string steps_taken(const StressReport& report) {
    if (!report.inferred || !report.inferred->widens) return "";
    Words missed;
    for (const ClassTally& each : report.result.classes) {
        missed.push_back(each.name);
        if (each.tried > 0) missed.clear();
    }
    const std::string lack = report.inferred->is_guess ? "not yet to " : "to no valid input with ";
    return stress_note("widened", missed.empty() ? "by every step" : lack + join(missed, "; "));
}

// "39 of 41 classes; not distance 30; distance 31"
std::string covered_classes(const std::vector<ClassTally>& classes) {
    constexpr std::size_t most_named = 3;
    if (classes.size() < 2) return "";
    Words missed;
    for (const ClassTally& each : classes) {
        if (each.tried == 0) missed.push_back(each.name);
    }
    const std::string share = fmt::format("{} of {} classes", classes.size() - missed.size(), classes.size());
    if (missed.size() > most_named) missed = {missed.front(), "...", missed.back()};
    return missed.empty() ? share : share + "; not " + join(missed, "; ");
}

std::string failures_by_class(const StressResult& result) {
    std::vector<Words> rows{{"class", "tried", "failed"}};
    for (const ClassTally& each : result.classes) {
        if (each.failed > 0)
            rows.push_back({printable_line(each.name), format_count(each.tried), format_count(each.failed)});
    }
    return fmt::format("\n{} of {} failed:\n{}", format_count(result.tally.failed.size()),
                       plural(result.tally.cases, "case"), format_table(rows, "lrr", "  "));
}

std::string case_files(const CaseNotes& notes) {
    const auto with_answer = [](const Path& input) {
        return input.string() + (input.extension() == ".in" ? " and .ans" : "");
    };
    return stress_note("saved", with_answer(notes.saved.input)) +
           stress_note("original", with_answer(notes.saved.original)) +
           stress_note("as a test", with_answer(notes.added)) + stress_note("replay", notes.saved.replay);
}

std::string shrinking_summary(const Finding& finding, const CaseNotes& notes) {
    const Shrinking& shrunk = finding.shrunk;
    if (finding.flaky)
        return "the same input did not fail in this way again; look for uninitialised memory, randomness or a time "
               "near the limit";
    if (shrunk.tries == 0) return "";
    const std::string effort = fmt::format("{} tried{}", plural(shrunk.tries, "input"),
                                           shrunk.out_of_time ? " before --shrink-time ran out" : "");
    const Bytes before = finding.original.test.input.size();
    const Bytes after = shrunk.smallest.test.input.size();
    if (is_same_input(shrunk.smallest.test.input, finding.original.test.input))
        return fmt::format("nothing smaller was found to fail ({})", effort);
    if (before <= after && notes.origin != notes.original_origin)
        return fmt::format("to {} ({})", notes.origin, effort);
    if (before <= after) return fmt::format("to simpler values ({})", effort);
    return fmt::format("from {} to {} ({})", format_size(before), format_size(after), effort);
}

std::string cost_of_replay(const StressReport& report) {
    const Tally& tally = report.result.tally;
    const Limits limits = report.solution.limits();
    return stress_note(
        "used", fmt::format("{} of {}, and {} of {}", format_duration(tally.most_cpu), format_duration(limits.cpu),
                            format_size(tally.most_memory), format_size(limits.memory)));
}

std::string describe_finding(const StressReport& report, const Finding& finding) {
    const TestResult& result = finding.shrunk.smallest.result;
    const CaseNotes& notes = report.notes;
    const std::string where =
        report.replayed ? notes.origin
                        : fmt::format("case {} ({})", format_count(finding.cases_before + 1), notes.original_origin);
    std::string text = format_verdict_line(result.verdict, where);
    if (report.inferred) text += guess_notes(*report.inferred, notes.assumed);
    text += stress_note(finding.flaky ? "flaky" : "shrunk", shrinking_summary(finding, notes));
    if (report.replayed) text += cost_of_replay(report);
    text += format_evidence(result);
    if (!result.evidence) text += format_head_of_whole("input", finding.shrunk.smallest.test.input, 8);
    text += format_explanation(report.explanation);
    if (notes.solution.size() > 1) text += "\nA shortest solution:\n" + draw_board_path(notes.solution) + '\n';
    text += stress_note("found on", report.result.tally.failure_worker) + case_files(notes);
    const Tally& tally = report.result.tally;
    return tally.first_failure && tally.cases > finding.cases_before + 1 ? text + failures_by_class(report.result)
                                                                         : text;
}

std::string describe_worst(const StressReport& report, const CaseResult& worst) {
    const bool time = report.worst == Cost::time;
    const double share = share_of_limit(report, worst);
    const std::string used = time ? format_duration(worst.result.cpu) : format_size(worst.result.memory);
    const std::string limit =
        time ? format_duration(report.solution.limits().cpu) : format_size(report.solution.limits().memory);
    return fmt::format("\nThe most {}: {}, which is {:.1f}% of the limit of {}, on {}\n{}{}", time ? "time" : "memory",
                       used, 100 * share, limit, printable_line(report.notes.origin),
                       format_head_of_whole("input", worst.test.input, 8), case_files(report.notes));
}

std::string what_was_checked(const StressReport& report) {
    const Tally& tally = report.result.tally;
    std::string checked = tally.answered() == tally.cases ? "every answer" : plural(tally.answered(), "answer");
    if (!report.largest_checked.empty()) checked += ", the largest at " + report.largest_checked;
    const std::uint64_t smaller = report.result.small_answers;
    std::string text;
    if (tally.answered() > 0 || smaller == 0)
        text = stress_note("checked", tally.answered() > 0 ? checked : "no answer, but only crashes and limits");
    if (smaller > 0) text += stress_note("checked", plural(smaller, "answer") + " on smaller inputs");
    for (const auto& [reason, cases] : tally.unanswered)
        text += format_head("unchecked", plural(cases, "answer") + ": " + reason, 16);
    if (const std::optional<Words>& bounds = report.unreached_bounds)
        text += stress_note("bounds", bounds->empty() ? "all reached" : "not reached: " + join(*bounds, ", "));
    return text + steps_taken(report);
}

std::string lines_reached(const Guidance& guidance, std::uint64_t cases) {
    constexpr std::size_t most_quoted = 6;
    constexpr std::size_t longest_quote = 80;
    if (!guidance.unreached_lines) return "";
    const std::vector<SourceLine>& lines = *guidance.unreached_lines;
    if (lines.empty()) return stress_note("lines", "all reached");
    std::string text = stress_note(
        "lines", guidance.counted >= cases ? "reached by no case:"
                                           : "not seen to run, though a case that was not traced may have run them:");
    Words rest;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        if (at < most_quoted) {
            text +=
                stress_note("", fmt::format("{}: {}", lines[at].number, first_bytes(lines[at].text, longest_quote)));
        } else {
            rest.push_back(std::to_string(lines[at].number));
        }
    }
    return rest.empty() ? text : text + stress_note("", "and " + join(rest, ", "));
}

std::string rejected_draws(const Rejections& rejections) {
    if (rejections.rejected == 0) return "";
    return stress_note("rejected", fmt::format("{} of {} drawn, by the validator", format_count(rejections.rejected),
                                               plural(rejections.drawn, "input")));
}

std::string describe_search(const StressReport& report) {
    const StressResult& result = report.result;
    const Tally& tally = result.tally;
    const auto cases = [&](std::uint64_t count) {
        return result.exhausted ? "all " + plural(count, report.noun) : plural(count, "case");
    };
    if (result.interrupted || result.fault) {
        return fmt::format("{} after {}, with {} checked and no failure\n",
                           styled(result.fault ? "Stopped" : "Interrupted", Style::caution), cases(tally.cases),
                           plural(tally.answered() + result.small_answers, "answer"));
    }
    const bool passed = tally.answered() > 0;
    const std::string outcome = passed ? styled(Verdict::AC) + "  passed " : "No crash or broken limit on ";
    if (report.replayed)
        return outcome + printable_line(report.notes.origin) + '\n' + cost_of_replay(report) +
               (passed ? "" : what_was_checked(report));
    const std::string now = result.resumed > 0 ? ", the last " + format_count(tally.cases - result.resumed) : "";
    return fmt::format("{}{}{} in {}\n", outcome, cases(passed ? tally.answered() : tally.cases), now,
                       format_duration(result.elapsed)) +
           (report.grows || (report.possible && report.noun != "board")
                ? what_was_checked(report)
                : stress_note("covered", covered_classes(result.classes))) +
           lines_reached(result.guidance, tally.cases) + rejected_draws(report.rejections) +
           stress_note("stopped",
                       result.out_of_time && !result.resumable
                           ? "by the clock; a longer --duration tries more cases, and another --seed other ones"
                           : "") +
           stress_note("searched", result.patterns > 0 ? plural(result.patterns, "pattern") + " that can grow" : "") +
           stress_note("workers", join({tally.workers.begin(), tally.workers.end()}, ", ")) +
           stress_note("at most",
                       fmt::format("{} and {}", format_duration(tally.most_cpu), format_size(tally.most_memory)));
}

}  // namespace

Exit stress_exit_status(const StressReport& report) {
    const StressResult& result = report.result;
    if (result.interrupted) return Exit::interrupted;
    if (result.fault) return Exit::judge_fault;
    if (report.solution.compile_error || result.finding) return Exit::failed;
    return result.tally.cases > 0 ? Exit::passed : Exit::judge_fault;
}

double share_of_limit(const StressReport& report, const CaseResult& tried_case) {
    if (report.worst == Cost::time) return in_seconds(tried_case.result.cpu) / in_seconds(report.solution.limits().cpu);
    return static_cast<double>(tried_case.result.memory.count) /
           static_cast<double>(report.solution.limits().memory.count);
}

std::string format_solution_heading(const BuiltSolution& solution, std::string_view more) {
    const Problem& problem = *solution.problem;
    const std::string& language = solution.source.language;
    const bool sanitized = problem.rules.sanitize && is_c_or_cpp(language);
    const std::string plain_language = sanitized ? "" : language;
    const Limits limits = solution.limits();
    const std::string room = fmt::format(", with sanitizers; {} gets {} and {}", language, format_duration(limits.cpu),
                                         format_size(limits.memory));
    return fmt::format(
        "{}: time limit {}, memory limit {}{}, {}isolation {}{}\n",
        styled(printable_line(solution.path + (problem.name.empty() ? "" : " on " + problem.name)), Style::bold),
        format_time_limit(problem, plain_language), format_size(limits_for(problem.rules, plain_language).memory),
        problem.memory_limit_stated ? "" : " (default)", more, solution.isolation, sanitized ? room : "");
}

std::string format_verdict_line(Verdict verdict, const std::string& where) {
    return fmt::format("{}  {}{}{}\n", styled(verdict), in_words(verdict), where.empty() ? "" : " on ",
                       printable_line(where));
}

std::string format_compile_error(const std::string& log) {
    return format_verdict_line(Verdict::CE) + format_head("compiler", log, 30);
}

std::string format_stress_report(const StressReport& report) {
    const std::string outcome = format_stress_outcome(report);
    if (outcome.empty()) return "";
    const std::string seed = report.replayed ? "" : fmt::format("seed {}, ", report.seed);
    return format_solution_heading(report.solution, seed) + outcome;
}

std::string format_stress_outcome(const StressReport& report) {
    const StressResult& result = report.result;
    if (result.tally.cases == 0 && (result.fault || result.interrupted)) return "";
    if (report.solution.compile_error) return format_compile_error(*report.solution.compile_error);
    std::string text = report.inferred && !report.replayed ? guessed_inputs(*report.inferred) : "";
    if (result.resumed > 0) text += fmt::format("Resumed after {}\n", plural(result.resumed, report.noun));
    text += result.finding ? describe_finding(report, *result.finding) : describe_search(report);
    if (result.worst && !result.fault) text += describe_worst(report, *result.worst);
    if (result.growth && !result.fault)
        text += format_growth(*result.growth, result.by_pattern, report.solution.source.language);
    const bool crashed = result.finding && result.finding->original.result.verdict == Verdict::RTE;
    if (crashed && !report.explanation && !result.interrupted && is_c_or_cpp(report.solution.source.language))
        text += "Add --explain to find the line that crashed.\n";
    if (result.resumable) {
        const std::uint64_t left = report.possible.value_or(0) - result.tally.cases;
        const std::uint64_t done = std::max<std::uint64_t>(result.tally.cases - result.resumed, 1);
        const auto time = std::chrono::ceil<std::chrono::seconds>(
            scaled(result.elapsed, static_cast<double>(left) / static_cast<double>(done)));
        text += fmt::format("{} are still to be tried; the same command goes on from here, and needs about {}\n",
                            plural(left, report.noun), format_duration(time));
    }
    return text;
}

}  // namespace gavel::cli
