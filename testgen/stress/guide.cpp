#include "testgen/stress/guide.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <utility>

#include "checker/support/blob_text.h"

namespace gavel {
namespace {

constexpr std::size_t most_kept_inputs = 200;  // of each kind

// A constant or its neighbour. Now and then, what makes a number of the input add up to it or differ by it.
std::int64_t value_near(std::int64_t constant, const Blob& input, Random& random) {
    constexpr std::int64_t safe_to_add = 4'000'000'000'000'000'000;
    const std::size_t way = random.below(8);
    if (way < 4) return constant;
    if (way < 6) return constant + (way == 4 ? 1 : -1);
    const std::optional<Slot> other = any_slot(input, random);
    if (!other || other->value > safe_to_add || other->value < -safe_to_add) return constant;
    return way == 6 ? constant - other->value : other->value + (random.one_in(2) ? constant : -constant);
}

// An edit of the text is as good as a drawn input only if a validator or a spec has read it.
std::optional<Blob> if_vouched_for(const InputDomain& inputs, std::optional<Blob> input) {
    if (!input || inputs.reject(*input)) return std::nullopt;
    return inputs.has_validator() || inputs.vary(*input, 0) ? std::move(input) : std::nullopt;
}

std::optional<Blob> with_constant(const InputDomain& inputs, const Blob& input, const Constants& constants,
                                  Random& random) {
    const std::size_t which = random.below(constants.numbers.size() + constants.texts.size());
    if (which >= constants.numbers.size())
        return if_vouched_for(inputs, with_text(input, constants.texts[which - constants.numbers.size()], random));
    const std::int64_t value = value_near(constants.numbers[which], input, random);
    if (std::optional<Blob> placed = inputs.with_value(input, value, random.next())) return placed;
    const std::optional<Slot> slot = any_slot(input, random);
    return slot ? if_vouched_for(inputs, slot->with(value)) : std::nullopt;
}

class Halver final : public Shrinker {
public:
    Halver(const InputDomain& inputs, Blob whole) : inputs_(inputs), whole_(std::move(whole)) {}

    Blob smallest() const override { return half_.value_or(whole_); }
    void try_next_inputs(std::uint64_t /*count*/) override {}
    bool has_time() override { return !half_ && tries_ < most_tries; }
    bool wants_halves_only() override { return false; }
    void warn(const std::string& /*message*/) const override {}
    const std::optional<Blob>& half() const { return half_; }

    std::optional<std::size_t> first_failing(std::size_t count,
                                             const std::function<Blob(std::size_t)>& input_at) override {
        for (std::size_t at = 0; at < count && has_time(); ++at, ++tries_) {
            const Blob part = input_at(at);
            if (part.size() * 8 < whole_.size() || part.size() * 4 > whole_.size() * 3 || inputs_.reject(part))
                continue;
            half_ = part;
            return at;
        }
        return std::nullopt;
    }

private:
    static constexpr int most_tries = 30;

    const InputDomain& inputs_;
    Blob whole_;
    std::optional<Blob> half_;
    int tries_ = 0;
};

}  // namespace

Novelty Coverage::add(std::string_view branches) {
    letters_.resize(std::max(letters_.size(), branches.size()));
    Novelty novelty = Novelty::none;
    for (std::size_t at = 0; at < branches.size(); ++at) {
        if (branches[at] < '0') continue;
        const std::uint64_t bit = std::uint64_t{1} << std::min(branches[at] - '0', 63);
        if (bit > 1 && (letters_[at] & bit) == 0)
            novelty = std::max(novelty, letters_[at] > 1 ? Novelty::count : Novelty::branch);
        letters_[at] |= bit;
    }
    return novelty;
}

std::vector<std::size_t> Coverage::never_taken() const {
    std::vector<std::size_t> branches;
    for (std::size_t at = 0; at < letters_.size(); ++at) {
        if (letters_[at] == 1) branches.push_back(at);
    }
    return branches;
}

void KeptInputs::keep(const Blob& input, Novelty novelty, std::uint64_t draw) {
    if (novelty == Novelty::none || input.size() > largest_small_input) return;
    std::vector<Kept>& kept = novelty == Novelty::branch ? for_branches_ : for_counts_;
    if (kept.size() == most_kept_inputs) kept.erase(kept.begin());
    kept.push_back({input.text(), draw});
}

const KeptInputs::Kept& KeptInputs::pick(Random& random) const {
    constexpr std::size_t latest = 3;
    const bool for_a_branch = for_counts_.empty() || (!for_branches_.empty() && !random.one_in(3));
    const std::vector<Kept>& kept = for_a_branch ? for_branches_ : for_counts_;
    if (random.one_in(2)) return kept[kept.size() - 1 - random.below(std::min(kept.size(), latest))];
    const Kept& one = kept[random.below(kept.size())];
    const Kept& other = kept[random.below(kept.size())];
    return one.text.size() <= other.text.size() ? one : other;
}

std::optional<Blob> vary_input(const InputDomain& inputs, const Blob& input, const Constants& constants,
                               Random random) {
    constexpr int most_attempts = 4;
    Blob varied = input;
    // A condition may need several values at once.
    const bool plants = !constants.empty() && !random.one_in(4);
    std::size_t wanted = !plants ? 0 : random.one_in(2) ? 1 : 2 + random.below(2);
    for (int attempt = 0; attempt < most_attempts && wanted > 0; ++attempt) {
        const std::optional<Blob> planted = with_constant(inputs, varied, constants, random);
        if (!planted || planted->size() > largest_small_input * 4) continue;
        varied = *planted;
        --wanted;
    }
    const std::string original = input.text();
    if (varied.text() == original || random.one_in(5)) varied = inputs.vary(varied, random.next()).value_or(varied);
    return varied.text() == original ? std::nullopt : std::optional(varied);
}

std::optional<Blob> halved(const InputDomain& inputs, const Blob& input) {
    Halver halver(inputs, input);
    inputs.shrink(halver);
    return halver.half();
}

bool is_same_input(const Blob& one, const Blob& other) {
    return one.size() == other.size() && BlobText(one).view() == BlobText(other).view();
}

}  // namespace gavel
