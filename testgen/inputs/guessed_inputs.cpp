#include "testgen/inputs/guessed_inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/support/interrupt.h"
#include "testgen/infer/guess.h"
#include "testgen/infer/nearer.h"

namespace gavel {
namespace {

using infer::Step;
namespace step = infer::step;

// The cases in each step's turn. A round of turns is short, so that a search with few cases comes to every step.
constexpr std::uint64_t cases_in_turn[step::never] = {40, 40, 70, 70, 60, 35, 35, 15};
constexpr std::size_t offered_at_once = 16;

// Offers those of `count` inputs that are nearer to the samples than the smallest, until one fails.
bool offer_nearer(const infer::Seen& seen, Shrinker& shrinker, std::size_t count,
                  const std::function<std::optional<std::string>(std::size_t)>& input_at) {
    const infer::Distance best = infer::distance_of(seen, shrinker.smallest().text());
    Words batch;
    for (std::size_t at = 0; at < count && shrinker.has_time(); ++at) {
        throw_if_interrupted();
        std::optional<std::string> input = input_at(at);
        if (input && infer::distance_of(seen, *input) < best) batch.push_back(std::move(*input));
        if (batch.size() == offered_at_once && shrinker.offer(std::exchange(batch, {}))) return true;
    }
    return shrinker.offer(std::move(batch)).has_value();
}

}  // namespace

GuessedInputs::GuessedInputs(const std::vector<infer::Sample>& samples, std::uint64_t seed, InputFilter filter,
                             const std::shared_ptr<const infer::Notation>& notation, infer::Orders orders)
    : InputDomain(std::move(filter)), seen_(samples, notation, orders), seed_(seed) {
    constexpr std::size_t most_stored = 10;
    for (const infer::Sample& sample : samples) {
        if (stored_.size() == most_stored) break;
        if (hashes_.insert(std::hash<std::string>()(sample.text())).second) stored_.push_back(sample.text());
        // A notation may have several ways to write one input.
        if (const auto reading = notation ? seen_.format.read(sample.text()) : std::nullopt)
            hashes_.insert(std::hash<std::string>()(seen_.format.write(reading->cells)));
    }
}

Words GuessedInputs::class_names() {
    return {"like the stored tests",     "next values",  "round bounds", "values up to 100",
            "values up to 1,000, and 0", "large values", "huge values",  "doubtful guesses"};
}

std::optional<std::string> GuessedInputs::draw(std::uint64_t attempt, Step furthest) const {
    Random random(Random(seed_, "guess").next() + attempt, "input");
    const bool varies = !seen_.examples.empty() && random.one_in(3);
    return infer::guess_input(seen_, furthest, varies ? &seen_.examples[random.below(seen_.examples.size())] : nullptr,
                              random);
}

// Each input depends on those before it, so they are picked in order. `text` is set if this one is picked just now.
GuessedInputs::Pick GuessedInputs::pick(std::uint64_t number, std::optional<std::string>* text) const {
    constexpr std::uint64_t misses_in_turn = 60;  // in a row, after which a step seems to have no more
    constexpr std::uint64_t most_misses = 100'000;
    const std::lock_guard lock(mutex_);
    for (std::uint64_t misses = 0; picks_.size() <= number;) {
        throw_if_interrupted();
        if (made_in_turn_ == cases_in_turn[turn_] || (misses > 0 && misses % misses_in_turn == 0)) {
            turn_ = (turn_ + 1) % step::never;
            made_in_turn_ = 0;
        }
        if (++misses > most_misses) throw JudgeError("no new input like the stored tests was found; give --spec SPEC");
        Pick next{attempts_++, static_cast<Step>(turn_)};
        std::optional<std::string> input = draw(next.attempt, next.furthest);
        if (!input || hashes_.contains(std::hash<std::string>()(*input))) continue;
        next.step = infer::distance_of(seen_, *input).step;
        if (next.step > next.furthest || filter_.reject(Blob::of(*input))) continue;
        hashes_.insert(std::hash<std::string>()(*input));
        picks_.push_back(next);
        ++made_in_turn_;
        opened_ = std::max(opened_.load(), next.furthest);
        misses = 0;
        if (text != nullptr) *text = std::move(input);
    }
    return picks_[number];
}

Blob GuessedInputs::make(std::uint64_t number) const {
    if (number < stored_.size()) return Blob::of(stored_[number]);
    std::optional<std::string> text;
    const Pick picked = pick(number - stored_.size(), &text);
    return Blob::of(text ? *text : *draw(picked.attempt, picked.furthest));
}

Origin GuessedInputs::origin(std::uint64_t number) const {
    return {number < stored_.size() ? step::seen : pick(number - stored_.size(), nullptr).step, seed_};
}

std::optional<std::string> GuessedInputs::reject(const Blob& input) const {
    if (infer::distance_of(seen_, input.text()).step <= opened_) return filter_.reject(input);
    const infer::Assumption boldest = assumptions(input).front();
    return fmt::format("it needs {}; the samples have {}", boldest.needs, boldest.seen);
}

std::vector<infer::Assumption> GuessedInputs::assumptions(const Blob& input) const {
    std::vector<infer::Assumption> all;
    infer::distance_of(seen_, input.text(), &all);
    return all;
}

Step GuessedInputs::step_of(const Blob& input) const {
    return std::min(infer::distance_of(seen_, input.text()).step, step::doubtful);
}

std::optional<Blob> GuessedInputs::in_place_of(std::uint64_t number, std::uint64_t retry) const {
    Random random(Random(seed_, "retry").next() + number, std::to_string(retry));
    const auto furthest = static_cast<Step>(1 + random.below(std::max<std::size_t>(origin(number).input_class, 1)));
    const std::optional<std::string> input = draw(random.next(), furthest);
    if (!input || infer::distance_of(seen_, *input).step > furthest) return std::nullopt;
    return Blob::of(*input);
}

std::optional<Blob> GuessedInputs::vary(const Blob& input, std::uint64_t number) const {
    constexpr int most_tries = 8;
    const std::string text = input.text();
    const Step furthest = std::max(infer::distance_of(seen_, text).step, step::next);
    if (furthest == step::never) return std::nullopt;
    const infer::Reading reading = *seen_.format.read(text);
    Random random(Random(seed_, "vary").next() + number, "input");
    for (int tries = 0; tries < most_tries; ++tries) {
        const std::optional<std::string> varied = infer::guess_input(seen_, furthest, &reading, random);
        if (!varied || *varied == text || infer::distance_of(seen_, *varied).step > furthest) continue;
        if (Blob blob = Blob::of(*varied); !filter_.reject(blob)) return blob;
    }
    return input;
}

std::vector<spec::Bound> GuessedInputs::sizes_of(const Blob& input) const {
    std::vector<spec::Extent> extents(seen_.items.size());
    for (const infer::Cell& cell : seen_.format.read(input.text()).value_or(infer::Reading()).cells) {
        if (cell.slot != infer::no_slot && seen_.items[cell.slot].is_size) extents[cell.slot].add(cell.value);
    }
    std::vector<spec::Bound> sizes;
    for (std::size_t slot = 0; slot < extents.size(); ++slot) {
        if (!extents[slot].empty()) sizes.push_back({seen_.items[slot].name, std::to_string(extents[slot].high)});
    }
    return sizes;
}

// The search gave the nearer steps only so many cases, and may have missed a failure that assumes less.
bool GuessedInputs::try_nearer_steps(Shrinker& shrinker) const {
    constexpr std::size_t tries_for_each_step = 400;
    constexpr std::uint64_t unused_attempts = std::uint64_t{1} << 48U;
    const Step found = infer::distance_of(seen_, shrinker.smallest().text()).step;
    return offer_nearer(seen_, shrinker, tries_for_each_step * found, [&](std::size_t at) {
        return draw(unused_attempts + at, static_cast<Step>(at / tries_for_each_step));
    });
}

bool GuessedInputs::try_edits(Shrinker& shrinker) const {
    const std::optional<infer::Reading> reading = seen_.format.read(shrinker.smallest().text());
    if (!reading) return false;
    const std::vector<infer::Edit> edits = infer::nearer_edits(seen_, *reading);
    return offer_nearer(seen_, shrinker, edits.size(), [&](std::size_t at) { return edits[at](); });
}

// Some faults need several values to change at once.
bool GuessedInputs::try_variants(Shrinker& shrinker, std::uint64_t round) const {
    constexpr std::size_t most_cells = 2000;
    constexpr std::size_t tries = 300;
    const std::string text = shrinker.smallest().text();
    const std::optional<infer::Reading> reading = seen_.format.read(text);
    const Step found = std::min(infer::distance_of(seen_, text).step, step::doubtful);
    if (!reading || reading->cells.size() > most_cells) return false;
    Random random(seed_ + round, "nearer");
    return offer_nearer(seen_, shrinker, tries, [&](std::size_t at) {
        return infer::guess_input(seen_, found, at % 3 == 0 ? nullptr : &*reading, random);
    });
}

void GuessedInputs::shrink_by_edits(Shrinker& shrinker) const {
    const std::uint64_t most_edits = shrinker.wants_halves_only() ? 3 : UINT64_MAX;
    for (std::uint64_t edits = 0; edits < most_edits && try_edits(shrinker);) ++edits;
}

void GuessedInputs::shrink(Shrinker& shrinker) const {
    constexpr std::uint64_t most_rounds = 12;
    shrink_by_edits(shrinker);
    if (shrinker.wants_halves_only()) return;
    for (std::uint64_t round = 0; round < most_rounds; ++round) {
        if (!try_variants(shrinker, round) && !try_nearer_steps(shrinker)) return;
        shrink_by_edits(shrinker);
    }
}

Case GuessedAnswers::solve(const AnswerMaker& answers, const Case& test, Unanswered& why) {
    constexpr Duration quick = std::chrono::milliseconds(200);
    Case unanswered{test.input, {}, test.options, false};
    std::unique_lock lock(mutex_);
    if (spent_slowly_ > since(started_) / 5) {
        for (const infer::Assumption& each : inputs_->assumptions(test.input)) {
            const auto slow = slow_from_.find(each.subject);
            if (slow == slow_from_.end() || each.step < slow->second) continue;
            why = {"the reference was not asked, as it had been slow on a like guess"};
            return unanswered;
        }
    }
    lock.unlock();
    const Clock::time_point start = Clock::now();
    try {
        return answers.solve(test.input, test.options);
    } catch (const ReferenceFailed& failure) {
        const Duration took = since(start);
        const std::vector<infer::Assumption> all = inputs_->assumptions(test.input);
        lock.lock();
        if (failure.broke_a_limit && took > quick) {
            spent_slowly_ += took;
            for (const infer::Assumption& each : all) {
                if (each.step < all.front().step) break;
                Step& from = slow_from_.try_emplace(each.subject, each.step).first->second;
                from = std::min(from, each.step);
            }
        }
        if (first_refusal_.empty())
            first_refusal_ = fmt::format("taken as invalid, as the reference refused the input; the first time:\n{}",
                                         failure.what());
        why = {first_refusal_};
        return unanswered;
    }
}

}  // namespace gavel
