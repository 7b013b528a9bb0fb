#pragma once

#include <optional>
#include <set>
#include <unordered_set>

#include "testgen/stress/range.h"

namespace gavel {

struct ClassTally {
    std::string name;
    std::uint64_t tried = 0;
    std::uint64_t failed = 0;
};

// What the cases from 0 up to `cases` have shown. It is the same however they were shared out.
struct Tally {
    std::uint64_t cases = 0;
    std::vector<ClassTally> classes;
    std::optional<CaseResult> first_failure;
    std::vector<CaseResult> costliest;
    Duration most_cpu{};
    Bytes most_memory;
    Checked checked;
    // If other machines tried the cases:
    std::set<std::string> workers;
    std::string failure_worker;
    std::optional<Isolation> weakest_isolation;

    static Tally empty_for(const InputDomain& source);
    std::uint64_t failures() const;
    // How many of the cases had an answer to check the output by.
    std::uint64_t answered() const;
    // Counts the range that starts at `cases`.
    void add(const RangeResult& range, const InputDomain& source, std::optional<Cost> worst);
};

// Notices a generator that keeps making the same inputs.
class RepeatWatch {
public:
    explicit RepeatWatch(Warn warn) : warn_(std::move(warn)) {}

    void add(const std::string& fingerprint);
    // Warns, once, if most were repeats.
    void report();

private:
    Warn warn_;
    std::unordered_set<std::string> distinct_;
    std::size_t watched_ = 0;
    bool reported_ = false;
};

}  // namespace gavel
