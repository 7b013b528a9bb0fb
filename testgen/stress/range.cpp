#include "testgen/stress/range.h"

#include <algorithm>

#include "testgen/manifest.h"

namespace gavel {
namespace {

void record_trial(RangeResult& result, Trial trial, const CaseRange& range) {
    ++result.tried;
    result.most_cpu = std::max(result.most_cpu, trial.result.cpu);
    result.most_memory = std::max(result.most_memory, trial.result.memory);
    if (trial.result.verdict != Verdict::AC) {
        result.failed.push_back(trial.number);
        if (!result.first_failure) result.first_failure = std::move(trial);
    } else if (range.worst) {
        keep_if_costly(result.costliest, trial, *range.worst);
    }
}

}  // namespace

RangeResult run_range(const Rig& rig, const CaseRange& range, const Wanted& wanted) {
    RangeResult result;
    try {
        for (std::uint64_t number = range.first; result.tried < range.count && wanted(number); ++number) {
            Trial trial = rig.run(number);
            if (rig.generated() != nullptr) result.inputs.push_back(fingerprint(trial.test.input));
            record_trial(result, std::move(trial), range);
            if (result.first_failure && !range.keep_going) break;
        }
    } catch (const std::runtime_error& error) {
        result.fault = error.what();
    }
    return result;
}

void keep_if_costly(std::vector<Trial>& costliest, const Trial& trial, Cost cost) {
    constexpr std::size_t most_kept = 8;
    const auto costs_less = [&](const Trial& other) {
        return cost == Cost::time ? other.result.cpu < trial.result.cpu : other.result.memory < trial.result.memory;
    };
    costliest.insert(std::ranges::find_if(costliest, costs_less), trial);
    if (costliest.size() > most_kept) costliest.pop_back();
}

}  // namespace gavel
