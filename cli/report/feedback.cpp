#include <fmt/core.h>

#include <map>
#include <set>

#include "checker/support/hash.h"
#include "checker/support/interrupt.h"
#include "cli/report/markup.h"
#include "cli/report/reports.h"
#include "cli/report/wording.h"

namespace gavel::embedded {
extern const std::string_view feedback_page, page_style;
}  // namespace gavel::embedded

// A program can copy a secret test into its output, its stderr and its exit status, and the judge's messages quote
// all three. So of a secret test a page shows only the figures, and what the checker wrote for the contestant.
namespace gavel::cli {
namespace {

constexpr std::string_view feedback_signature = R"(<meta name="generator" content="Gavel feedback">)";

std::string verdict_badge(Verdict verdict) {
    return fmt::format(R"(<span class="badge {0}">{0}</span> <span class="words">{1}</span>)", to_string(verdict),
                       in_words(verdict));
}

std::string text_block(std::string_view title, std::string_view text) {
    if (trim(text).empty()) return "";
    return fmt::format("<figure><figcaption>{}</figcaption><pre>\n{}</pre></figure>\n", title, escape_markup(text));
}

std::string excerpt_block(std::string_view title, const Excerpt& excerpt) {
    const MarkedText text = split_at_mark(excerpt);
    return fmt::format("<figure><figcaption>{}</figcaption><pre>\n{}{}{}</pre></figure>\n", title,
                       escape_markup(text.before), excerpt.mark ? "<mark>" + escape_markup(text.token) + "</mark>" : "",
                       escape_markup(text.after));
}

std::string sample_section(const Test& test, const TestResult& result) {
    std::string html = fmt::format("<h3>{}: {}</h3>\n<p class=\"why\">{}</p>\n", escape_markup_line(test.name),
                                   in_words(result.verdict), escape_markup(result.message));
    if (!result.evidence) return html;
    const Evidence& evidence = *result.evidence;
    if (!evidence.transcript.empty()) {
        html += text_block("Transcript (&lt; judge, &gt; your program)", evidence.transcript);
    } else {
        html += excerpt_block("Input", evidence.input) + "<div class=\"pair\">" +
                excerpt_block("Expected", evidence.expected) + excerpt_block("Your output", evidence.received) +
                "</div>";
    }
    return html + text_block("Standard error", evidence.errors);
}

std::string explanation_section(const BatchResult& batch, const std::optional<Explanation>& found) {
    if (!found || found->summary.empty()) return "";
    const Test& test = batch.problem->tests[found->test];
    return fmt::format("<h3>Likely cause, on {}</h3>\n<p class=\"why\">{}</p>\n{}", escape_markup_line(test.name),
                       escape_markup(test.sample ? found->sentence : found->summary),
                       text_block(fmt::format("Line {}", found->line), found->code));
}

std::string groups_table(const Outcome& outcome) {
    std::string rows;
    for (const GroupResult& group : outcome.groups) {
        rows += fmt::format("<tr><td>{}</td><td>{}</td><td class=\"number\">{}</td></tr>\n",
                            escape_markup_line(group.name), group.verdict ? verdict_badge(*group.verdict) : "skipped",
                            format_score(group.score, group.max_score));
    }
    if (rows.empty()) return "";
    return R"(<h3>Groups</h3><table class="list"><tr><th>Group</th><th>Verdict</th><th class="number">Score</th></tr>)" +
           rows + "</table>\n";
}

void write_tests(AtomicFile& file, const BatchResult& batch, const SubmissionResult& submission) {
    constexpr std::size_t most_samples = 5;
    std::size_t samples = 0;
    for (const TestRecord& record : submission.tests) {
        const bool students_fault = record.verdict != Verdict::AC && record.verdict != Verdict::JE;
        if (students_fault && batch.test_of(record).sample && ++samples <= most_samples) {
            file.write(sample_section(batch.test_of(record), batch.details(record)));
        }
    }
    file.write(R"(<h3>Tests</h3><table class="list"><tr><th>Test</th><th>Verdict</th><th class="number">Time</th>)"
               R"(<th class="number">Memory</th></tr>)");
    for (const TestRecord& record : submission.tests) {
        const std::string message = record.verdict == Verdict::JE ? "" : batch.details(record).team_message;
        file.write(
            fmt::format("\n<tr><td>{}</td><td>{}{}</td><td class=\"number\">{}</td><td class=\"number\">{}</td></tr>",
                        escape_markup_line(batch.test_of(record).name), verdict_badge(record.verdict),
                        message.empty() ? "" : "<p class=\"why\">" + escape_markup(trim(message)) + "</p>",
                        format_duration(record.cpu), format_size(record.memory)));
    }
    file.write("</table>\n");
}

void write_submission(AtomicFile& file, const BatchResult& batch, const SubmissionResult& submission) {
    const Outcome& outcome = submission.outcome;
    const Path path = submission.path;
    file.write(
        fmt::format("<section class=\"card\">\n<h2>{}</h2>\n<p class=\"lead\">{} &middot; {} of {} passed{}</p>\n"
                    "<p class=\"muted\">Time limit {}, memory limit {}</p>\n",
                    escape_markup_line((path.has_filename() ? path : path.parent_path()).filename().string()),
                    verdict_badge(outcome.verdict), format_count(submission.count(Verdict::AC)),
                    plural(batch.problem->tests.size(), "test"),
                    outcome.score ? " &middot; score " + format_score(outcome.score, outcome.max_score) : "",
                    format_duration(submission.limits.cpu), format_size(submission.limits.memory)));
    if (submission.has_judge_fault()) {
        file.write("<p class=\"why\">The judge could not finish grading this. Please ask your teacher.</p>\n");
    }
    if (outcome.verdict == Verdict::CE) file.write(text_block("Why", outcome.message));
    file.write(text_block("Compiler", batch.compile_log(submission)));
    file.write(explanation_section(batch, submission.explanation) + groups_table(outcome));
    if (!submission.tests.empty()) write_tests(file, batch, submission);
    file.write("</section>\n");
}

// A name that every file system and mail program takes, in any script.
std::string plain_page_name(const std::string& student) {
    constexpr std::size_t longest = 150;
    std::string name = printable_line(student.substr(0, longest));
    for (char& c : name) {
        if (std::string_view(R"(/\:*?"<>|)").find(c) != std::string_view::npos) c = '_';
    }
    name = valid_utf8(name.substr(0, longest));
    return name.empty() || name.find_first_of(".- ") == 0 ? '_' + name : name;
}

std::map<std::string, Path> page_paths(const BatchResult& batch, const Path& folder) {
    std::map<std::string, std::set<std::string>> claims;
    for (const auto& each : batch.submissions) claims[lower_case(plain_page_name(each.student))].insert(each.student);
    std::map<std::string, Path> paths;
    for (const SubmissionResult& each : batch.submissions) {
        std::string name = plain_page_name(each.student);
        if (claims[lower_case(name)].size() > 1) name += '-' + Hasher().add(each.student).hex().substr(0, 12);
        const Path& path = paths[each.student] = folder / (name + ".html");
        if (fs::exists(path) && !contains(Blob::open(path).head(kibibytes(1)), feedback_signature)) {
            throw InputError(path.string() +
                             " is not a feedback page, and will not be replaced; choose another folder");
        }
    }
    return paths;
}

}  // namespace

void write_feedback_pages(const BatchResult& batch, const Path& folder) {
    std::map<std::string, std::vector<const SubmissionResult*>> by_student;
    for (const SubmissionResult& each : batch.submissions) by_student[each.student].push_back(&each);
    make_folder(folder);
    for (const auto& page : page_paths(batch, folder)) {
        throw_if_interrupted();
        AtomicFile file(page.second);
        const auto write_submissions = [&] {
            for (const SubmissionResult* each : by_student[page.first]) write_submission(file, batch, *each);
        };
        fill_page(file, embedded::feedback_page,
                  {{"signature", [&] { file.write(feedback_signature); }},
                   {"problem", [&] { file.write(escape_markup_line(batch.problem->name)); }},
                   {"student", [&] { file.write(escape_markup_line(page.first)); }},
                   {"style", [&] { file.write(embedded::page_style); }},
                   {"submissions", write_submissions}});
        file.commit();
    }
}

}  // namespace gavel::cli
