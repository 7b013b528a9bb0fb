#include "testgen/stress/range.h"

#include "checker/support/manifest.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

bool is_blank(const Blob& answer, const JudgingRules& rules) {
    const std::string start = answer.head(kibibytes(4));
    return trim(start).empty() || (rules.function && trim(start) == "null");
}

}  // namespace

Tally tally_of_case(const StressTest& tester, const Case& test, std::uint64_t number, const Unanswered& why) {
    Tally tally = Tally::of(tester.run(test, number), why.reason);
    tally.blank_answers = test.answered && is_blank(test.answer, tester.rules()) ? 1 : 0;
    if (tester.inputs().comes_from_a_program() && number < most_fingerprints)
        tally.generated.insert(fingerprint(test.input));
    return tally;
}

RangeResult run_range(const StressTest& tester, const CaseRange& range, const Wanted& wanted) {
    const Clock::time_point started = Clock::now();
    RangeResult result;
    Tally& tally = result.tally;
    try {
        for (std::uint64_t number = range.first; tally.cases < range.count && wanted(number); ++number) {
            Unanswered why;
            const Case test = tester.cases().make(number, &why);
            tally.add(tally_of_case(tester, test, number, why), range.worst);
            if (tally.first_failure && !range.keep_going) break;
        }
    } catch (const std::runtime_error& error) {
        result.fault = error.what();
    }
    result.elapsed = since(started);
    return result;
}

}  // namespace gavel
