#include "testgen/stress/input_search.h"

#include <algorithm>
#include <utility>

#include "checker/support/parallel.h"

namespace gavel {
namespace {

constexpr std::uint64_t most_repeats = 300;  // draws in a row
// Small draws that repeat are passed over, which would leave the costly ones a larger part of a number of cases.
constexpr std::uint64_t cases_for_one_of_full_size = 12;

double cost_of_one(const Spending& spending, double guess) {
    return spending.cases > 0 ? spending.cost() / spending.cases : guess;
}

}  // namespace

double Spending::cost() const {
    return 2 * (cases + bytes / bytes_in_a_run) + cases * work / std::max(measured, 1.0);
}

InputSearch::InputSearch(std::vector<const Cases*> sources, std::uint64_t seed, std::uint64_t most_cases)
    : sources_(std::move(sources)), seed_(seed), most_cases_(most_cases) {}

bool InputSearch::is_new(const std::string& text) {
    return seen_.try_emplace(std::hash<std::string>()(text), round_).second;
}

std::vector<Offer> InputSearch::next_round(std::uint64_t size, unsigned jobs, const std::function<bool()>& is_late) {
    const std::lock_guard lock(mutex_);
    const auto can_draw = [&] {
        return number_in_source(drawn_) < source_of(drawn_).inputs->count().value_or(UINT64_MAX);
    };
    ++round_;
    offers_repeats_ = drawn_ > last_new_draw_ + most_repeats;
    const std::uint64_t left = can_draw() ? most_cases_ - std::min(most_cases_, tried_) : 0;
    size = std::min(size, left);
    // More is varied while that may lead somewhere.
    const std::uint64_t wanted = std::exchange(found_a_branch_, false) || wanted_ ? size * 2 / 5 : size / 5;
    std::vector<Offer> varied = vary_kept(std::min(wanted, left - std::min(left, put_off_.size())), jobs, is_late);

    std::vector<Offer> round;
    double lead = small_.cost() - large_.cost();  // what full-size cases may still cost
    for (std::size_t next_varied = 0; round.size() < size && can_draw();) {
        const bool is_last_chance = put_off_.size() >= left - round.size();
        if (!put_off_.empty() && (lead >= 0 || is_last_chance)) {
            round.push_back(std::move(put_off_.front()));
            put_off_.pop_front();
            lead -= cost_of_one(large_, 100);
            continue;
        }
        const Cases& source = source_of(drawn_);
        if (next_varied * size < round.size() * varied.size()) {
            round.push_back(std::move(varied[next_varied++]));
        } else if (source.guesses) {
            // Guesses cost nothing to make, and are so few and so small that many come twice in a round.
            std::string text = source.inputs->make(number_in_source(drawn_++)).text();
            if (!is_new(text)) continue;
            round.push_back({.draw = drawn_ - 1});
            if (text.size() <= largest_small_input.count) round.back().text = std::move(text);
        } else if (source.inputs->origin(number_in_source(drawn_)).full_size) {
            if (full_size_draws_++ <= most_cases_ / cases_for_one_of_full_size)
                put_off_.push_back({.draw = drawn_, .is_full_size = true});
            ++drawn_;
            continue;
        } else {
            round.push_back({.draw = drawn_++});
        }
        lead += cost_of_one(small_, 2);
    }
    for (Offer& offer : put_off_) {
        if (size == 0 && offer.kind == Offer::Kind::suggested) suggested_.push_back(std::move(offer));
    }
    if (size == 0) put_off_.clear();
    round.insert(round.begin(), suggested_.begin(), suggested_.end());
    suggested_.clear();
    return round;
}

// No more than `count`, and none that was tried before.
std::vector<Offer> InputSearch::vary_kept(std::size_t count, unsigned jobs, const std::function<bool()>& is_late) {
    std::vector<Offer> varied(kept_.empty() ? 0 : count, {.kind = Offer::Kind::varied});
    parallel_for(jobs, varied.size(), [&](std::size_t at) {
        if (is_late()) return;
        Random random(Random(seed_, "guide").next() + tried_ + at, "case");
        const KeptInputs::Kept& kept = kept_.pick(random);
        const Constants& constants = wanted_ && !wanted_->empty() && !random.one_in(3) ? *wanted_ : constants_;
        varied[at].draw = kept.draw;
        for (std::size_t turn = 0; turn < sources_.size() && !varied[at].text; ++turn) {
            if (const auto input =
                    vary_input(*source_of(kept.draw + turn).inputs, Blob::of(kept.text), constants, random))
                varied[at].text = input->text();
        }
    });
    std::vector<Offer> fresh;
    for (Offer& each : varied) {
        if (each.text && is_new(*each.text)) fresh.push_back(std::move(each));
    }
    return fresh;
}

// A generator's repeats are let through, so that the user hears of them.
std::optional<Blob> InputSearch::input_of(const Offer& offer) const {
    if (offer.is_made()) return offer.input();
    const InputDomain& inputs = *source_of(offer.draw).inputs;
    Blob input = inputs.make(number_in_source(offer.draw));
    if (input.size() > largest_small_input || inputs.comes_from_a_program()) return input;
    const std::size_t hash = std::hash<std::string>()(input.text());
    const std::lock_guard lock(mutex_);
    const auto seen = seen_.find(hash);
    if (seen != seen_.end() && seen->second < round_ && !offers_repeats_) return std::nullopt;
    return input;
}

void InputSearch::suggest(const Blob& input) {
    const std::lock_guard lock(mutex_);
    if (!is_new(input.text())) return;
    const Offer offer{Offer::Kind::suggested, 0, input.size() > largest_small_input, std::nullopt, input};
    if (!offer.is_full_size) return suggested_.push_back(offer);
    put_off_.insert(std::ranges::find(put_off_, Offer::Kind::drawn, &Offer::kind), offer);
}

void InputSearch::suggest_smaller(const Blob& input) {
    for (const Cases* const source : sources_) {
        if (const std::optional<Blob> smaller = halved(*source->inputs, input)) return suggest(*smaller);
    }
}

bool InputSearch::note_tried(const Offer& offer, const Blob& input) {
    const std::lock_guard lock(mutex_);
    tried_ += offer.kind == Offer::Kind::suggested ? 0 : 1;
    Spending& spending = offer.is_full_size ? large_ : small_;
    ++spending.cases;
    spending.bytes += static_cast<double>(input.size().count);
    if (offer.is_made()) return true;
    if (input.size() <= largest_small_input && !is_new(input.text())) return false;
    last_new_draw_ = std::max(last_new_draw_, offer.draw);
    return true;
}

void InputSearch::note_work(const Offer& offer, double cost) {
    const std::lock_guard lock(mutex_);
    Spending& spending = offer.is_full_size ? large_ : small_;
    ++spending.measured;
    spending.work += cost;
}

void InputSearch::keep(const Blob& input, Novelty novelty, std::uint64_t draw) {
    const std::lock_guard lock(mutex_);
    found_a_branch_ |= novelty == Novelty::branch;
    kept_.keep(input, novelty, draw);
}

void InputSearch::use_constants(Constants all, std::optional<Constants> wanted) {
    const std::lock_guard lock(mutex_);
    constants_ = std::move(all);
    wanted_ = std::move(wanted);
}

Spending InputSearch::spending(bool on_full_size) const {
    const std::lock_guard lock(mutex_);
    return on_full_size ? large_ : small_;
}

}  // namespace gavel
