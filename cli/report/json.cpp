#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/report/class_list.h"
#include "cli/report/json_forms.h"
#include "cli/report/reports.h"

namespace gavel::cli {
namespace {

Json limits_json(const Limits& limits) {
    return {{"cpu_ms", in_milliseconds(limits.cpu)},
            {"memory_kib", limits.memory.kib()},
            {"output_kib", limits.output.kib()}};
}

Json record_json(const BatchResult& batch, const TestRecord& record) {
    TestResult result = batch.details(record);
    result.stored = record.stored;
    return test_json(batch.test_of(record).name, result);
}

Json groups_json(const Outcome& outcome) {
    Json groups = Json::array();
    for (const GroupResult& group : outcome.groups) {
        groups.push_back({{"name", group.name},
                          {"verdict", or_null(group.verdict)},
                          {"score", or_null(group.score)},
                          {"max_score", or_null(group.max_score)}});
    }
    return groups;
}

Json first_failure_json(const BatchResult& batch, const SubmissionResult& submission) {
    const TestRecord* const failure = submission.first_failure();
    if (failure == nullptr) return {};
    Json json = failure_json(batch.details(*failure));
    json["test"] = batch.test_of(*failure).name;
    json["excerpted"] = json["truncated"].get<bool>();
    return json;
}

Json explained_test_json(const BatchResult& batch, const std::optional<Explanation>& explanation) {
    if (!explanation) return {};
    Json explained{{"test", batch.problem->tests[explanation->test].name}};
    explained.update(explanation_json(explanation));
    return explained;
}

Json submission_json(const BatchResult& batch, const SubmissionResult& submission) {
    return {{"path", submission.path},
            {"student", submission.student},
            {"language", submission.language},
            {"verdict", to_string(submission.outcome.verdict)},
            {"message", submission.outcome.message},
            {"score", or_null(submission.outcome.score)},
            {"max_score", or_null(submission.outcome.max_score)},
            {"passed", submission.count(Verdict::AC)},
            {"cpu_ms", in_milliseconds(submission.most_cpu())},
            {"memory_kib", submission.most_memory().kib()},
            {"limits", limits_json(submission.limits)},
            {"worker", or_null(submission.worker)},
            {"isolation", to_string(submission.isolation.value_or(batch.isolation))},
            {"compile_log", batch.compile_log(submission)},
            {"groups", groups_json(submission.outcome)},
            {"failure", first_failure_json(batch, submission)},
            {"hints", submission.hints},
            {"luck", or_null(submission.luck)},
            {"explanation", explained_test_json(batch, submission.explanation)}};
}

Json batch_json(const BatchResult& batch) {
    const Problem& problem = *batch.problem;
    Json limits = limits_json(limits_for(problem.rules, ""));
    limits["time_stated"] = problem.time_limit_stated;
    limits["time_scaled"] = problem.time_limit_scaled;
    limits["unscaled_cpu_ms"] = in_milliseconds(problem.rules.limits.cpu);
    limits["memory_stated"] = problem.memory_limit_stated;
    return {{"schema", 1},
            {"problem", problem.name},
            {"isolation", to_string(batch.isolation)},
            {"sanitized", problem.rules.sanitize},
            {"test_count", problem.tests.size()},
            {"limits", limits},
            {"understood_as", batch.understood_as},
            {"absent_students", batch.absent_students},
            {"skipped", skipped_json(batch.skipped)}};
}

// The object's text, left open inside one more field, which is an array.
std::string opening(const Json& object, std::string_view array) {
    std::string text = to_text(object);
    text.back() = ',';
    return text.append("\"").append(array).append("\":[");
}

}  // namespace

Json batch_to_json(const BatchResult& batch) {
    Json document = batch_json(batch);
    for (const SubmissionResult& submission : batch.submissions) {
        Json entry = submission_json(batch, submission);
        entry["tests"] = Json::array();
        for (const TestRecord& test : submission.tests) entry["tests"].push_back(record_json(batch, test));
        document["submissions"].push_back(std::move(entry));
    }
    return document;
}

void print_json_report(const BatchResult& batch) {
    std::string text = opening(batch_json(batch), "submissions");
    const auto add = [&](bool is_first, const std::string& item) {
        text.append(is_first ? "" : ",").append(item);
        if (text.size() > kibibytes(64).count) print(std::exchange(text, {}));
    };
    for (const SubmissionResult& submission : batch.submissions) {
        add(&submission == batch.submissions.data(), opening(submission_json(batch, submission), "tests"));
        for (const TestRecord& test : submission.tests) {
            add(&test == submission.tests.data(), to_text(record_json(batch, test)));
        }
        text += "]}";
    }
    print(text + "]}\n");
}

}  // namespace gavel::cli
