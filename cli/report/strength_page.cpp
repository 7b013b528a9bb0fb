#include <fmt/core.h>

#include "cli/report/markup.h"
#include "cli/report/strength_report.h"
#include "cli/report/wording.h"

namespace gavel::embedded {
extern const std::string_view strength_page;
extern const std::string_view page_style;
}  // namespace gavel::embedded

namespace gavel::cli {
namespace {

std::string blob_figure(std::string_view caption, const Blob& blob) {
    constexpr Bytes most = kibibytes(2);
    return fmt::format("<figure><figcaption>{}</figcaption><pre>{}{}</pre></figure>", caption,
                       escape_markup(blob.head(most)),
                       blob.size() > most ? "... (" + format_size(blob.size()) + " in all)" : "");
}

std::string failure_card(const std::string& heading, const std::string& detail, const CaseResult& failure) {
    const std::string_view verdict = to_string(failure.result.verdict);
    return fmt::format(
        R"(<section class="card"><h2><span class="badge {0}">{0}</span> {1}</h2>{2}<p class="why">{3}</p><div class="pair">{4}{5}{6}</div></section>)"
        "\n",
        verdict, escape_markup_line(heading), detail, escape_markup(failure.result.message),
        blob_figure("Input", failure.test.input), blob_figure("Expected", failure.test.answer),
        blob_figure("Received", failure.output));
}

std::string gap_card(const Gap& gap, std::string_view doubt) {
    std::string heading = gap.program;
    std::string detail;
    if (gap.mutation) {
        heading += fmt::format(":{}: {}", gap.mutation->line, gap.mutation->change);
        detail = fmt::format("<figure><pre><del>- {}</del>\n<ins>+ {}</ins></pre></figure>",
                             escape_markup_line(gap.mutation->before), escape_markup_line(gap.mutation->after));
    }
    if (!gap.added.empty())
        detail += fmt::format(R"(<p class="note">Closed by {}</p>)", escape_markup_line(gap.added.filename().native()));
    return failure_card(heading + std::string(doubt), detail, gap.failure);
}

std::string bounds_card(const std::vector<BoundReport>& bounds) {
    std::string rows;
    for (const BoundReport& bound : bounds) {
        const bool is_closed = bound.reached || !bound.added.empty();
        rows +=
            fmt::format(R"(<tr><td>{}</td><td>{}</td><td>{}</td><td><span class="badge {}">{}</span></td></tr>)"
                        "\n",
                        escape_markup_line(bound.text), bound.is_upper ? "upper" : "lower",
                        bound.group.empty() ? "all tests" : escape_markup_line(bound.group), is_closed ? "AC" : "WA",
                        bound.reached ? "reached"
                        : is_closed   ? "added"
                                      : "not reached");
    }
    if (rows.empty()) return "";
    return R"(<section class="card"><h2>Bounds</h2><table class="list"><tr><th>Bound</th><th>Side</th><th>Group</th><th>Tests</th></tr>)" +
           rows + "</table></section>\n";
}

std::string source_row(std::size_t number, std::string_view code, const MutatedSource::Line& line) {
    Words notes;
    if (!line.gaps.empty()) notes.push_back("gap: " + join(line.gaps, ", "));
    if (line.missed) notes.emplace_back("no test runs all of it");
    if (!line.undecided.empty()) notes.push_back("undecided: " + join(line.undecided, ", "));
    if (line.caught > 0) notes.push_back(fmt::format("{} caught", line.caught));
    const char* const kind = !line.gaps.empty()        ? "gap"
                             : line.missed             ? "missed"
                             : !line.undecided.empty() ? "undecided"
                             : line.caught > 0         ? "caught"
                                                       : "plain";
    if (code.ends_with('\r')) code.remove_suffix(1);
    return fmt::format(R"(<tr class="{}"><td class="number">{}</td><td><code>{}</code></td><td>{}</td></tr>)"
                       "\n",
                       kind, number, escape_markup(code), escape_markup_line(join(notes, "; ")));
}

std::string source_card(const MutatedSource& source) {
    std::string rows;
    std::size_t number = 0;
    for (const std::string_view code : split(source.text, '\n')) {
        const auto line = source.lines.find(++number);
        rows += source_row(number, code, line != source.lines.end() ? line->second : MutatedSource::Line{});
    }
    return fmt::format(R"(<section class="card"><h2>{}</h2><table class="source">{}</table></section>)"
                       "\n",
                       escape_markup_line(source.path), rows);
}

std::string strength_summary(const StrengthReport& report) {
    Words lines{"Mutants: " + format_counts(report.mutants)};
    if (report.submissions.tried > 0) lines.push_back("Submissions: " + format_counts(report.submissions));
    lines.push_back(report.no_inputs.empty()
                        ? fmt::format("Searched {} with seed {}", plural(report.cases, "case"), report.seed)
                        : "No valid input can be made: " + report.no_inputs);
    if (report.isolation) lines.push_back(fmt::format("Isolation: {}", to_string(*report.isolation)));
    for (const std::string& what : report.unchecked) lines.push_back("Not checked: " + what);
    if (!report.not_added.empty()) lines.push_back("Not added: " + report.not_added);
    if (report.interrupted) lines.emplace_back("The run was interrupted");
    if (report.fault) lines.push_back("The run failed: " + *report.fault);
    for (const AddedTest& test : report.added)
        lines.push_back(fmt::format("Added {}, which {}", test.input.filename().native(), test.reason));
    std::string items;
    for (const std::string& line : lines) items += "<li>" + escape_markup(line) + "</li>\n";
    return items;
}

}  // namespace

void write_strength_page(const StrengthReport& report, const Path& path) {
    AtomicFile file(path);
    const auto findings = [&] {
        for (const Disagreement& each : report.disagreements)
            file.write(failure_card(each.program + ", a solution, fails on a valid input", "", each.failure));
        for (const Gap& gap : report.gaps) file.write(gap_card(gap, ""));
        for (const Gap& gap : report.guesses) file.write(gap_card(gap, " (if this input is valid)"));
        file.write(bounds_card(report.bounds));
        for (const MutatedSource& source : report.sources) file.write(source_card(source));
        if (report.spare_tests.empty()) return;
        file.write(fmt::format(
            R"(<section class="card"><h2>Spare tests</h2><p>These caught nothing that others do not: {}</p></section>)",
            escape_markup_line(join(report.spare_tests, ", "))));
    };
    fill_page(file, embedded::strength_page,
              {{"problem", [&] { file.write(escape_markup_line(report.problem->name)); }},
               {"style", [&] { file.write(embedded::page_style); }},
               {"headline", [&] { file.write(escape_markup_line(strength_headline(report))); }},
               {"summary", [&] { file.write(strength_summary(report)); }},
               {"findings", findings}});
    file.commit();
}

}  // namespace gavel::cli
