#include "testgen/strength/thresholds.h"

#include <algorithm>
#include <numeric>

#include "testgen/spec/spec.h"

namespace gavel::strength {

std::optional<Slot> any_slot(const Blob& input, Random& random) {
    const std::string text = input.text();
    std::vector<std::string_view> numbers;
    // Brackets and commas part the numbers of a call.
    for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
        end = std::min(text.find_first_of(" \n,[]()", at), text.size());
        const std::string_view word = std::string_view(text).substr(at, end - at);
        if (spec::as_integer(word)) numbers.push_back(word);
    }
    if (numbers.empty()) return std::nullopt;
    const std::string_view number = random.take_from(numbers);
    const auto start = static_cast<std::size_t>(number.data() - text.data());
    return Slot{text.substr(0, start), *spec::as_integer(number), text.substr(start + number.size())};
}

std::vector<Blob> step_in_answer(const Blob& input, const AnswerOf& answer_of, Random& random) {
    constexpr std::int64_t least_worth_it = 100;  // smaller values come up by themselves
    const std::optional<Slot> slot = any_slot(input, random);
    if (!slot || slot->value / least_worth_it == 0) return {};
    std::int64_t same = slot->value;
    std::int64_t other = slot->value / random.between(2, 20);
    const std::optional<std::string> answer = answer_of(input);
    if (!answer || answer_of(slot->with(other)).value_or(*answer) == answer) return {};
    while (std::abs(same - other) > 1) {
        const std::int64_t middle = std::midpoint(same, other);
        const std::optional<std::string> there = answer_of(slot->with(middle));
        if (!there) return {};
        (there == answer ? same : other) = middle;
    }
    return {slot->with(same), slot->with(other)};
}

}  // namespace gavel::strength
