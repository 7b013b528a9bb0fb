#include "cluster/jobs/range_report.h"

#include "checker/cache/result_json.h"
#include "cluster/jobs/wire.h"

namespace gavel::cluster {
namespace {

// The case itself is sent, as a generator that ignores its seed would not make it again.
void send_case_result(const CaseResult& tried_case, Attempt& attempt) {
    attempt.add_record({{"number", tried_case.number},
                        {"answered", tried_case.test.answered},
                        {"result", result_to_json(tried_case.result)}});
    for (const Blob& file : {tried_case.test.input, tried_case.test.answer, tried_case.output}) {
        attempt.add_record({{"size", file.size().count}});
        file.for_each_chunk([&](std::string_view bytes) { attempt.add_record({{"bytes", bytes_to_json(bytes)}}); });
    }
}

json required_record(Delivery& delivery) {
    std::optional<json> record = delivery.next_record();
    if (!record) throw BadMessage("a report is cut short");
    return std::move(*record);
}

Blob read_blob(Delivery& delivery) {
    const Bytes size = size_at(required_record(delivery), "size");
    Blob blob = Blob::scratch(size);
    while (blob.size() < size) blob.append(text_at(required_record(delivery), "bytes"));
    return blob;
}

CaseResult read_case_result(Delivery& delivery, std::uint64_t first, std::uint64_t last,
                            const std::shared_ptr<const TestOptions>& options) {
    const json record = required_record(delivery);
    return {count_at(record, "number", first, last),
            {read_blob(delivery), read_blob(delivery), options, flag_at(record, "answered")},
            unpack_result(field(record, "result")),
            read_blob(delivery)};
}

}  // namespace

json pack_range(const CaseRange& range) {
    json value{{"first", range.first}, {"count", range.count}, {"keep_going", range.keep_going}};
    if (range.worst) value["worst"] = *range.worst;
    return value;
}

CaseRange unpack_range(const json& value) {
    CaseRange range{count_at(value, "first", 0, INT64_MAX), count_at(value, "count", 1, largest_range),
                    flag_at(value, "keep_going")};
    if (value.contains("worst")) range.worst = enum_at(value, "worst", Cost::memory);
    return range;
}

void send_range_report(const RangeReport& report, Attempt& attempt) {
    const RangeResult& result = report.result;
    json summary{{"tried", result.tried},
                 {"failed", result.failed},
                 {"costliest", result.costliest.size()},
                 {"cpu", result.most_cpu.count()},
                 {"memory", result.most_memory.count},
                 {"inputs", words_to_json(result.inputs)},
                 {"unanswered", json::array()},
                 {"largest_size", result.checked.largest_size.count},
                 {"largest", result.checked.largest},
                 {"elapsed", report.elapsed.count()}};
    for (const auto& [reason, cases] : result.checked.unanswered)
        summary["unanswered"].push_back({{"reason", bytes_to_json(reason)}, {"cases", cases}});
    if (result.fault) summary["fault"] = bytes_to_json(*result.fault);
    attempt.add_record(std::move(summary));
    if (result.first_failure) send_case_result(*result.first_failure, attempt);
    for (const CaseResult& tried_case : result.costliest) send_case_result(tried_case, attempt);
}

RangeReport read_range_report(Delivery& delivery, const CaseRange& range,
                              const std::shared_ptr<const TestOptions>& options) {
    const json summary = required_record(delivery);
    RangeResult result{.tried = count_at(summary, "tried", 0, range.count),
                       .most_cpu = Duration(count_at(summary, "cpu", 0, INT64_MAX)),
                       .most_memory = size_at(summary, "memory"),
                       .inputs = words_at(summary, "inputs"),
                       .worker = delivery.heading().worker,
                       .isolation = delivery.heading().isolation};
    if (summary.contains("fault")) result.fault = text_at(summary, "fault");
    result.checked = {{}, size_at(summary, "largest_size"), count_at(summary, "largest", 0, range.first + range.count)};
    std::uint64_t answered = result.tried;
    for (const json& entry : list_at(summary, "unanswered", result.tried)) {
        const std::uint64_t cases = count_at(entry, "cases", 1, answered);
        result.checked.unanswered[text_at(entry, "reason")] += cases;
        answered -= cases;
    }
    const std::uint64_t last = range.first + result.tried - 1;
    for (const json& number : list_at(summary, "failed", result.tried)) {
        result.failed.push_back(as_count(number, "a failed case", range.first, last));
    }
    const bool may_be_short = result.fault || (!result.failed.empty() && !range.keep_going);
    if (result.tried < range.count && !may_be_short) throw BadMessage("some cases of a range were not tried");
    if (!result.failed.empty()) result.first_failure = read_case_result(delivery, range.first, last, options);
    for (std::uint64_t left = count_at(summary, "costliest", 0, result.tried); left > 0; --left) {
        result.costliest.push_back(read_case_result(delivery, range.first, last, options));
    }
    return {std::move(result), Duration(count_at(summary, "elapsed", 0, INT64_MAX))};
}

}  // namespace gavel::cluster
