#include "testgen/stress/shrink.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "checker/support/manifest.h"
#include "testgen/stress/search.h"

namespace gavel {
namespace {

class FailureShrinker final : public Shrinker {
public:
    FailureShrinker(const StressTest& tester, const ShrinkOptions& options, Shrinking& state)
        : tester_(tester),
          options_(options),
          state_(state),
          number_(state.smallest.number),
          verdict_(state.smallest.result.verdict) {}

    Blob smallest() const override { return state_.smallest.test.input; }
    void warn(const std::string& message) const override { options_.events.warn(message); }

    bool has_time() override {
        state_.out_of_time = out_of_time();
        constexpr std::uint64_t most_slow_misses = 60;
        return !state_.out_of_time && !(halves_only_ && misses_ >= most_slow_misses);
    }

    bool wants_halves_only() override { return halves_only_ = verdict_ == Verdict::TLE; }

    std::optional<std::size_t> first_failing(std::size_t count,
                                             const std::function<Blob(std::size_t)>& input_at) override {
        std::size_t first = count;
        const Bytes largest = halves_only_ && smallest().size().count > 64 ? Bytes{smallest().size().count * 2 / 3}
                                                                           : smallest().size() * 2 + kibibytes(1);
        search({.end = count, .jobs = options_.jobs}, [&](std::size_t index) {
            auto failure = failure_on(number_, [&]() -> std::optional<Blob> {
                Blob input = input_at(index);
                if (input.size() > largest || (options_.has_shape && !options_.has_shape(input))) return std::nullopt;
                return tester_.inputs().reject(input) ? std::nullopt : std::optional(std::move(input));
            });
            const std::lock_guard lock(mutex_);
            if (!failure || index > first) return true;
            first = index;
            state_.smallest = std::move(*failure);
            return false;
        });
        state_.tries += std::min(first + 1, count);
        misses_ += first;
        return first < count ? std::optional(first) : std::nullopt;
    }

    void try_next_inputs(std::uint64_t count) override {
        constexpr std::uint64_t enough_to_tell = 16;
        const std::string original = fingerprint(smallest());
        std::atomic<bool> varies{false};
        search({number_ + 1, number_ + 1 + count, std::nullopt, options_.jobs}, [&](std::uint64_t number) {
            auto failure = failure_on(number, [&] {
                const Blob input = tester_.inputs().make(number);
                if (fingerprint(input) != original) varies = true;
                const std::lock_guard lock(mutex_);
                return improves(input, number) ? std::optional(input) : std::nullopt;
            });
            const std::lock_guard lock(mutex_);
            if (failure && improves(failure->test.input, number)) state_.smallest = std::move(*failure);
            ++state_.tries;
            return !out_of_time() && (varies || number < number_ + enough_to_tell);
        });
        if (has_time() && !varies)
            warn("the generator makes identical inputs; does it use the seed, which is its first argument?");
    }

private:
    bool out_of_time() const { return since(started_) >= options_.time; }

    // An input that the validator, the reference or the checker will not take is simply no use.
    template <typename MakeInput>
    std::optional<CaseResult> failure_on(std::uint64_t number, MakeInput make_input) {
        if (out_of_time()) return std::nullopt;
        try {
            options_.events.progress({Stage::shrinking, ++begun_});
            const std::optional<Blob> input = make_input();
            if (!input) return std::nullopt;
            CaseResult tried = tester_.run_until_deadline(tester_.cases().answer(*input), number);
            const Verdict verdict = tried.result.verdict;
            // Of a guess, any failure that assumes less is worth more.
            const bool will_do = tester_.cases().guesses && verdict != Verdict::AC && verdict != Verdict::TLE;
            if (verdict == verdict_ || will_do) return tried;
        } catch (const JudgeError&) {
        }
        return std::nullopt;
    }

    // Of two inputs of one size the earlier is the better, so the result does not depend on who finishes first.
    bool improves(const Blob& input, std::uint64_t number) const {
        return std::pair(input.size(), number) < std::pair(state_.smallest.test.input.size(), state_.smallest.number);
    }

    const StressTest& tester_;
    const ShrinkOptions& options_;
    Shrinking& state_;
    const std::uint64_t number_;
    const Verdict verdict_;
    const Clock::time_point started_ = Clock::now();
    std::atomic<std::uint64_t> begun_{0};
    std::mutex mutex_;
    bool halves_only_ = false;
    std::uint64_t misses_ = 0;
};

}  // namespace

void shrink(const StressTest& tester, const ShrinkOptions& options, Shrinking& shrinking) {
    FailureShrinker shrinker(tester, options, shrinking);
    tester.inputs().shrink(shrinker);
}

}  // namespace gavel
