#include "cluster/jobs/range_report.h"

#include <algorithm>

#include "checker/cache/codec.h"
#include "checker/cache/result_json.h"

namespace gavel::cluster {
namespace {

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

bool accounts_for(const RangeResult& result, const CaseRange& range) {
    const Tally& tally = result.tally;
    const auto was_tried = [&](std::uint64_t number) { return number - range.first < tally.cases; };
    const bool may_be_short = result.fault || (tally.first_failure && !range.keep_going);
    bool fits = may_be_short ? tally.cases <= range.count : tally.cases == range.count;
    for (const auto& reason : tally.unanswered) fits = fits && reason.second <= tally.cases;
    for_each_kept_case(tally, [&](const CaseResult& kept) {
        fits = fits && was_tried(kept.number) && kept.result.verdict < Verdict::JE;
    });
    return fits && tally.answered() <= tally.cases && tally.largest_answered.second < range.first + range.count &&
           std::ranges::all_of(tally.failed, was_tried) && tally.failed.empty() == !tally.first_failure;
}

}  // namespace

json pack_range(const CaseRange& range) {
    return {{"range", gavel::encode(range)}};
}

CaseRange unpack_range(const json& value) {
    const auto range = gavel::decode<CaseRange>(text_at(value, "range"));
    if (range.count > largest_range) throw BadMessage("a range is too long");
    return range;
}

void send_range_report(const RangeResult& result, Attempt& attempt) {
    attempt.add_record({{"result", bytes_to_json(gavel::encode(result))}});
    // The files are sent, as a generator that ignores its seed would not make them again.
    for_each_kept_case(result.tally, [&](const CaseResult& kept) {
        for (const Blob& file : {kept.test.input, kept.test.answer, kept.output}) {
            attempt.add_record({{"size", file.size().count}});
            file.for_each_chunk([&](std::string_view bytes) { attempt.add_record({{"bytes", bytes_to_json(bytes)}}); });
        }
    });
}

RangeResult read_range_report(Delivery& delivery, const CaseRange& range,
                              const std::shared_ptr<const TestOptions>& options) {
    auto result = gavel::decode<RangeResult>(text_at(required_record(delivery), "result"));
    if (!accounts_for(result, range)) throw BadMessage("a report does not account for its range of cases");
    Tally& tally = result.tally;
    for_each_kept_case(tally, [&](CaseResult& kept) {
        kept.test = {read_blob(delivery), read_blob(delivery), options, kept.test.answered};
        kept.output = read_blob(delivery);
    });
    tally.failure_worker = delivery.heading().worker;
    tally.workers = {tally.failure_worker};
    tally.weakest_isolation = delivery.heading().isolation;
    return result;
}

}  // namespace gavel::cluster
