#include "testgen/strength/hunt.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/support/interrupt.h"
#include "checker/support/parallel.h"
#include "testgen/strength/thresholds.h"

namespace gavel::strength {
namespace {

constexpr Bytes largest_small_input = kibibytes(16);
constexpr int threshold_attempts = 4;
constexpr std::size_t most_kept_inputs = 200;
constexpr int most_close_calls = 3;             // inputs that are kept for one suspect
constexpr std::uint64_t agreement_cases = 200;  // tried on the solutions even if no suspect survived
constexpr std::uint64_t hopeless_after = 20;    // cases in a row that could not be made

// The time that one program has had. Small cases and large ones are counted apart, as one of the large costs as much
// as hundreds of the small.
struct Account {
    double small_share = 1;
    double large_share = 0.3;
    Duration on_small{};
    Duration on_large{};
};

struct Quarry {
    Suspect* suspect = nullptr;
    Account account;
    std::vector<std::int64_t> thresholds;
    int close_calls = 0;
};

// A solution and its surviving mutants, or with no solution, the surviving submissions.
struct Pack {
    Solution* solution = nullptr;
    Account account;
    std::vector<Quarry> quarries;
};

struct Turn {
    const Cases* source = nullptr;
    std::uint64_t number = 0;  // in that source
    std::optional<Lead> lead;
    std::optional<Blob> to_vary;
    bool is_step = false;                  // `to_vary` is used as it is
    std::vector<std::int64_t> thresholds;  // one of these goes into it, if there are any

    bool is_for_all() const { return lead || is_step; }
};

class Hunt {
public:
    Hunt(const Judge& judge, Prover& prover, const HuntOptions& options, HuntTally& tally)
        : judge_(judge),
          prover_(prover),
          options_(options),
          tally_(tally),
          leads_(options.leads.begin(), options.leads.end()) {}

    void add_pack(Solution* solution, std::deque<Suspect>& suspects) {
        Pack pack{solution};
        for (Suspect& suspect : suspects) {
            if (suspect.solution != solution || suspect.fate != Fate::survived) continue;
            // A submission is far likelier to be wrong than a mutant that the tests let through.
            const Account account = solution == nullptr                        ? Account{8, 8}
                                    : suspect.mutation()->needs_large_inputs() ? Account{0.5, 2}
                                                                               : Account{};
            pack.quarries.push_back({&suspect, account});
            if (solution != nullptr && options_.can_validate)
                pack.quarries.back().thresholds = solution->thresholds_near(*suspect.mutation());
        }
        packs_.push_back(std::move(pack));
    }

    void work() {
        while (const std::optional<Turn> turn = next_turn()) {
            throw_if_interrupted();
            if (const std::optional<Case> test = make_case(*turn)) {
                ++tally_.cases;
                for (Pack& pack : packs_) try_pack(pack, *turn, *test);
                if (!turn->is_for_all()) look_for_step(*turn->source, *test);
            }
            const auto seconds = [](Duration time) { return static_cast<std::uint64_t>(in_seconds(time)); };
            options_.events.progress({Stage::searching, seconds(std::min(since(start_), options_.time)),
                                      seconds(options_.time),
                                      fmt::format("{}, {}", plural(tally_.cases, "case"), plural(gaps_, "gap"))});
        }
    }

private:
    bool is_over() const { return since(start_) > options_.time || prover_.has_dissent(); }

    std::optional<Turn> next_turn() {
        const std::lock_guard lock(mutex_);
        std::size_t survivors = 0;
        std::vector<std::int64_t> thresholds;
        shares_ = 0;
        for (const Pack& pack : packs_) {
            shares_ += pack.solution != nullptr ? pack.account.small_share : 0;
            for (const Quarry& quarry : pack.quarries) {
                if (quarry.suspect->fate != Fate::survived && quarry.suspect->fate != Fate::on_trial) continue;
                ++survivors;
                thresholds.insert(thresholds.end(), quarry.thresholds.begin(), quarry.thresholds.end());
                shares_ += quarry.account.small_share;
            }
        }
        if (is_over() || misses_ >= hopeless_after || (survivors == 0 && turns_ >= agreement_cases))
            return std::nullopt;
        const std::vector<Cases>& sources = options_.sources;
        Turn turn{&sources[drawn_ % sources.size()], drawn_ / sources.size()};
        if (!leads_.empty()) {
            turn.lead = leads_.front();
            leads_.pop_front();
        } else if (turns_ == options_.most_cases) {
            return std::nullopt;
        } else if (!steps_.empty()) {
            turn.to_vary = steps_.back();
            turn.is_step = true;
            steps_.pop_back();
        } else if (++turns_ % 4 == 0 && !kept_.empty()) {
            turn.to_vary = kept_[random_.below(kept_.size())];
        } else if (turns_ % 4 == 2 && recent_ && !thresholds.empty()) {
            turn.to_vary = recent_;
            turn.thresholds = std::move(thresholds);
        } else {
            ++drawn_;
        }
        if (turn.number >= turn.source->inputs->count().value_or(UINT64_MAX)) return std::nullopt;
        return turn;
    }

    std::optional<Blob> input_for(const Turn& turn) {
        if (turn.lead) return turn.lead->input;
        if (!turn.to_vary) return turn.source->inputs->make(turn.number);
        if (turn.is_step) return turn.to_vary;
        Random random(options_.seed + ++variations_, "thresholds");
        for (int attempt = 0; attempt < threshold_attempts && !turn.thresholds.empty(); ++attempt) {
            std::optional<Blob> planted = with_threshold(*turn.to_vary, turn.thresholds, random);
            if (planted && !turn.source->inputs->reject(*planted) && prover_.is_valid(*planted)) return planted;
        }
        for (const Cases& source : options_.sources) {
            std::optional<Blob> varied = source.inputs->vary(*turn.to_vary, ++variations_);
            if (varied && varied->fd() != turn.to_vary->fd()) return varied;
        }
        return std::nullopt;
    }

    std::optional<Case> make_case(const Turn& turn) {
        std::optional<Blob> input;
        std::string obstacle;
        try {
            input = input_for(turn);
            if (!input || (!turn.is_for_all() && !is_wanted(*input))) return std::nullopt;
            const Case test = turn.source->answer(*input, true);
            misses_ = 0;
            const std::lock_guard lock(mutex_);
            if (input->size() <= kibibytes(1)) recent_ = input;
            return test.answered ? std::optional(test) : std::nullopt;
        } catch (const ReferenceFailed& failure) {
            obstacle = failure.what();
            if (!failure.broke_a_limit && prover_.is_valid(*input))
                prover_.note_dissent("the reference",
                                     {turn.number, {*input}, {.verdict = Verdict::RTE, .message = obstacle}});
        } catch (const JudgeError& error) {
            obstacle = error.what();
        }
        const std::lock_guard lock(mutex_);
        if (++misses_ == hopeless_after) tally_.obstacle = obstacle;
        return std::nullopt;
    }

    // It takes dozens of answers, so it gets a tenth of the time.
    void look_for_step(const Cases& source, const Case& test) {
        std::unique_lock lock(mutex_);
        if (!options_.can_validate || test.input.size() > kibibytes(1) ||
            on_steps_ > since(start_) * options_.jobs / 10)
            return;
        Random random(random_.next());
        lock.unlock();
        const Clock::time_point start = Clock::now();
        const auto answer_of = [&](const Blob& input) -> std::optional<std::string> {
            try {
                if (is_over() || source.inputs->reject(input)) return std::nullopt;
                const Case answered = source.answer(input, true);
                return answered.answered ? std::optional(answered.answer.text()) : std::nullopt;
            } catch (const JudgeError&) {
                return std::nullopt;
            }
        };
        const std::vector<Blob> pair = step_in_answer(test.input, answer_of, random);
        lock.lock();
        steps_.insert(steps_.end(), pair.begin(), pair.end());
        on_steps_ += since(start);
    }

    // Each program may use its share of the time so far, and of a little that is still to come. So a slow one sees
    // some of the cases, and holds nobody up.
    bool is_due(const Account& account, const Blob& input) {
        const std::lock_guard lock(mutex_);
        const Duration each = scaled((since(start_) + options_.time / 10) * options_.jobs, 1 / std::max(shares_, 1.0));
        return input.size() <= largest_small_input ? account.on_small <= scaled(each, account.small_share)
                                                   : account.on_large <= scaled(each, account.large_share);
    }

    bool is_wanted(const Blob& input) {
        return std::ranges::any_of(packs_, [&](const Pack& pack) {
            return (pack.solution != nullptr && is_due(pack.account, input)) ||
                   std::ranges::any_of(pack.quarries, [&](const Quarry& quarry) {
                       return quarry.suspect->fate == Fate::survived && is_due(quarry.account, input);
                   });
        });
    }

    void charge(Account& account, const Blob& input, Duration time) {
        const std::lock_guard lock(mutex_);
        (input.size() <= largest_small_input ? account.on_small : account.on_large) += time;
    }

    void keep(const Blob& input) {
        const std::lock_guard lock(mutex_);
        if (kept_.size() == most_kept_inputs) random_.take_from(kept_);
        kept_.push_back(input);
    }

    // Nothing if the solution fails.
    std::optional<Baseline> baseline_of(Pack& pack, const Turn& turn, const Case& test, bool has_mutants) {
        Solution& solution = *pack.solution;
        const Baseline baseline = has_mutants ? run_baseline(judge_, solution, test)
                                              : Baseline{judge_.judge(solution.program, solution.limits, test)};
        if (baseline.result.verdict != Verdict::AC) {
            prover_.examine(solution, *turn.source, test, turn.number);
            return std::nullopt;
        }
        if (solution.note_coverage(baseline.trace) && test.input.size() <= largest_small_input) keep(test.input);
        return baseline;
    }

    void try_pack(Pack& pack, const Turn& turn, const Case& test) {
        std::vector<Quarry*> due;
        for (Quarry& quarry : pack.quarries) {
            if (quarry.suspect->fate == Fate::survived && (turn.is_for_all() || is_due(quarry.account, test.input)))
                due.push_back(&quarry);
        }
        std::optional<Baseline> baseline;
        if (pack.solution != nullptr) {
            if (is_over() || (due.empty() && !is_due(pack.account, test.input))) return;
            const Clock::time_point start = Clock::now();
            baseline = baseline_of(pack, turn, test, !due.empty());
            const Duration each = since(start) / (due.size() + 1);
            charge(pack.account, test.input, each);
            for (Quarry* const quarry : due) charge(quarry->account, test.input, each);
            if (!baseline) return;
        }
        for (Quarry* const quarry : due) {
            if (is_over()) return;
            if (baseline && baseline->trace.misses(quarry->suspect->mutation()->site)) continue;
            const Clock::time_point start = Clock::now();
            try_quarry(*quarry, turn, test, baseline ? &*baseline : nullptr);
            charge(quarry->account, test.input, since(start));
        }
    }

    void try_quarry(Quarry& quarry, const Turn& turn, const Case& test, const Baseline* baseline) {
        Suspect& suspect = *quarry.suspect;
        if (suspect.fate != Fate::survived) return;
        const Screening screening = screen(judge_, suspect, test, baseline);
        if (screening.verdict != Verdict::AC && screening.verdict != Verdict::JE) {
            const bool is_shrunk = turn.lead && turn.lead->is_shrunk;
            const Duration time =
                is_shrunk ? Duration() : std::min<Duration>(options_.time / 10, std::chrono::seconds(30));
            if (const std::optional<Case> found = prover_.prove(suspect, *turn.source, test, turn.number, time)) {
                ++gaps_;
                options_.on_gap(*found);
                const std::lock_guard lock(mutex_);
                if (found->input.fd() != test.input.fd())
                    leads_.push_front({found->input, found->input.size().count < 100});
                return;
            }
        }
        if (screening.verdict == Verdict::AC && !screening.came_close) return;
        std::unique_lock lock(mutex_);
        if (++quarry.close_calls > most_close_calls) return;
        lock.unlock();
        keep(test.input);
    }

    const Judge& judge_;
    Prover& prover_;
    const HuntOptions& options_;
    HuntTally& tally_;
    const Clock::time_point start_ = Clock::now();
    std::vector<Pack> packs_;
    std::atomic<std::uint64_t> gaps_{0};
    std::atomic<std::uint64_t> misses_{0};
    std::atomic<std::uint64_t> variations_{0};

    std::mutex mutex_;
    std::deque<Lead> leads_;
    std::vector<Blob> kept_;      // inputs that reached something new or came close, to be varied
    std::optional<Blob> recent_;  // a small input
    std::vector<Blob> steps_;
    Duration on_steps_{};
    Random random_{options_.seed, "hunt"};
    std::uint64_t turns_ = 0;
    std::uint64_t drawn_ = 0;
    double shares_ = 0;
};

}  // namespace

void hunt(const Judge& judge, Prover& prover, std::deque<Solution>& solutions, std::deque<Suspect>& suspects,
          const HuntOptions& options, HuntTally& tally) {
    Hunt running(judge, prover, options, tally);
    running.add_pack(nullptr, suspects);
    for (Solution& solution : solutions) {
        if (!solution.fails_a_test) running.add_pack(&solution, suspects);
    }
    run_workers(options.jobs, [&] { running.work(); });
}

}  // namespace gavel::strength
