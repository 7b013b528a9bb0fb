#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/report/strength_report.h"
#include "cli/report/template.h"

namespace gavel::embedded {
extern const std::string_view strength_page;
}  // namespace gavel::embedded

namespace gavel::cli {
namespace {

Json start_of_file(std::string_view caption, const Blob& blob) {
    constexpr Bytes most = kibibytes(2);
    return {
        {"caption", caption}, {"text", blob.head(most)}, {"size", blob.size() > most ? format_size(blob.size()) : ""}};
}

Json finding_card(const Counterexample& finding, std::string_view remark) {
    const auto& [number, test, result, output] = finding.failure;
    Json card{{"verdict", to_string(result.verdict)},
              {"program", finding.program},
              {"remark", remark},
              {"added", finding.added.filename().native()},
              {"message", result.message},
              {"files",
               {start_of_file("Input", test.input), start_of_file("Expected", test.answer),
                start_of_file("Received", output)}}};
    if (const std::optional<SourceChange>& mutation = finding.mutation)
        card.update({{"line", mutation->line},
                     {"change", mutation->change},
                     {"before", mutation->before},
                     {"after", mutation->after}});
    return card;
}

Json marked_lines(const MutatedSource& source) {
    Json rows = Json::array();
    for (std::string_view code : split(source.text, '\n')) {
        const auto found = source.lines.find(rows.size() + 1);
        const MutatedSource::Line line = found != source.lines.end() ? found->second : MutatedSource::Line{};
        Words notes;
        std::string kind;
        const auto mark = [&](const char* word, const std::string& note) {
            if (kind.empty()) kind = word;
            notes.push_back(note);
        };
        if (!line.gaps.empty()) mark("gap", "gap: " + join(line.gaps, ", "));
        if (line.missed) mark("missed", "no test runs all of it");
        if (!line.undecided.empty()) mark("undecided", "undecided: " + join(line.undecided, ", "));
        if (line.caught > 0) mark("caught", fmt::format("{} caught", line.caught));
        if (code.ends_with('\r')) code.remove_suffix(1);
        rows.push_back({{"kind", kind}, {"number", rows.size() + 1}, {"code", code}, {"notes", join(notes, "; ")}});
    }
    return rows;
}

}  // namespace

void write_strength_page(const StrengthReport& report, const Path& path) {
    Json page = strength_to_json(report);
    page.update({{"title", report.problem->name + ": strength of the tests"},
                 {"headline", strength_headline(report)},
                 {"interrupted", report.interrupted},
                 {"mutants", format_counts(report.mutants)},
                 {"submissions", report.submissions.tried > 0 ? format_counts(report.submissions) : ""},
                 {"spare_tests", join(report.spare_tests, ", ")}});
    for (const Counterexample& each : report.disagreements)
        page["findings"].push_back(finding_card(each, ", a solution, fails on a valid input"));
    for (const Counterexample& gap : report.gaps) page["findings"].push_back(finding_card(gap, ""));
    for (const Counterexample& gap : report.guesses)
        page["findings"].push_back(finding_card(gap, " (if this input is valid)"));
    for (std::size_t at = 0; at < report.bounds.size(); ++at) page["bounds"][at]["text"] = report.bounds[at].text();
    for (Json& test : page["added"]) test["name"] = Path(test["path"].get<std::string>()).filename().native();
    for (const MutatedSource& source : report.sources)
        page["sources"].push_back({{"path", source.path}, {"lines", marked_lines(source)}});
    write_file(path, render_page(embedded::strength_page, page));
}

}  // namespace gavel::cli
