#include "testgen/inputs/widened_inputs.h"

#include <atomic>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "checker/support/error.h"

namespace gavel {
namespace {

class WidenedInputs final : public InputDomain {
public:
    WidenedInputs(SharedInputs like_stored, std::shared_ptr<const GuessedInputs> guesses, InputFilter filter)
        : InputDomain(std::move(filter)), like_stored_(std::move(like_stored)), guesses_(std::move(guesses)) {}

    Blob make(std::uint64_t number) const override {
        const std::optional<Blob> guess = number % 2 == 1 ? valid_guess(number / 2) : std::nullopt;
        Blob input = guess ? *guess : like_stored_->make(number % 2 == 0 ? number / 2 : stand_in_for(number));
        if (!guess && !guesses_->can_read(input)) return input;
        const infer::Step step = guesses_->step_of(input);
        const std::lock_guard lock(mutex_);
        steps_[number] = step;
        return input;
    }

    // The step is known only once the input is made, as it turns on what the validator says.
    Origin origin(std::uint64_t number) const override {
        const Origin like = like_stored_->origin(number / 2);
        const std::lock_guard lock(mutex_);
        const auto step = steps_.find(number);
        return {.input_class = step != steps_.end() ? step->second : infer::step::seen,
                .seed = like.seed,
                .full_size = number % 2 == 0 && like.full_size};
    }

    std::optional<std::string> reject(const Blob& input) const override {
        return guesses_->can_read(input) ? filter_.reject(input) : like_stored_->reject(input);
    }

    // A call that is outside the draft cannot be shrunk by it.
    void shrink(Shrinker& shrinker) const override {
        if (like_stored_->reject(shrinker.smallest())) guesses_->shrink_by_edits(shrinker);
        if (!like_stored_->reject(shrinker.smallest())) like_stored_->shrink(shrinker);
    }

    std::optional<Blob> vary(const Blob& input, std::uint64_t number) const override {
        if (std::optional<Blob> varied = like_stored_->vary(input, number)) return varied;
        const std::optional<Blob> varied = guesses_->vary(input, number);
        return varied && filter_.reject(*varied) ? input : varied;
    }

    std::optional<Blob> with_value(const Blob& input, std::int64_t value, std::uint64_t number) const override {
        return like_stored_->with_value(input, value, number);
    }

    std::vector<spec::Bound> sizes_of(const Blob& input) const override { return guesses_->sizes_of(input); }
    bool grows() const override { return true; }

private:
    // The guess that would come with no validator, or else another that goes no further.
    std::optional<Blob> valid_guess(std::uint64_t turn) const {
        constexpr std::uint64_t most_retries = 2;
        if (turn >= all_guesses_) return std::nullopt;
        Blob first;
        try {
            first = guesses_->make(turn);
        } catch (const JudgeError&) {
            all_guesses_ = turn;  // there are few inputs, and each has come
            return std::nullopt;
        }
        if (!filter_.reject_drawn(first)) return first;
        for (std::uint64_t retry = 0; retry < most_retries; ++retry) {
            std::optional<Blob> other = guesses_->in_place_of(turn, retry);
            if (other && !filter_.reject_drawn(*other)) return other;
        }
        return std::nullopt;
    }

    // A number that has no turn of its own, and whose input is cheap.
    std::uint64_t stand_in_for(std::uint64_t number) const {
        constexpr std::uint64_t far = std::uint64_t{1} << 40U;
        std::uint64_t spare = far + number / 2;
        while (like_stored_->origin(spare).full_size) spare += far;
        return spare;
    }

    SharedInputs like_stored_;
    std::shared_ptr<const GuessedInputs> guesses_;
    mutable std::atomic<std::uint64_t> all_guesses_{UINT64_MAX};
    mutable std::mutex mutex_;
    mutable std::unordered_map<std::uint64_t, infer::Step> steps_;
};

}  // namespace

SharedInputs widened_inputs(SharedInputs like_stored, std::shared_ptr<const GuessedInputs> guesses,
                            InputFilter filter) {
    return std::make_shared<WidenedInputs>(std::move(like_stored), std::move(guesses), std::move(filter));
}

}  // namespace gavel
