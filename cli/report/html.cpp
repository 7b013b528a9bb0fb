#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "checker/support/hash.h"
#include "checker/support/interrupt.h"
#include "cli/console.h"
#include "cli/report/feedback_summary.h"
#include "cli/report/reports.h"
#include "cli/report/template.h"
#include "cli/report/wording.h"

namespace gavel::embedded {
extern const std::string_view report_page, report_style;
extern const std::string_view report_view_script, report_plot_script, report_details_script, report_summary_script,
    report_grid_script;
}  // namespace gavel::embedded

namespace gavel::cli {
namespace {

// For inputs and outputs, shared evenly among the submissions. A browser is slow to open much more.
constexpr Bytes evidence_budget = mebibytes(16);

// With no "<" in it, nothing can end the script element that holds it.
std::string script_safe(const Json& value) {
    return replace_all(to_text(value), "<", "\\u003c");
}

// The bulky values, each written once, in an array that ends the page and is parsed only when details are asked for.
class Pool {
public:
    // The value's place in the array.
    std::size_t add(const Json& value) {
        const std::string text = script_safe(value);
        const auto [entry, is_new] = places_.try_emplace(Hasher().add(text).hex().substr(0, 32), places_.size() + 1);
        if (is_new) {
            values_.append(",\n" + text);
            size_.count += text.size();
        }
        return entry->second;
    }

    std::size_t add_text(std::string_view text) { return text.empty() ? 0 : add(revealed(text)); }
    Bytes size() const { return size_; }

    // Each after a comma, as the array starts with a null.
    const Blob& values() const { return values_; }

private:
    Blob values_ = Blob::scratch({UINT64_MAX});
    std::map<std::string, std::size_t> places_;
    Bytes size_;
};

std::size_t pool_excerpt(Pool& pool, const Excerpt& excerpt) {
    const MarkedText text = split_at_mark(excerpt);
    return pool.add({{"before", revealed(text.before)},
                     {"token", excerpt.mark ? Json(revealed(text.token)) : Json()},
                     {"after", revealed(text.after)},
                     {"size", excerpt.file_size.count}});
}

std::size_t pool_details(Pool& pool, const TestResult& result, bool with_evidence) {
    constexpr std::size_t brief = 200;
    Json details = Json::object();
    const auto add_message = [&](const char* key, std::string_view message) {
        if (!message.empty()) details[key] = revealed(with_evidence ? message : first_bytes(message, brief));
    };
    add_message("message", result.message);
    add_message("teamMessage", result.team_message);
    if (result.evidence) add_message("arguments", format_arguments(*result.evidence));
    if (result.score) details["score"] = format_points(*result.score);
    if (result.multiplier) details["multiplier"] = *result.multiplier;
    if (result.evidence && result.evidence->sent_nothing()) details["silence"] = nothing_flushed;
    if (result.evidence && with_evidence) {
        details["input"] = pool_excerpt(pool, result.evidence->input);
        details["expected"] = pool_excerpt(pool, result.evidence->expected);
        details["received"] = pool_excerpt(pool, result.evidence->received);
        details["errors"] = pool.add_text(result.evidence->errors);
        if (!result.evidence->call.empty()) details["trace"] = pool.add_text(result.evidence->trace);
        details["transcript"] = pool.add_text(result.evidence->transcript);
    } else if (result.evidence) {
        details["omitted"] = true;
    }
    return details.empty() ? 0 : pool.add(details);
}

// The order of the fields is that of readCell() in view.js.
Json cells_of(Pool& pool, const BatchResult& batch, const SubmissionResult& submission) {
    const Bytes allowed = pool.size() + Bytes{evidence_budget.count / batch.submissions.size()};
    const TestRecord* const first_failure = submission.first_failure();
    Json cells = Json::array();
    for (const TestRecord& record : submission.tests) {
        const bool with_evidence = &record == first_failure || pool.size() < allowed;
        cells.push_back({record.test, to_string(record.verdict), record.cpu.count(), record.wall.count(),
                         record.memory.kib(),
                         (record.borderline ? 1 : 0) + (record.stored ? 2 : 0) + (record.idle ? 4 : 0),
                         pool_details(pool, batch.details(record), with_evidence)});
        if (const auto share = partial_share(batch, record)) cells.back().push_back(*share);
    }
    return cells;
}

Json row_of(Pool& pool, const BatchResult& batch, const SubmissionResult& submission) {
    const Outcome& outcome = submission.outcome;
    Json row{{"student", printable_line(submission.student)},
             {"path", printable_line(submission.path)},
             {"language", printable_line(submission.language)},
             {"worker", printable_line(submission.worker)},
             {"verdict", to_string(outcome.verdict)},
             {"message", printable(outcome.message)},
             {"luck", printable(submission.luck.value_or(""))},
             {"score", outcome.score.value_or(0)},
             {"scoreText", format_score(outcome.score, outcome.max_score)},
             {"cpuLimit", submission.limits.cpu.count()},
             {"memoryLimit", submission.limits.memory.kib()},
             {"groups", Json::array()},
             {"cells", cells_of(pool, batch, submission)},
             {"log", pool.add_text(first_bytes(batch.compile_log(submission), kibibytes(16).count))},
             {"hints", Json::array()}};
    for (const std::string& hint : submission.hints) row["hints"].push_back(printable(hint));
    for (const GroupResult& group : outcome.groups) {
        row["groups"].push_back({{"name", printable_line(group.name)},
                                 {"verdict", group.verdict ? to_string(*group.verdict) : ""},
                                 {"score", format_score(group.score, group.max_score)},
                                 {"needs", printable_line(format_needs(group))}});
    }
    if (const auto& found = submission.explanation) {
        row["explanation"] = {
            {"test", found->test}, {"sentence", printable(found->sentence)}, {"code", printable(found->code)}};
    }
    return row;
}

Json overview_of(const BatchResult& batch) {
    const Problem& problem = *batch.problem;
    Json overview{{"scored", problem.rules.scored}, {"interactive", problem.rules.interactor.has_value()},
                  {"tests", Json::array()},         {"publicNames", Json::array()},
                  {"skipped", Json::array()},       {"absent", Json::array()}};
    const PublicNames names(problem);
    for (std::size_t test = 0; test < problem.tests.size(); ++test) {
        overview["tests"].push_back(printable_line(problem.tests[test].name));
        overview["publicNames"].push_back(problem.tests[test].sample ? "" : names.of(test));
    }
    for (const Group& group : problem.groups) {
        const std::string name = names.of_group(group.name);
        overview["publicGroups"][printable_line(group.name)] = name == group.name ? "" : name;
    }
    for (const Skipped& file : batch.skipped) {
        overview["skipped"].push_back({{"path", printable_line(file.path)},
                                       {"reason", printable_line(file.reason)},
                                       {"student", printable_line(file.student)}});
    }
    for (const std::string& student : batch.absent_students) overview["absent"].push_back(printable_line(student));
    for (const Verdict verdict :
         {Verdict::AC, Verdict::WA, Verdict::TLE, Verdict::MLE, Verdict::OLE, Verdict::RTE, Verdict::CE, Verdict::JE}) {
        overview["verdicts"][std::string(to_string(verdict))] = in_words(verdict);
    }
    return overview;
}

}  // namespace

void write_html_report(const BatchResult& batch, const Path& path) {
    Pool pool;
    Words rows;
    for (const SubmissionResult& each : batch.submissions) {
        throw_if_interrupted();
        rows.push_back(script_safe(row_of(pool, batch, each)));
    }
    using namespace embedded;
    const std::string page =
        render_page(report_page, {{"title", printable_line(batch.problem->name) + ": results"},
                                  {"problem", printable_line(batch.problem->name)},
                                  {"conditions", format_conditions(batch)},
                                  {"style", report_style},
                                  {"rows", join(rows, ",\n")},
                                  {"overview", script_safe(overview_of(batch))},
                                  {"script", std::array{report_view_script, report_plot_script, report_details_script,
                                                        report_summary_script, report_grid_script}}});
    // The pool may be too large to hold in memory, so it is put in as the page is written.
    const std::size_t pool_end = page.rfind("]</script>");
    AtomicFile file(path);
    file.write(std::string_view(page).substr(0, pool_end));
    pool.values().write_to(file);
    file.write(page.substr(pool_end));
    file.commit();
}

}  // namespace gavel::cli
