#include "testgen/stress/range.h"

#include <algorithm>

#include "checker/support/manifest.h"

namespace gavel {
namespace {

void record_case_result(RangeResult& result, CaseResult tried_case, const CaseRange& range) {
    ++result.tried;
    result.most_cpu = std::max(result.most_cpu, tried_case.result.cpu);
    result.most_memory = std::max(result.most_memory, tried_case.result.memory);
    if (tried_case.result.verdict != Verdict::AC) {
        result.failed.push_back(tried_case.number);
        if (!result.first_failure) result.first_failure = std::move(tried_case);
    } else if (range.worst) {
        keep_if_costly(result.costliest, tried_case, *range.worst);
    }
}

}  // namespace

void Checked::add(const Checked& more) {
    for (const auto& [reason, cases] : more.unanswered) unanswered[reason] += cases;
    if (more.largest_size <= largest_size) return;
    largest_size = more.largest_size;
    largest = more.largest;
}

RangeResult run_range(const StressTest& tester, const CaseRange& range, const Wanted& wanted) {
    RangeResult result;
    try {
        for (std::uint64_t number = range.first; result.tried < range.count && wanted(number); ++number) {
            Unanswered why;
            CaseResult tried_case = tester.run(tester.cases().make(number, &why), number);
            result.checked.add(tried_case.test.answered ? Checked{{}, tried_case.test.input.size(), number}
                                                        : Checked{{{why.reason, 1}}});
            if (tester.inputs().comes_from_a_program()) result.inputs.push_back(fingerprint(tried_case.test.input));
            record_case_result(result, std::move(tried_case), range);
            if (result.first_failure && !range.keep_going) break;
        }
    } catch (const std::runtime_error& error) {
        result.fault = error.what();
    }
    return result;
}

void keep_if_costly(std::vector<CaseResult>& costliest, const CaseResult& tried_case, Cost cost) {
    constexpr std::size_t most_kept = 8;
    const auto costs_less = [&](const CaseResult& other) {
        return cost == Cost::time ? other.result.cpu < tried_case.result.cpu
                                  : other.result.memory < tried_case.result.memory;
    };
    costliest.insert(std::ranges::find_if(costliest, costs_less), tried_case);
    if (costliest.size() > most_kept) costliest.pop_back();
}

}  // namespace gavel
