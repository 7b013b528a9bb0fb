#include "testgen/strength/thresholds.h"

#include "checker/support/text.h"
#include "testgen/spec/spec.h"

namespace gavel::strength {

std::vector<std::int64_t> thresholds_in(const Tokens& tokens, std::size_t begin, std::size_t end) {
    std::vector<std::int64_t> thresholds;
    for (std::size_t at = 0; at < tokens.size() && tokens[at].begin < end; ++at) {
        const std::optional<Literal> literal = tokens[at].begin >= begin ? literal_of(tokens[at]) : std::nullopt;
        if (literal && literal->value >= 2 && literal->value <= 1e18)
            thresholds.push_back(static_cast<std::int64_t>(literal->value));
    }
    return thresholds;
}

std::optional<Blob> with_threshold(const Blob& input, const std::vector<std::int64_t>& thresholds, Random& random) {
    std::string text = input.text();
    std::vector<std::string_view> numbers;
    for (const std::string_view line : split(text, '\n')) {
        for (const std::string_view word : split(line, ' ')) {
            if (spec::as_integer(word)) numbers.push_back(word);
        }
    }
    if (numbers.empty() || thresholds.empty()) return std::nullopt;
    const std::string_view number = random.take_from(numbers);
    const std::int64_t threshold = thresholds[random.below(thresholds.size())];
    const std::int64_t value = threshold + (random.one_in(2) ? 0 : random.between(-1, 1));
    return Blob::of(
        text.replace(static_cast<std::size_t>(number.data() - text.data()), number.size(), std::to_string(value)));
}

}  // namespace gavel::strength
