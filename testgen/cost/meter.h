#pragma once

#include <optional>

#include "testgen/cost/growth_search.h"
#include "testgen/cost/pattern_input.h"

namespace gavel::growth {

struct Measured {
    Case test;
    spec::Values sizes;            // as in PatternInput
    std::optional<Counts> counts;  // none if the run failed
};

// Finds how much work a solution does on a pattern: by its counter, or else by the clock. Threads share one.
class Meter {
public:
    // Both must outlive it.
    Meter(const GrowthSubject& subject, const Patterns& patterns);

    bool counts() const { return subject_.counter != nullptr; }
    double work_per_second() const;
    // Without what the program does on any input, such as filling a table. At least 1.
    double net_work(const Counts& counts) const;
    // Of the counting build, on the least input.
    Duration start_up() const { return start_up_; }
    // Whether a run took far longer than its counted work explains, as it does inside library calls.
    bool is_unexplained(Duration cpu, double work) const;
    // A run of the ordinary build on a valid input. Nothing unless it is accepted.
    std::optional<Duration> time(const Case& test) const;

    // Nothing if the pattern leads to no input. No validator has seen it yet.
    std::optional<Measured> make(const Pattern& pattern, const Scale& scale) const;
    // The same, and runs the solution, for about `seconds` at most if it counts.
    std::optional<Measured> measure(const Pattern& pattern, const Scale& scale, double seconds) const;
    bool is_valid(const Measured& measured) const { return !subject_.cases.inputs->reject(measured.test.input); }

private:
    const GrowthSubject& subject_;
    const Patterns& patterns_;
    std::uint64_t fixed_work_ = 0;
    Duration start_up_{};
};

// Measures both patterns at sizes around `start`. It cancels what is under way at `end`. If the solution `is_slow` at
// full size, a curve that ends while its runs are still quick gets no order, as its time could not be checked.
Growth measure_growth(const Meter& meter, const Patterns& patterns, const Pattern* worst, const Pattern& random,
                      Integer start, bool is_slow, Clock::time_point end);

}  // namespace gavel::growth
