#pragma once

#include <cstdint>
#include <vector>

#include "testgen/stress/stress.h"

// Whether a search that found nothing has checked enough to be a pass. docs/stress.md states the rule.
namespace gavel {

// Throws JudgeError, with the reasons, unless some case was checked or has failed.
void require_a_checked_case(const Tally& tally);

// Of the guesses alone, as the stored tests say nothing new.
class GuessCounts {
public:
    void add(const Cases& cases, const Tally& of_one_case, std::uint64_t draw, bool is_varied);
    // Throws JudgeError, with the tally's reasons, if the reference answered too few.
    void require_enough(const Tally& tally) const;

private:
    struct Share {
        std::uint64_t tried = 0;
        std::uint64_t answered = 0;
    };

    Share all_;
    Share as_seen_;  // those that assume nothing
};

bool has_enough_answers(const Tally& tally);
// Throws JudgeError, with the reasons, if it has not.
void require_enough_answers(const Tally& tally);

// The costliest inputs are all of full size, so a sound brute force may answer none. This tries `small` cases in their
// place, and sets the finding if one fails. Throws JudgeError if the reference answers too few of those either.
void check_small_cases(const StressTest& tester, const Cases& small, const StressOptions& options,
                       StressResult& result);

// Drops the unreached lines that the large ones among these draws do reach.
void trace_large_cases(const StressTest& tester, const SourceFiles& source, const std::vector<std::uint64_t>& draws,
                       Guidance& guidance);

}  // namespace gavel
