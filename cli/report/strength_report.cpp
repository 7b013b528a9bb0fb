#include "cli/report/strength_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/support/manifest.h"
#include "cli/report/evidence_text.h"
#include "cli/report/wording.h"

namespace gavel::cli {
namespace {

// A long line is shown from a little before its first change.
std::string format_changed_line(const ChangedLine& line, const std::string& number) {
    constexpr std::size_t widest = 200;
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(line.before, line.after).in1 - line.before.begin());
    const std::size_t start = same < widest * 3 / 4 ? 0 : character_start(line.before, same - widest / 4);
    const auto side = [&](std::string_view sign, std::string_view text, Style style) {
        return fmt::format("  {} {}{}{}{}\n", styled(sign, style), number, start > 0 ? "..." : "",
                           printable_line(first_bytes(text.substr(start), widest)),
                           text.size() > start + widest ? "..." : "");
    };
    return side("-", line.before, Style::good) + side("+", line.after, Style::bad);
}

std::string format_changed_lines(const std::vector<ChangedLine>& lines) {
    constexpr std::size_t most_shown = 5;
    std::string text;
    Words rest;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const std::string number = std::to_string(lines[at].number);
        if (at < most_shown) {
            text += format_changed_line(lines[at], lines.size() > 1 ? number + ": " : "");
        } else {
            rest.push_back(number);
        }
    }
    if (rest.empty()) return text;
    return text + fmt::format("  and line{} {}\n", rest.size() > 1 ? "s" : "", join(rest, ", "));
}

std::string format_gap_heading(const Counterexample& gap, std::string_view word) {
    const std::string start = fmt::format("{}  {}", styled(word, Style::bad), printable_line(gap.program));
    const std::string verdict = styled(gap.failure.result.verdict);
    const char* const lets_through = gap.fails_a_test ? "loses less than it should" : "passes every test";
    if (!gap.mutation) return fmt::format("{} {}, and gets {} here\n", start, lets_through, verdict);
    const SourceChange& change = *gap.mutation;
    return fmt::format("{}:{}  {}  {}\n", start, change.line(), printable_line(change.change), verdict) +
           format_changed_lines(change.lines);
}

// An input is shown once, with the first program that fails on it.
std::string format_gaps(const std::vector<Counterexample>& gaps, std::string_view word) {
    std::map<std::string, std::string> first_with_input;
    std::string text;
    for (const Counterexample& gap : gaps) {
        text += format_gap_heading(gap, word);
        const std::string place = gap.program + (gap.mutation ? fmt::format(":{}", gap.mutation->line()) : "");
        const auto [first, is_new] = first_with_input.try_emplace(fingerprint(gap.failure.test.input), place);
        text += is_new ? format_evidence(gap.failure.result) + format_head("saved", shown_path(gap.saved), 1)
                       : format_head("input", "the same as for " + first->second, 1);
        text += '\n';
    }
    return text;
}

std::string format_stored_failure(const StrengthReport& report, const Counterexample& failure) {
    const Test& test = *std::ranges::find(report.problem->tests, failure.saved.string(), &Test::input);
    const TestResult& result = failure.failure.result;
    const bool has_answer = result.verdict == Verdict::WA && !test.answer.empty();
    return fmt::format("{}  {} gets {} on the stored test {}\n", styled("A solution fails", Style::bad),
                       printable_line(failure.program), styled(result.verdict), printable_line(test.name)) +
           format_evidence(result) + (has_answer ? format_head("answer", shown_path(test.answer), 1) : "");
}

std::string format_disagreements(const StrengthReport& report) {
    std::string text;
    for (const Counterexample& each : report.disagreements) {
        const TestResult& result = each.failure.result;
        text += each.on_stored_test
                    ? format_stored_failure(report, each)
                    : fmt::format("{}  {} {}\n{}", styled("Hole", Style::bad), printable_line(each.program),
                                  printable_line(describe_hole(report, each)), format_evidence(result));
        if (!result.evidence) text += format_head_of_whole("input", each.failure.test.input, 8);
        text += format_head("saved", shown_path(each.saved), 1) + '\n';
    }
    return text;
}

std::string format_unreached(const StrengthReport& report) {
    std::string text;
    for (const auto& [group, bounds] : unreached_by_group(report.bounds))
        text += fmt::format("  {}{}{}\n", printable_line(group), group.empty() ? "" : ": ", printable_line(bounds));
    return text.empty() ? "" : fmt::format("{}\n{}\n", styled("No test reaches", Style::caution), text);
}

std::string format_some(const Words& names) {
    constexpr std::size_t most = 5;
    const std::string first =
        join({names.begin(), names.begin() + static_cast<std::ptrdiff_t>(std::min(most, names.size()))}, ", ");
    return printable_line(names.size() > most ? fmt::format("{} and {} more", first, names.size() - most) : first);
}

std::string format_strength_totals(const StrengthReport& report) {
    std::vector<Words> rows{{"mutants", format_counts(report.mutants)}};
    if (report.mutants.untried > 0)
        rows.back().back() += fmt::format("; {} left for another run", format_count(report.mutants.untried));
    if (report.submissions.tried > 0) rows.push_back({"submissions", format_counts(report.submissions)});
    if (!report.undecided_submissions.empty()) rows.push_back({"undecided", format_some(report.undecided_submissions)});
    const auto reached = static_cast<std::size_t>(std::ranges::count(report.bounds, true, &BoundReport::reached));
    rows.push_back({"bounds", report.bounds.empty() ? "none known"
                                                    : fmt::format("{} of {} reached", reached, report.bounds.size())});
    if (report.cases > 0)
        rows.push_back({"search", fmt::format("{}, seed {}", plural(report.cases, "case"), report.seed)});
    if (report.set_aside > 0)
        rows.push_back(
            {"set aside", plural(report.set_aside, "input") + " that a solution fails; none becomes a test"});
    for (const std::string& ground : report.rests_on) rows.push_back({"rests on", printable_line(ground)});
    if (!report.spare_tests.empty())
        rows.push_back({"spare tests", format_some(report.spare_tests) + " caught nothing that others do not"});
    if (report.isolation) rows.push_back({"isolation", std::string(to_string(*report.isolation))});
    for (const std::string& what : report.unchecked) rows.push_back({"not checked", printable_line(what)});
    for (Words& row : rows) row.front() = styled(row.front(), Style::dim);
    return format_table(rows, "ll", "  ");
}

std::string strength_advice(const StrengthReport& report, bool was_adding) {
    if (report.answers_in_doubt)
        return "Mend the solution, the answer or the validator first. Until then nothing is added.\n";
    if (!report.guesses.empty()) {
        return fmt::format(
            "The gaps above are unconfirmed and count as undecided, because {}.\n"
            "To confirm them, give --spec SPEC, which gavel infer can draft.\n",
            printable(report.no_inputs));
    }
    if (!report.no_inputs.empty()) {
        return fmt::format(
            "No valid input can be made: {}.\nSo the {} only counted. Give --spec SPEC, which gavel infer can draft.\n",
            printable(report.no_inputs),
            report.mutants.undecided + report.submissions.undecided == 1 ? "survivor is" : "survivors are");
    }
    if (!report.has_open_gaps() || report.interrupted || report.fault) return "";
    if (!report.not_added.empty()) return "Not added: " + printable(report.not_added) + '\n';
    return was_adding ? "No valid input that all solutions pass was found for what is left.\n"
                      : "Run it again with --add to write the missing tests.\n";
}

}  // namespace

std::string shown_path(const Path& path) {
    if (path.empty()) return "";
    const Path near = path.lexically_proximate(fs::current_path());
    return near.native().starts_with("..") ? path : near;
}

Exit strength_exit_status(const StrengthReport& report) {
    if (report.interrupted) return Exit::interrupted;
    if (report.fault) return Exit::judge_fault;
    if (report.has_failed()) return Exit::failed;
    return report.is_complete() ? Exit::passed : Exit::judge_fault;
}

std::string format_counts(const SuspectCounts& counts) {
    return fmt::format(
        "{} tried: {} caught, {}, {} undecided{}{}", format_count(counts.tried), format_count(counts.caught),
        plural(counts.gaps, "gap"), format_count(counts.undecided),
        counts.stopped > 0 ? fmt::format(" ({} stopped early for being slow)", format_count(counts.stopped)) : "",
        counts.not_built > 0 ? fmt::format(", {} not built", format_count(counts.not_built)) : "");
}

std::string describe_hole(const StrengthReport& report, const Counterexample& hole) {
    const Verdict verdict = hole.failure.result.verdict;
    const char* const input = report.no_inputs.empty() ? "a valid input" : "an input that may be invalid";
    // A checker may reject the reference's own answer.
    if (verdict == Verdict::WA && !report.reference.empty() && Path(hole.program).filename() != report.reference)
        return fmt::format("disagrees with {} on {}", report.reference, input);
    return fmt::format("gets {} on {}", to_string(verdict), input);
}

std::string strength_headline(const StrengthReport& report) {
    if (report.answers_in_doubt) return "A solution fails a stored test";
    const auto unreached = static_cast<std::size_t>(std::ranges::count(report.bounds, false, &BoundReport::reached));
    Words found;
    if (!report.gaps.empty()) found.push_back(plural(report.gaps.size(), "gap"));
    if (!report.guesses.empty()) found.push_back(plural(report.guesses.size(), "unconfirmed gap"));
    if (unreached > 0) found.push_back(plural(unreached, "unreached bound"));
    std::string headline = join(found, " and ");
    if (!report.added.empty()) {
        headline += fmt::format(", {}closed by {}", report.has_open_gaps() ? "partly " : "",
                                plural(report.added.size(), "new test"));
    }
    if (!report.disagreements.empty()) {
        return fmt::format("{} in the validator or a solution{}", plural(report.disagreements.size(), "hole"),
                           found.empty() ? "" : "; " + headline);
    }
    if (!found.empty()) return headline;
    return report.is_complete() ? "No gap found" : "Too little was checked to tell";
}

std::string format_strength(const StrengthReport& report, bool was_adding) {
    std::string text = format_disagreements(report) + format_gaps(report.gaps, "Gap") +
                       format_gaps(report.guesses, "A gap, if this input is valid") + format_unreached(report);
    for (const AddedTest& test : report.added)
        text += fmt::format("{}  {}\n  {}\n", styled("Added", Style::good), printable_line(shown_path(test.input)),
                            test.reason);
    if (!report.added.empty()) text += '\n';
    const Exit status = strength_exit_status(report);
    const Style style = status == Exit::failed ? Style::bad : report.is_complete() ? Style::good : Style::caution;
    return text +
           fmt::format("{}{}  {}, {}, {}\n", report.interrupted ? "Interrupted. " : "",
                       styled(strength_headline(report), style), printable_line(report.problem->name),
                       plural(report.problem->tests.size(), "test"), format_duration(report.elapsed)) +
           format_strength_totals(report) +
           (report.set_aside > 0
                ? "If the statement forbids a hole's input, mend the validator. If it does not, a solution is wrong.\n"
                : "") +
           strength_advice(report, was_adding);
}

}  // namespace gavel::cli
