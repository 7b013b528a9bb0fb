#include "testgen/stress/evidence.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "testgen/inputs/guessed_inputs.h"
#include "testgen/inputs/wording.h"
#include "testgen/stress/range.h"

namespace gavel {
namespace {

constexpr std::uint64_t enough_answers = 30;

bool is_enough(std::uint64_t answered, std::uint64_t tried) {
    return answered >= enough_answers || 4 * answered >= tried;
}

[[noreturn]] void refuse_to_pass(std::string message, const Tally& tally) {
    for (const auto& [reason, cases] : tally.unanswered) message += "\n" + plural(cases, "case") + ": " + reason;
    throw JudgeError(message);
}

std::string too_few_answers(std::uint64_t answered, std::uint64_t tried, std::string_view noun) {
    return fmt::format(
        "too little was checked: the reference answered {} of {}, and a pass needs {} or a quarter of them",
        format_count(answered), plural(tried, noun), enough_answers);
}

}  // namespace

void require_a_checked_case(const Tally& tally) {
    if (tally.answered() == 0 && !tally.first_failure) refuse_to_pass("no answer was checked", tally);
}

void GuessCounts::add(const Cases& cases, const Tally& of_one_case, std::uint64_t draw, bool is_varied) {
    if (!is_varied && cases.guesses->inputs().is_stored(draw)) return;
    const auto count_in = [&](Share& share) {
        share.tried += of_one_case.cases;
        share.answered += of_one_case.answered();
    };
    count_in(all_);
    if (!is_varied && cases.inputs->origin(draw).input_class == infer::step::seen) count_in(as_seen_);
}

void GuessCounts::require_enough(const Tally& tally) const {
    if (is_enough(all_.answered, all_.tried)) return;
    // Where few inputs are valid, nearly all that go past the stored tests are rightly refused.
    if (all_.answered > 0 && is_enough(as_seen_.answered, as_seen_.tried)) return;
    refuse_to_pass(too_few_answers(all_.answered, all_.tried, "guessed input") + "; --spec says which inputs are valid",
                   tally);
}

bool has_enough_answers(const Tally& tally) {
    return is_enough(tally.answered(), tally.cases);
}

void require_enough_answers(const Tally& tally) {
    if (!has_enough_answers(tally)) refuse_to_pass(too_few_answers(tally.answered(), tally.cases, "case"), tally);
}

void check_small_cases(const StressTest& tester, const Cases& small, const StressOptions& options,
                       StressResult& result) {
    constexpr std::uint64_t most_cases = 2 * enough_answers;
    constexpr double share_of_time = 0.15;
    const Clock::time_point started = Clock::now();
    std::mutex mutex;
    Tally tally;
    std::set<std::string> sizes_tried;
    std::set<std::string> sizes_answered;
    search({.end = most_cases, .jobs = options.jobs}, [&](std::uint64_t number) {
        Unanswered why;
        const Case test = small.make(number, &why);
        const Tally one = tally_of_case(tester, test, result.tally.cases, why);
        const std::string size = size_text(*small.inputs, test.input);
        const std::lock_guard lock(mutex);
        tally.add(one, std::nullopt);
        result.small_answers = tally.answered();
        result.small_blank_answers = tally.blank_answers;
        sizes_tried.insert(size);
        if (test.answered) sizes_answered.insert(size);
        const bool is_late = options.duration && since(started) > scaled(*options.duration, share_of_time);
        const bool will_do = tally.answered() >= enough_answers || (is_late && has_enough_answers(tally));
        return !tally.first_failure && !(will_do && sizes_answered.size() > 1);
    });
    if (tally.first_failure) {
        result.finding = {*tally.first_failure, {*tally.first_failure}};
        return;
    }
    require_a_checked_case(tally);
    if (sizes_answered.size() == 1 && sizes_tried.size() > 1)
        refuse_to_pass("too little was checked: the reference answered only at " + *sizes_answered.begin(), tally);
    require_enough_answers(tally);
}

void trace_large_cases(const StressTest& tester, const SourceFiles& source, const std::vector<std::uint64_t>& draws,
                       Guidance& guidance) {
    constexpr std::size_t most_traced = 4;
    if (draws.empty() || !guidance.unreached_lines || guidance.unreached_lines->empty()) return;
    const std::unique_ptr<const Counter> counter = tester.counter_for(source);
    if (!counter) return;
    std::vector<SourceLine>& unreached = *guidance.unreached_lines;
    const std::size_t count = std::min(draws.size(), most_traced);
    for (std::size_t at = 0; at < count && !unreached.empty(); ++at) {
        const Blob input = tester.inputs().make(draws[draws.size() - 1 - at * draws.size() / count]);
        const std::optional<Counts> counts =
            counter->count({input, {}, tester.cases().options}, counter->work_per_second() / 4);
        for (std::size_t branch = 0; counts && branch < counts->branches.size(); ++branch) {
            const std::optional<std::size_t> number = counter->line_of(branch);
            if (number && counts->branches[branch] > '0')
                std::erase_if(unreached, [&](const SourceLine& line) { return line.number == *number; });
        }
    }
}

}  // namespace gavel
