#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "testgen/stress/stress_test.h"

namespace gavel {

enum class Cost { time, memory };

// What a run of cases has shown. It is the same however they were shared out.
struct Tally {
    std::uint64_t cases = 0;
    std::vector<std::uint64_t> failed;  // their numbers
    std::optional<CaseResult> first_failure;
    std::vector<CaseResult> costliest;  // a few accepted ones, the worst first
    Duration most_cpu{};
    Bytes most_memory;
    std::map<std::string, std::uint64_t> unanswered;   // how many had no answer to check the output by, for each reason
    std::pair<Bytes, std::uint64_t> largest_answered;  // its size and number
    std::uint64_t blank_answers = 0;
    std::set<std::string> generated;  // fingerprints of inputs, to notice repeats
    // If other machines tried the cases:
    std::set<std::string> workers;
    std::string failure_worker;
    std::optional<Isolation> weakest_isolation;

    // Of one case.
    static Tally of(const CaseResult& tried, const std::string& why_unanswered = "");
    std::uint64_t answered() const;
    // Counts the cases that come next. Without `worst`, it keeps none for its cost.
    void add(const Tally& next, std::optional<Cost> worst);
};

GAVEL_FIELDS(Tally, cases, failed, first_failure, costliest, most_cpu, most_memory, unanswered, largest_answered,
             blank_answers, generated, workers, failure_worker, weakest_isolation)

// The cases whose files a tally holds, and its fields leave out.
void for_each_kept_case(auto& tally, const auto& visit) {
    if (tally.first_failure) visit(*tally.first_failure);
    for (auto& costly : tally.costliest) visit(costly);
}

}  // namespace gavel
