#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <unordered_set>

#include "testgen/infer/assumptions.h"
#include "testgen/inputs/input_domain.h"
#include "testgen/tools/reach.h"

namespace gavel {

// Inputs for a problem that has only samples to say what is valid: first those, then others like them, and then ones
// that go past them by steps. None comes twice. An input's class is its step.
class GuessedInputs final : public InputDomain {
public:
    // The samples come smallest first, and one has a token.
    GuessedInputs(const std::vector<infer::Sample>& samples, std::uint64_t seed, InputFilter filter,
                  const std::shared_ptr<const infer::Notation>& notation = nullptr,
                  infer::Orders orders = infer::Orders::kept);

    Blob make(std::uint64_t number) const override;
    Origin origin(std::uint64_t number) const override;
    // Also rejects what goes past the steps that its own inputs have come to.
    std::optional<std::string> reject(const Blob& input) const override;
    // Towards what was seen, and only then to a smaller input.
    void shrink(Shrinker& shrinker) const override;
    // It goes no further from the samples than the input does, or one step.
    std::optional<Blob> vary(const Blob& input, std::uint64_t number) const override;
    bool grows() const override { return true; }
    std::vector<spec::Bound> sizes_of(const Blob& input) const override;

    static Words class_names();
    bool is_stored(std::uint64_t number) const { return number < stored_.size(); }
    const std::string& draft() const { return seen_.draft; }
    std::vector<infer::Assumption> assumptions(const Blob& input) const;
    bool can_read(const Blob& input) const { return seen_.format.read(input.text()).has_value(); }
    infer::Step step_of(const Blob& input) const;
    // Another guess that goes no further than the one with this number. It may have come before.
    std::optional<Blob> in_place_of(std::uint64_t number, std::uint64_t retry) const;
    // The quick part of shrink().
    void shrink_by_edits(Shrinker& shrinker) const;

private:
    // All that is needed to make an input again.
    struct Pick {
        std::uint64_t attempt = 0;
        infer::Step furthest = infer::step::seen;
        infer::Step step = infer::step::seen;
    };

    std::optional<std::string> draw(std::uint64_t attempt, infer::Step furthest) const;
    Pick pick(std::uint64_t number, std::optional<std::string>* text) const;
    bool try_nearer_steps(Shrinker& shrinker) const;
    bool try_edits(Shrinker& shrinker) const;
    bool try_variants(Shrinker& shrinker, std::uint64_t round) const;

    infer::Seen seen_;
    std::uint64_t seed_;
    Words stored_;  // the first inputs
    mutable std::mutex mutex_;
    mutable std::vector<Pick> picks_;  // of those after them
    mutable std::unordered_set<std::size_t> hashes_;
    mutable std::uint64_t attempts_ = 0;
    mutable std::size_t turn_ = 0;  // the steps take turns
    mutable std::uint64_t made_in_turn_ = 0;
    mutable std::atomic<infer::Step> opened_{infer::step::next};
};

// Asks the reference for the answers to guesses. One that it refuses is invalid. Threads share one.
class GuessedAnswers {
public:
    explicit GuessedAnswers(std::shared_ptr<const GuessedInputs> inputs) : inputs_(std::move(inputs)) {}

    // An invalid case comes back unanswered. So does one that rests on an assumption which has cost the reference more
    // than its share of the time.
    Case solve(const AnswerMaker& answers, const Case& test, Unanswered& why);
    const GuessedInputs& inputs() const { return *inputs_; }

private:
    std::shared_ptr<const GuessedInputs> inputs_;
    const Clock::time_point started_ = Clock::now();
    std::mutex mutex_;
    std::map<std::string, infer::Step> slow_from_;  // by the subject of an assumption
    Duration spent_slowly_{};
    std::string first_refusal_;
};

}  // namespace gavel
