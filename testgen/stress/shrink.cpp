#include "testgen/stress/shrink.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "checker/support/parallel.h"
#include "testgen/manifest.h"
#include "testgen/stress/shrink_board.h"
#include "testgen/stress/shrink_text.h"

namespace gavel {
namespace {

constexpr std::uint64_t seeds_without_validator = 400;
constexpr std::uint64_t seeds_with_validator = 32;
constexpr std::uint64_t seeds_at_once = 16;

class Shrinker {
public:
    Shrinker(const Rig& rig, const ShrinkOptions& options, Shrinking& state)
        : rig_(rig),
          options_(options),
          state_(state),
          number_(state.smallest.number),
          verdict_(state.smallest.result.verdict) {}

    void run() {
        if (const Boards* const boards = rig_.boards()) return shrink_as_board(*boards);
        try_further_seeds(rig_.can_validate() ? seeds_with_validator : seeds_without_validator);
        if (rig_.can_validate()) shrink_as_text();
    }

private:
    bool out_of_time() const { return since(started_) >= options_.time; }

    bool has_time_left() {
        state_.out_of_time = out_of_time();
        return !state_.out_of_time;
    }

    // An input that the validator, the reference or the checker will not take is simply no use.
    template <typename MakeCase>
    std::optional<Trial> failure_on(std::uint64_t number, MakeCase make_case) {
        if (out_of_time()) return std::nullopt;
        try {
            options_.on_progress(++begun_);
            const std::optional<Case> test = make_case();
            if (!test) return std::nullopt;
            Trial trial = rig_.run(*test, number);
            if (trial.result.verdict == verdict_) return trial;
        } catch (const JudgeError&) {
        }
        return std::nullopt;
    }

    // Adopts the first of the candidates that fails, and returns its index.
    template <typename CaseOf>
    std::optional<std::size_t> adopt_first_failing(std::size_t count, CaseOf case_of) {
        std::atomic<std::size_t> first{count};
        parallel_for(options_.jobs, count, [&](std::size_t index) {
            if (index > first) return;
            auto trial = failure_on(number_, [&] { return case_of(index); });
            const std::lock_guard lock(mutex_);
            if (!trial || index > first) return;
            first = index;
            state_.smallest = std::move(*trial);
        });
        state_.tries += std::min(first + 1, count);
        return first < count ? std::optional(first.load()) : std::nullopt;
    }

    void shrink_as_board(const Boards& boards) {
        const auto offer = [&](const Ranks& ranks) {
            return adopt_first_failing(ranks.size(), [&](std::size_t index) { return boards.case_of(ranks[index]); });
        };
        shrink_board(boards, boards.parse(state_.smallest.test.input), {offer, [&] { return has_time_left(); }});
    }

    void shrink_as_text() {
        const auto offer = [&](const Words& texts) {
            return adopt_first_failing(
                texts.size(), [&](std::size_t index) { return rig_.generated()->complete(Blob::of(texts[index])); });
        };
        const Blob input = state_.smallest.test.input;
        if (input.size() > largest_shrunk_text ||
            !shrink_text(input.text(), {offer, [&] { return has_time_left(); }})) {
            options_.warn("the input is too large to be shrunk piece by piece; try a generator of smaller ones");
        }
    }

    // Of two inputs of one size the earlier is the better, so the result does not depend on who finishes first.
    bool improves(const Blob& input, std::uint64_t number) const {
        return std::pair(input.size(), number) < std::pair(state_.smallest.test.input.size(), state_.smallest.number);
    }

    void try_seed(std::uint64_t number, const std::string& original, std::atomic<std::uint64_t>& repeats) {
        auto trial = failure_on(number, [&]() -> std::optional<Case> {
            const Blob input = rig_.generated()->input(number);
            if (fingerprint(input) == original) ++repeats;
            if (const std::lock_guard lock(mutex_); !improves(input, number)) return std::nullopt;
            return rig_.generated()->complete(input);
        });
        const std::lock_guard lock(mutex_);
        if (trial && improves(trial->test.input, number)) state_.smallest = std::move(*trial);
    }

    void try_further_seeds(std::uint64_t seeds) {
        const std::string original = fingerprint(state_.smallest.test.input);
        std::atomic<std::uint64_t> repeats{0};
        for (std::uint64_t done = 0; done < seeds && has_time_left(); done += seeds_at_once) {
            parallel_for(options_.jobs, seeds_at_once,
                         [&](std::size_t index) { try_seed(number_ + 1 + done + index, original, repeats); });
            state_.tries += seeds_at_once;
            if (repeats < done + seeds_at_once) continue;
            return options_.warn(
                "the generator makes identical inputs for different seeds; does it use the seed, which is its first "
                "argument?");
        }
    }

    const Rig& rig_;
    const ShrinkOptions& options_;
    Shrinking& state_;
    const std::uint64_t number_;
    const Verdict verdict_;
    const Clock::time_point started_ = Clock::now();
    std::atomic<std::uint64_t> begun_{0};
    std::mutex mutex_;
};

}  // namespace

void shrink(const Rig& rig, const ShrinkOptions& options, Shrinking& shrinking) {
    Shrinker(rig, options, shrinking).run();
}

}  // namespace gavel
