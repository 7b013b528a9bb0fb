#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <tuple>

#include "checker/grade/evidence.h"
#include "checker/support/manifest.h"
#include "cli/report/page_parts.h"
#include "cli/report/strength_report.h"
#include "cli/report/template.h"

namespace gavel::embedded {
extern const std::string_view strength_page;
}  // namespace gavel::embedded

namespace gavel::cli {
namespace {

struct RankedGap {
    const Counterexample* gap = nullptr;
    bool is_guess = false;
    std::size_t exposed = 0;  // the programs whose gap has the same input
};

// A program that somebody wrote counts for more than a mutant, and so does an input that closes many gaps.
std::vector<RankedGap> ranked_gaps(const StrengthReport& report) {
    std::map<std::string, std::vector<RankedGap>> by_input;
    for (const auto* const list : {&report.gaps, &report.guesses}) {
        for (const Counterexample& gap : *list)
            by_input[fingerprint(gap.failure.test.input)].push_back({&gap, list == &report.guesses});
    }
    std::vector<RankedGap> ranked;
    for (const auto& [input, gaps] : by_input) {
        for (const RankedGap& each : gaps) ranked.push_back({each.gap, each.is_guess, gaps.size()});
    }
    std::ranges::stable_sort(ranked, {}, [](const RankedGap& each) {
        return std::tuple(each.gap->mutation.has_value(), SIZE_MAX - each.exposed,
                          each.gap->failure.test.input.size().count);
    });
    return ranked;
}

std::string line_anchor(std::size_t source, std::size_t line) {
    return fmt::format("source-{}-line-{}", source + 1, line);
}

// A checker marks no difference, so the first character that differs stands in for it.
Evidence with_difference(const CaseResult& failure) {
    Evidence evidence = *failure.result.evidence;
    if (failure.result.verdict != Verdict::WA || evidence.received.mark || !evidence.call.empty()) return evidence;
    const std::string answer = failure.test.answer.text();
    const std::string output = failure.output.text();
    if (answer.empty() || answer == output) return evidence;
    const auto shared = static_cast<std::size_t>(std::ranges::mismatch(answer, output).in1 - answer.begin());
    const std::size_t start = std::min(character_start(answer, shared), character_start(output, shared));
    evidence.expected = excerpt_of(failure.test.answer, start);
    evidence.received = excerpt_of(failure.output, start);
    return evidence;
}

Json finding_card(const StrengthReport& report, const Counterexample& finding, std::string_view remark) {
    const TestResult& result = finding.failure.result;
    Json detail = detail_of("", result.message);
    if (result.evidence) {
        add_evidence(detail, with_difference(finding.failure), Reader::judge);
    } else {
        add_excerpt_box(detail, "Input", excerpt_of(finding.failure.test.input));
    }
    Json card{{"verdict", to_string(result.verdict)},
              {"program", finding.program},
              {"remark", remark},
              {"saved", shown_path(finding.saved)},
              {"closed_by", finding.added.filename().native()},
              {"detail", detail}};
    if (const std::optional<SourceChange>& mutation = finding.mutation) {
        const auto source = std::ranges::find(report.sources, finding.program, &MutatedSource::path);
        Json lines = Json::array();
        for (const auto& [number, before, after] : mutation->lines) {
            lines.push_back({{"number", mutation->lines.size() > 1 ? fmt::format("{}: ", number) : ""},
                             {"before", revealed(before)},
                             {"after", revealed(after)}});
        }
        card["mutation"] = {
            {"line", mutation->line()},
            {"change", mutation->change},
            {"changed_lines", lines},
            {"link", line_anchor(static_cast<std::size_t>(source - report.sources.begin()), mutation->line())}};
    }
    return card;
}

Json marked_lines(const MutatedSource& source, std::size_t place, const std::vector<RankedGap>& ranked) {
    Json lines = source_lines(source.text);
    const auto mark = [&](std::size_t number, const char* kind, const std::string& note, const std::string& link = "") {
        if (number > lines.size()) return;
        Json& line = lines[number - 1];
        line.emplace("kind", kind);  // the gravest comes first
        line["anchor"] = line_anchor(place, number);
        line["notes"].push_back({{"text", note}, {"link", link}});
    };
    for (std::size_t rank = 1; rank <= ranked.size(); ++rank) {
        const Counterexample& gap = *ranked[rank - 1].gap;
        if (!gap.mutation || gap.program != source.path) continue;
        for (const ChangedLine& line : gap.mutation->lines)
            mark(line.number, "gap", fmt::format("gap {}: {}", rank, gap.mutation->change),
                 fmt::format("gap-{}", rank));
    }
    for (const auto& [number, line] : source.lines) {
        if (line.missed) mark(number, "missed", "no test runs all of it");
        if (!line.undecided.empty()) mark(number, "undecided", "undecided: " + join(line.undecided, ", "));
        if (line.caught > 0) mark(number, "caught", fmt::format("{} caught", line.caught));
    }
    return lines;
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
    page["set_aside"] = report.set_aside > 0 ? plural(report.set_aside, "input") : "";
    for (const Counterexample& each : report.disagreements) {
        Json card =
            finding_card(report, each,
                         each.on_stored_test ? ", a solution, fails a stored test" : ' ' + describe_hole(report, each));
        card["hole"] = !each.on_stored_test;
        page["findings"].push_back(card);
    }
    const std::vector<RankedGap> ranked = ranked_gaps(report);
    for (const auto& [gap, is_guess, exposed] : ranked) {
        Json card = finding_card(report, *gap, is_guess ? " (if this input is valid)" : "");
        card.update({{"rank", page["ranked"].size() + 1}, {"exposed", plural(exposed, "program")}});
        page["ranked"].push_back(card);
        page["findings"].push_back(card);
    }
    for (std::size_t at = 0; at < report.bounds.size(); ++at) page["bounds"][at]["text"] = report.bounds[at].text();
    for (Json& test : page["added"]) test["name"] = Path(test["path"].get<std::string>()).filename().native();
    for (std::size_t at = 0; at < report.sources.size(); ++at) {
        const MutatedSource& source = report.sources[at];
        page["sources"].push_back({{"path", source.path}, {"lines", marked_lines(source, at, ranked)}});
    }
    write_file(path, render_page(embedded::strength_page, page));
}

}  // namespace gavel::cli
