#include "testgen/stress/tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace gavel {

Tally Tally::empty_for(const InputDomain& source) {
    Tally tally;
    for (std::string& name : source.classes()) tally.classes.push_back({std::move(name)});
    return tally;
}

std::uint64_t Tally::failures() const {
    std::uint64_t sum = 0;
    for (const ClassTally& each : classes) sum += each.failed;
    return sum;
}

std::uint64_t Tally::answered() const {
    std::uint64_t rest = cases;
    for (const auto& reason : checked.unanswered) rest -= reason.second;
    return rest;
}

void Tally::add(const RangeResult& range, const InputDomain& source, std::optional<Cost> worst) {
    for (std::uint64_t done = 0; done < range.tried; ++done) ++classes[source.class_of(cases++)].tried;
    for (const std::uint64_t number : range.failed) ++classes[source.class_of(number)].failed;
    if (range.isolation) {
        workers.insert(range.worker);
        weakest_isolation = std::min(weakest_isolation.value_or(Isolation::full), *range.isolation);
    }
    if (range.first_failure && !first_failure) {
        first_failure = range.first_failure;
        failure_worker = range.worker;
    }
    for (const CaseResult& costly : range.costliest) keep_if_costly(costliest, costly, worst.value_or(Cost::time));
    checked.add(range.checked);
    most_cpu = std::max(most_cpu, range.most_cpu);
    most_memory = std::max(most_memory, range.most_memory);
}

void RepeatWatch::add(const std::string& fingerprint) {
    constexpr std::size_t most_watched = 100'000;
    constexpr std::size_t enough_to_tell = 20;
    if (watched_ == most_watched) return;
    distinct_.insert(fingerprint);
    if (++watched_ == enough_to_tell && distinct_.size() == 1) report();
}

void RepeatWatch::report() {
    if (watched_ < 2 || 2 * distinct_.size() > watched_ || std::exchange(reported_, true)) return;
    warn_(
        fmt::format("the generator made identical inputs: only {} for {}; does it use the seed, which is its first "
                    "argument?",
                    plural(distinct_.size(), "different one"), plural(watched_, "seed")));
}

}  // namespace gavel
