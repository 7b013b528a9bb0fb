#include "testgen/inputs/board_inputs.h"

#include "testgen/shrink/shrink_board.h"

namespace gavel {

Blob BoardInputs::make(std::uint64_t number) const {
    Blob input = Blob::of(boards_->text_of(order_.at(number)));
    if (const auto reason = reject(input)) throw JudgeError("the board is invalid: " + *reason);
    return input;
}

std::optional<std::string> BoardInputs::reject(const Blob& input) const {
    return validators_ ? validators_->reject(input, like_ ? &*like_ : nullptr) : std::nullopt;
}

void BoardInputs::shrink(Shrinker& shrinker) const {
    const auto offer = [&](const Ranks& ranks) {
        return shrinker.first_failing(ranks.size(),
                                      [&](std::size_t at) { return Blob::of(boards_->text_of(ranks[at])); });
    };
    shrink_board(*boards_, boards_->parse(shrinker.smallest()), {offer, [&] { return shrinker.has_time(); }});
}

std::string BoardInputs::label(std::uint64_t number) const {
    const int distance = boards_->table().distance(order_.at(number));
    return distance < 0 ? "unsolvable" : "distance-" + std::to_string(distance);
}

InputNotes BoardInputs::notes_on(const Blob& input, std::uint64_t /*number*/) const {
    const Rank rank = boards_->parse(input);
    return {boards_->class_names()[boards_->class_of(rank)], boards_->solution_of(rank)};
}

}  // namespace gavel
