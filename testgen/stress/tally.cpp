#include "testgen/stress/tally.h"

#include <algorithm>

namespace gavel {

Tally Tally::of(const CaseResult& tried, const std::string& why_unanswered) {
    Tally tally{.cases = 1, .most_cpu = tried.result.cpu, .most_memory = tried.result.memory};
    if (is_checked(tried.test)) {
        tally.largest_answered = {tried.test.input.size(), tried.number};
    } else {
        tally.unanswered[why_unanswered] = 1;
    }
    if (tried.result.verdict == Verdict::AC) {
        tally.costliest = {tried};
    } else {
        tally.failed = {tried.number};
        tally.first_failure = tried;
    }
    return tally;
}

std::uint64_t Tally::answered() const {
    std::uint64_t rest = cases;
    for (const auto& reason : unanswered) rest -= reason.second;
    return rest;
}

void Tally::add(const Tally& next, std::optional<Cost> worst) {
    cases += next.cases;
    failed.insert(failed.end(), next.failed.begin(), next.failed.end());
    if (next.first_failure && !first_failure) {
        first_failure = next.first_failure;
        failure_worker = next.failure_worker;
    }
    if (worst) {
        constexpr std::size_t most_kept = 8;
        costliest.insert(costliest.end(), next.costliest.begin(), next.costliest.end());
        std::ranges::stable_sort(costliest, [&](const CaseResult& a, const CaseResult& b) {
            return worst == Cost::time ? b.result.cpu < a.result.cpu : b.result.memory < a.result.memory;
        });
        costliest.resize(std::min(costliest.size(), most_kept));
    }
    most_cpu = std::max(most_cpu, next.most_cpu);
    most_memory = std::max(most_memory, next.most_memory);
    for (const auto& [reason, count] : next.unanswered) unanswered[reason] += count;
    if (next.largest_answered.first > largest_answered.first) largest_answered = next.largest_answered;
    blank_answers += next.blank_answers;
    generated.insert(next.generated.begin(), next.generated.end());
    workers.insert(next.workers.begin(), next.workers.end());
    if (next.weakest_isolation)
        weakest_isolation = std::min(weakest_isolation.value_or(Isolation::full), *next.weakest_isolation);
}

}  // namespace gavel
