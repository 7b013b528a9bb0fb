#pragma once

#include "cluster/client/delivery.h"
#include "cluster/worker/run_link.h"
#include "testgen/stress/range.h"

// A range of stress cases and its result, as they travel.
namespace gavel::cluster {

constexpr std::uint64_t largest_range = 5000;

json pack_range(const CaseRange& range);
void send_range_report(const RangeResult& result, Attempt& attempt);

// These throw JudgeError, the second also for a result that does not account for the range.
CaseRange unpack_range(const json& value);
RangeResult read_range_report(Delivery& delivery, const CaseRange& range,
                              const std::shared_ptr<const TestOptions>& options);

}  // namespace gavel::cluster
