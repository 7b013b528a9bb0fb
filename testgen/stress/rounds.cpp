#include "testgen/stress/rounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "checker/support/parallel.h"
#include "testgen/cost/counter.h"
#include "testgen/inputs/wording.h"
#include "testgen/stress/input_search.h"

namespace gavel {
namespace {

constexpr std::uint64_t unguided_cases = 100;  // most bugs show by then, sooner than a second build would be ready
constexpr std::size_t most_held_files = 8;     // in a round
constexpr double slowing_by_counters = 8;

// The runs of the counting build, on the cases of full size or on all the others.
struct Account {
    bool is_full_size = false;
    double share = 0;  // of what those cases cost
    double countings = 0;
    double spent = 0;

    std::size_t affordable(const InputSearch& search) const {
        constexpr double most_at_once = 32;
        if (countings == 0) return 1;
        const double left = (share * search.spending(is_full_size).cost() - spent) / (spent / countings);
        return static_cast<std::size_t>(std::clamp(left, 0.0, std::min(countings, most_at_once)));
    }
};

bool is_varied(const Offer& offer) {
    return offer.kind == Offer::Kind::varied;
}

class RoundSearch {
public:
    RoundSearch(const StressTest& tester, const RoundOptions& options, Guidance& guidance)
        : tester_(tester), options_(options), guidance_(guidance) {}

    void run() {
        while (tried_ < options_.limits.end && (tried_ == 0 || !is_late())) {
            const std::uint64_t size = tried_ == 0 ? unguided_cases : std::clamp<std::uint64_t>(tried_ / 8, 60, 500);
            const std::vector<Offer> to_count =
                try_round(search_.next_round(size, options_.limits.jobs, [&] { return is_late(); }));
            if (has_ended_ || (tried_ == options_.limits.end && !counter_)) return;
            learn_from(to_count);
        }
    }

private:
    bool is_late() const { return options_.limits.duration && since(started_) >= *options_.limits.duration; }
    bool misses_lines() const { return guidance_.unreached_lines && !guidance_.unreached_lines->empty(); }

    // Nothing for a repeat, and for a varied input that turns out to be of no use.
    std::optional<RangeResult> try_case(const Offer& offer, Blob& input) const {
        const Cases& cases = tester_.cases();
        RangeResult result;
        try {
            Unanswered why;
            Case test;
            try {
                const std::optional<Blob> made = search_.input_of(offer);
                if (!made) return std::nullopt;
                test = cases.answer(input = *made, true, &why);
            } catch (const Interrupted&) {
                if (input.size() > Bytes()) options_.on_cut(input, offer.draw, is_varied(offer));
                throw;
            } catch (const JudgeError& error) {
                if (is_varied(offer) && cases.inferred && cases.inferred->is_guess) return std::nullopt;
                if (offer.is_made()) throw;
                throw JudgeError(fmt::format("seed {} ({}): {}", cases.inputs->origin(offer.draw).seed,
                                             origin_text(cases, offer.draw), error.what()));
            }
            result.tally.add(tally_of_case(tester_, test, offer.draw, why), std::nullopt);
            if (is_varied(offer)) result.tally.largest_answered = {};  // its number would give another input
        } catch (const std::runtime_error& error) {
            result.fault = error.what();
        }
        return result;
    }

    // Returns the round, with the inputs that are worth counting and no others.
    std::vector<Offer> try_round(const std::vector<Offer>& round) {
        std::vector<Offer> tried(round.size());
        std::size_t held_files = 0;
        const auto note = [&](std::size_t at, const RangeResult& result, const Blob& input) {
            const Offer& offer = round[at];
            options_.on_case(result, offer.draw, is_varied(offer));
            has_ended_ = result.tally.first_failure && !options_.keep_going;
            ++tried_;
            guidance_.varied += is_varied(offer) ? 1 : 0;
            if (!search_.note_tried(offer, input)) return;
            tried[at] = offer;
            if (offer.is_made()) return;
            if (input.size() <= largest_small_input) {
                tried[at].text = input.text();
            } else if (++held_files <= most_held_files) {
                tried[at].file = input;
            }
        };
        SearchLimits limits{.end = round.size(), .jobs = options_.limits.jobs};
        if (options_.limits.duration) limits.duration = *options_.limits.duration - since(started_);
        search_ranges(limits, {[&](std::uint64_t at, std::uint64_t, const Wanted&) -> RangeSearch::Tried {
                          Blob input;
                          const std::optional<RangeResult> result = try_case(round[at], input);
                          if (!result) return {.count = [] {}};
                          const bool is_last = result->fault || (result->tally.first_failure && !options_.keep_going);
                          return {is_last ? at + 1 : UINT64_MAX, [&, at, result, input] { note(at, *result, input); }};
                      }});
        return tried;
    }

    bool has_counter() {
        if (std::exchange(has_built_, true) || options_.source == nullptr) return counter_ != nullptr;
        counter_ = tester_.counter_for(*options_.source);
        if (!counter_) return false;
        tokens_.emplace(*syntax_of(options_.source->language), counter_->main_file().content);
        constants_ = constants_in(*tokens_);
        return true;
    }

    // A sample of the round is enough, until it shows a new branch or leaves a line unreached.
    void learn_from(const std::vector<Offer>& round) {
        constexpr std::size_t sampled_one_in = 11;
        if (is_late() || !has_counter()) return;
        const auto count_those = [&](Account& account, const auto& is_wanted) {
            std::vector<const Offer*> waiting;
            for (std::size_t at = 0; at < round.size(); ++at) {
                const Offer& each = round[at];
                if (each.is_made() && each.is_full_size == account.is_full_size &&
                    is_wanted(each, at % sampled_one_in == 0))
                    waiting.push_back(&each);
            }
            count_while_affordable(waiting, account);
            note_unreached_lines();
        };
        found_a_branch_ = false;
        count_those(small_, [](const Offer&, bool is_sampled) { return is_sampled; });
        if (misses_lines() || found_a_branch_)
            count_those(small_, [](const Offer& each, bool is_sampled) { return !is_sampled && is_varied(each); });
        if (misses_lines())
            count_those(small_, [](const Offer& each, bool is_sampled) { return !is_sampled && !is_varied(each); });
        // The first tells what they cost.
        if (misses_lines() || large_.countings == 0) count_those(large_, [](const Offer&, bool) { return true; });
        search_.use_constants(constants_, misses_lines() ? std::optional(near_unreached_) : std::nullopt);
    }

    void count_while_affordable(const std::vector<const Offer*>& waiting, Account& account) {
        const std::uint64_t most_work = counter_->work_per_second() / 4;
        const double work_in_a_run = static_cast<double>(counter_->work_per_second()) / runs_in_a_second;
        for (std::size_t done = 0; done < waiting.size() && account.affordable(search_) > 0;) {
            std::vector<std::optional<Counts>> counts(std::min(account.affordable(search_), waiting.size() - done));
            parallel_for(options_.limits.jobs, counts.size(), [&](std::size_t at) {
                if (is_late()) return;
                counts[at] = counter_->count({waiting[done + at]->input(), {}, tester_.cases().options}, most_work);
            });
            for (const std::optional<Counts>& each : counts) {
                const Offer& offer = *waiting[done++];
                const Blob input = offer.input();
                // A run that gave no counts may have been slow, and the next is likely to give none either.
                const double work = static_cast<double>(each ? each->work : most_work) / work_in_a_run;
                search_.note_work(offer, each ? work : 0);
                ++account.countings;
                account.spent +=
                    1 + static_cast<double>(input.size().count) / bytes_in_a_run + work * slowing_by_counters;
                if (!each) continue;
                const Novelty novelty = coverage_.add(each->branches);
                if (each->capped) continue;
                ++guidance_.counted;
                found_a_branch_ |= novelty == Novelty::branch;
                search_.keep(input, novelty, offer.draw);
            }
        }
    }

    void note_unreached_lines() {
        constexpr std::size_t lines_of_a_condition = 3;
        constexpr std::size_t most_aimed_at = 50;
        if (guidance_.counted == 0 || !counter_->line_of(0)) return;
        std::set<std::size_t> numbers;
        for (const std::size_t branch : coverage_.never_taken()) {
            if (const std::optional<std::size_t> line = counter_->line_of(branch)) numbers.insert(*line);
        }
        if (guidance_.unreached_lines && guidance_.unreached_lines->size() == numbers.size()) return;
        const std::vector<std::string_view> lines = split(counter_->main_file().content, '\n');
        std::vector<SourceLine>& unreached = guidance_.unreached_lines.emplace();
        near_unreached_ = {};
        for (const std::size_t number : numbers) {
            unreached.push_back({number, std::string(trim(lines[number - 1]))});
            if (unreached.size() > most_aimed_at) continue;
            near_unreached_.add(constants_in(*tokens_, number - std::min(number, lines_of_a_condition), number));
        }
    }

    const StressTest& tester_;
    const RoundOptions& options_;
    Guidance& guidance_;
    const Clock::time_point started_ = Clock::now();
    std::uint64_t tried_ = 0;
    bool has_ended_ = false;  // at a failure

    InputSearch search_{{&tester_.cases()}, options_.seed, options_.limits.end};

    Account small_{.share = 0.5};
    Account large_{.is_full_size = true, .share = 0.125};
    bool has_built_ = false;
    std::unique_ptr<const Counter> counter_;
    std::optional<SourceTokens> tokens_;
    Constants constants_;
    Constants near_unreached_;
    Coverage coverage_;
    bool found_a_branch_ = false;  // in the last round
};

}  // namespace

void search_in_rounds(const StressTest& tester, const RoundOptions& options, Guidance& guidance) {
    RoundSearch(tester, options, guidance).run();
}

}  // namespace gavel
