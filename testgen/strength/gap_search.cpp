#include "testgen/strength/gap_search.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "checker/support/manifest.h"
#include "checker/support/parallel.h"
#include "testgen/strength/thresholds.h"
#include "testgen/stress/search.h"

namespace gavel::strength {
namespace {

constexpr int most_close_calls = 3;             // inputs that are kept for one suspect
constexpr std::uint64_t agreement_cases = 200;  // tried on the solutions even if no suspect survived
constexpr std::uint64_t round_size = 10;        // few, as each case is judged on many programs
constexpr std::uint64_t hopeless_after = 20;    // cases in a row that could not be made

// The time that one program has had. Small cases and large ones are counted apart, as one of the large costs as much
// as hundreds of the small.
struct TimeShare {
    double small_share = 1;
    double large_share = 0.3;
    Duration on_small{};
    Duration on_large{};
};

struct Survivor {
    Suspect* suspect = nullptr;
    TimeShare time;
    Constants constants;  // of the line that a mutant changes
    int close_calls = 0;
};

struct NextCase : Trial {
    Offer offer;
    bool is_proven = false;  // it has shown a gap, and has its answer

    bool is_for_all() const { return is_proven || offer.kind == Offer::Kind::suggested; }
};

struct Watched {
    Solution* solution = nullptr;
    TimeShare time;
    Coverage coverage;
};

class GapSearch {
public:
    GapSearch(Subject& subject, Prover& prover, InputSearch& inputs, const GapSearchOptions& options)
        : subject_(subject), prover_(prover), inputs_(inputs), options_(options) {
        for (Solution& solution : subject.solutions) {
            if (solution.fails_a_test) continue;
            if (!options.for_let_through) solutions_.push_back({&solution});
            if (solution.role == Solution::Role::accepted_reference) reference_ = &solution;
        }
        for (Suspect& suspect : subject.suspects) {
            if (options.for_let_through ? !suspect.is_let_through() : suspect.status != Status::survived) continue;
            Survivor& survivor = survivors_.emplace_back(Survivor{&suspect});
            if (suspect.solution == nullptr) continue;
            survivor.time = suspect.mutation()->needs_large_inputs() ? TimeShare{0.5, 2} : TimeShare{};
            const std::size_t line = line_at(suspect.solution->text(), suspect.mutation()->edits.front().begin);
            if (options.can_validate) survivor.constants = constants_in(suspect.solution->tokens(), line, line);
        }
        // A submission is far likelier to be wrong than a mutant that the tests let through, so together they get at
        // least half of the time.
        const auto is_submission = [](const Survivor& each) { return each.suspect->solution == nullptr; };
        const auto submissions = static_cast<double>(std::ranges::count_if(survivors_, is_submission));
        const double others = static_cast<double>(survivors_.size() + solutions_.size()) - submissions;
        const double share = std::max(8.0, others / std::max(submissions, 1.0));
        for (Survivor& survivor : survivors_) {
            if (is_submission(survivor)) survivor.time = {share, share};
        }
    }

    std::string run() {
        search({.jobs = jobs_}, [&](std::uint64_t number) {
            std::optional<NextCase> next = number > 0 && is_late() ? std::nullopt : take_case();
            const Clock::time_point start = Clock::now();
            if (next && complete(*next)) try_case(*next);
            if (next && !next->is_proven) inputs_.note_work(next->offer, in_seconds(since(start)) * runs_in_a_second);
            const auto seconds = [](Duration time) { return static_cast<std::uint64_t>(in_seconds(time)); };
            const std::lock_guard lock(mutex_);
            const auto gaps = std::ranges::count(subject_.suspects, Status::gap,
                                                 [](const Suspect& each) { return each.status.load(); });
            subject_.events.progress({Stage::searching, seconds(std::min(since(start_), options_.time)),
                                      seconds(options_.time),
                                      fmt::format("{}, {}", plural(subject_.found.cases, "case"),
                                                  plural(static_cast<std::size_t>(gaps), "gap"))});
            return next.has_value();
        });
        std::deque<NextCase> left = std::exchange(queue_, {});
        std::erase_if(left, [](const NextCase& each) { return !each.is_proven; });
        parallel_for(jobs_, left.size(), [&](std::size_t at) { try_case(left[at]); });
        return obstacle_;
    }

private:
    bool is_late() const { return since(start_) > options_.time + lost_to_hangs_.load() + on_top_.load(); }
    bool gives_up_on(const NextCase& next) const { return subject_.answers_in_doubt || (is_late() && !next.is_proven); }
    bool takes_any_case(const Survivor& survivor) const {
        return survivor.suspect->status == Status::survived &&
               survivor.suspect->is_let_through() == options_.for_let_through;
    }

    std::optional<NextCase> take_case() {
        const std::lock_guard lock(mutex_);
        bool has_survivors = false;
        Constants constants;
        shares_ = static_cast<double>(solutions_.size());
        for (const Survivor& survivor : survivors_) {
            if (!takes_any_case(survivor)) continue;
            has_survivors = true;
            if (queue_.empty()) constants.add(survivor.constants);
            shares_ += survivor.time.small_share;
        }
        if (subject_.answers_in_doubt || misses_ >= hopeless_after ||
            (!has_survivors && (options_.for_let_through || taken_ >= agreement_cases)))
            return std::nullopt;
        // What is too large for a solution may still be too much for a slow submission at half the size.
        if (options_.for_let_through && queue_.empty()) {
            for (const Blob& input : prover_.take_too_large()) inputs_.suggest_smaller(input);
        }
        if (queue_.empty()) {
            inputs_.use_constants(constants, constants.empty() ? std::nullopt : std::optional(constants));
            for (Offer& offer : inputs_.next_round(round_size, 1, [&] { return is_late(); })) {
                const Trial trial{
                    {}, &inputs_.source_of(offer.draw), inputs_.number_in_source(offer.draw), shrink_time_};
                queue_.push_back({trial, std::move(offer)});
            }
        }
        if (queue_.empty()) return std::nullopt;
        NextCase next = std::move(queue_.front());
        queue_.pop_front();
        taken_ += next.is_for_all() ? 0 : 1;
        return next;
    }

    // Gives the case its input and its answer. False if it cannot have them, or nobody has time for it.
    bool complete(NextCase& next) {
        if (next.is_proven) return true;
        const Cases& source = *next.source;
        Unanswered why;
        const auto note_miss = [&](const char* obstacle) {
            const std::lock_guard lock(mutex_);
            if (++misses_ == hopeless_after) obstacle_ = obstacle;
        };
        try {
            const std::optional<Blob> input = inputs_.input_of(next.offer);
            if (!input) return false;
            inputs_.note_tried(next.offer, *input);
            next.test = {*input, {}, source.options, false};
            if (!next.is_for_all() && !is_wanted(next)) return false;
            if (reference_ != nullptr && prover_.may_hang(*reference_, next.test)) return false;
            next.test = source.answer(*input, true, &why);
            misses_ = 0;
        } catch (const ReferenceFailed& failure) {
            why.reason = "the reference failed on them";
            if (!has_an_answer_) note_miss(failure.what());
            if (reference_ == nullptr && !failure.broke_a_limit && subject_.is_valid(next.test.input))
                subject_.note_failure(
                    {"the reference", {0, next.test, {.verdict = Verdict::RTE, .message = failure.what()}}});
        } catch (const JudgeError& error) {
            note_miss(error.what());
            return false;
        }
        if (!next.test.answered && reference_ != nullptr && is_due(unanswered_time_, next.test.input)) {
            const Clock::time_point start = Clock::now();
            prover_.examine(*reference_, {next.test});
            charge(unanswered_time_, next.test.input, since(start));
        }
        const std::lock_guard lock(mutex_);
        if (next.test.answered) has_an_answer_ = true;
        next.test.answered ? ++subject_.found.cases : ++subject_.unanswered[why.reason];
        return next.test.answered;
    }

    // It takes dozens of answers, so it gets a tenth of the time.
    void look_for_step(const NextCase& next) {
        std::unique_lock lock(mutex_);
        if (!options_.can_validate || next.test.input.size() > kibibytes(1) || on_steps_ > since(start_) * jobs_ / 10)
            return;
        Random random(random_.next());
        lock.unlock();
        const Clock::time_point start = Clock::now();
        const auto answer_of = [&](const Blob& input) -> std::optional<std::string> {
            try {
                if (gives_up_on(next) || next.source->inputs->reject(input)) return std::nullopt;
                const Case answered = next.source->answer(input, true);
                return answered.answered ? std::optional(answered.answer.text()) : std::nullopt;
            } catch (const JudgeError&) {
                return std::nullopt;
            }
        };
        for (const Blob& input : step_in_answer(next.test.input, answer_of, random)) inputs_.suggest(input);
        lock.lock();
        on_steps_ += since(start);
    }

    // Each program may use its share of the time so far, and of a little that is still to come. So a slow one sees
    // some of the cases, and holds nobody up.
    bool is_due(const TimeShare& time, const Blob& input) {
        const std::lock_guard lock(mutex_);
        const Duration each = scaled((since(start_) + options_.time / 10) * jobs_, 1 / std::max(shares_, 1.0));
        return input.size() <= largest_small_input ? time.on_small <= scaled(each, time.small_share)
                                                   : time.on_large <= scaled(each, time.large_share);
    }

    bool is_wanted(const NextCase& next) {
        return !due_survivors(nullptr, next).empty() || std::ranges::any_of(solutions_, [&](const Watched& each) {
            return is_due(each.time, next.test.input) || !due_survivors(each.solution, next).empty();
        });
    }

    void charge(TimeShare& time, const Blob& input, Duration spent) {
        const std::lock_guard lock(mutex_);
        (input.size() <= largest_small_input ? time.on_small : time.on_large) += spent;
    }

    // The mutants of the solution that get this case, or with none, the submissions.
    std::vector<Survivor*> due_survivors(const Solution* solution, const NextCase& next) {
        std::vector<Survivor*> due;
        for (Survivor& survivor : survivors_) {
            if (survivor.suspect->solution == solution && survivor.suspect->status == Status::survived &&
                (next.is_for_all() || (takes_any_case(survivor) && is_due(survivor.time, next.test.input))))
                due.push_back(&survivor);
        }
        return due;
    }

    void try_case(const NextCase& next) {
        const Blob& input = next.test.input;
        if (!try_survivors(due_survivors(nullptr, next), next, nullptr)) return;
        for (auto& [solution, time, coverage] : solutions_) {
            const std::vector<Survivor*> due = due_survivors(solution, next);
            // One that has hung would only cost more time, unless it is the reference, which has answered this case.
            const bool is_left_out = solution->hangs && solution != reference_ && !next.is_proven;
            if (gives_up_on(next) || is_left_out || (due.empty() && !is_due(time, input))) continue;
            const Clock::time_point start = Clock::now();
            const bool had_hung = solution->hangs;
            std::optional<Baseline> baseline = due.empty() ? std::nullopt : solution->run_probed(next.test);
            if (!baseline) baseline = prover_.examine(*solution, next);
            if (!had_hung && solution->hangs) {
                lost_to_hangs_ = std::max(lost_to_hangs_.load(), since(start));
                continue;
            }
            const Duration each = since(start) / (due.size() + 1);
            charge(time, input, each);
            for (Survivor* const survivor : due) charge(survivor->time, input, each);
            if (!baseline) continue;
            std::unique_lock lock(mutex_);
            inputs_.keep(input, coverage.add(baseline->trace.counts), next.offer.draw);
            lock.unlock();
            if (!try_survivors(due, next, &*baseline)) return;
        }
        if (!next.is_for_all()) look_for_step(next);
    }

    // False if the case has shown a gap, and has gone back into the queue behind its shrunk form.
    bool try_survivors(const std::vector<Survivor*>& due, const NextCase& next, const Baseline* baseline) {
        for (Survivor* const survivor : due) {
            if (gives_up_on(next) || subject_.is_set_aside(next.test.input)) break;
            const Clock::time_point start = Clock::now();
            const bool is_gap = try_survivor(*survivor, next, baseline);
            charge(survivor->time, next.test.input, since(start));
            if (!is_gap) continue;
            if (options_.for_let_through) on_top_ = on_top_.load() + since(start) / jobs_;
            const Case& found = survivor->suspect->gap.failure.test;
            options_.on_gap(found);
            const bool is_queued = !next.is_proven && queue_proven(next, next.test, next.shrink_time);
            if (!is_same_input(found.input, next.test.input))
                queue_proven(next, found, found.input.size().count < 100 ? Duration() : shrink_time_);
            if (is_queued) return false;
        }
        return true;
    }

    bool queue_proven(const NextCase& origin, const Case& test, Duration shrink_time) {
        const std::lock_guard lock(mutex_);
        if (!proven_.insert(fingerprint(test.input)).second) return false;
        queue_.push_front({{test, origin.source, origin.number, shrink_time}, {.draw = origin.offer.draw}, true});
        return true;
    }

    bool try_survivor(Survivor& survivor, const NextCase& next, const Baseline* baseline) {
        Suspect& suspect = *survivor.suspect;
        ++suspect.cases;
        if (suspect.status != Status::survived ||
            (baseline != nullptr && baseline->trace.misses(suspect.mutation()->site)))
            return false;
        const Screening screening = suspect.screen(subject_.runner.judge(), next.test, baseline);
        const Verdict verdict = screening.result.verdict;
        const Trial trial{next.test, next.source, next.number, is_late() ? Duration() : next.shrink_time};
        if (verdict != Verdict::AC && verdict != Verdict::JE && prover_.prove(suspect, trial)) return true;
        const std::lock_guard lock(mutex_);
        if ((verdict != Verdict::AC || screening.came_close) && ++survivor.close_calls <= most_close_calls)
            inputs_.keep(next.test.input, Novelty::branch, next.offer.draw);
        return false;
    }

    Subject& subject_;
    Prover& prover_;
    InputSearch& inputs_;
    const GapSearchOptions& options_;
    const unsigned jobs_ = subject_.runner.threads();
    const Clock::time_point start_ = Clock::now();
    const Duration shrink_time_ = std::min<Duration>(options_.time / 10, std::chrono::seconds(30));
    std::atomic<Duration> lost_to_hangs_{Duration()};  // making sure of one can take all of the search's time
    std::atomic<Duration> on_top_{Duration()};         // so can proving that a few submissions time out
    std::vector<Watched> solutions_;
    Solution* reference_ = nullptr;  // if it is an accepted solution, and so must answer every valid input
    std::vector<Survivor> survivors_;
    std::atomic<std::uint64_t> misses_{0};
    std::atomic<bool> has_an_answer_{false};  // so a failure of the reference is the fault of that input

    std::mutex mutex_;
    std::deque<NextCase> queue_;
    std::set<std::string> proven_;  // the inputs' fingerprints
    std::string obstacle_;
    TimeShare unanswered_time_;
    Duration on_steps_{};
    Random random_{subject_.found.seed, "gaps"};
    std::uint64_t taken_ = 0;  // that were drawn or varied
    double shares_ = 0;
};

}  // namespace

std::string search_for_gaps(Subject& subject, Prover& prover, InputSearch& inputs, const GapSearchOptions& options) {
    return GapSearch(subject, prover, inputs, options).run();
}

}  // namespace gavel::strength
