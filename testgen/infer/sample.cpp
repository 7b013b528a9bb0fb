#include "testgen/infer/sample.h"

#include <charconv>

#include "testgen/spec/reader.h"

namespace gavel::infer {

Sample::Sample(std::string_view input) : text_(spec::tidied(input)) {
    for (std::uint32_t start = 0, at = 0; at < text_.size(); ++at) {
        if (text_[at] != ' ' && text_[at] != '\n') continue;
        if (at > start) {
            const std::string_view word(text_.data() + start, at - start);
            tokens_.push_back({start, at - start, spec::as_integer(word).value_or(no_integer)});
        }
        if (text_[at] == '\n') line_starts_.push_back(tokens_.size());
        start = at + 1;
    }
}

std::optional<Real> as_real(std::string_view token) {
    const std::size_t point = token.find('.');
    if (point == std::string_view::npos || token.size() > 20 || token.size() - point > 19) return std::nullopt;
    const std::string digits = std::string(token).erase(point, 1);
    Real real{.decimals = static_cast<int>(token.size() - point - 1)};
    std::from_chars(digits.data(), digits.data() + digits.size(), real.value);
    return spec::format_value(real.value, real.decimals) == token ? std::optional(real) : std::nullopt;
}

}  // namespace gavel::infer
