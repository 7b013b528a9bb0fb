#include "checker/compare/decimal.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace gavel {
namespace {

// More than it takes to round any decimal to the right double.
constexpr std::size_t most_significant_digits = 800;
// Larger than the length of any file, so that leading zeros cannot make up for it.
constexpr std::int64_t largest_exponent = std::int64_t{1} << 56U;

constexpr bool is_decimal_digit(char c) {
    return c >= '0' && c <= '9';
}

// 0.<digits> times ten to that power. Nothing if it is too large.
std::optional<double> scaled(const std::string& digits, std::int64_t power) {
    const std::string text = "0." + digits + 'e' + std::to_string(std::clamp<std::int64_t>(power, -999, 999));
    double value = 0;
    const bool in_range = std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc{};
    return in_range || power <= 0 ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<double> parse_decimal(std::string_view token) {
    // from_chars is quick, but it takes inf and nan, and refuses a plus sign and what underflows.
    if (!token.empty() && is_decimal_digit(token.back())) {
        double value = 0;
        const auto [end, error] = std::from_chars(token.begin(), token.end(), value);
        if (error == std::errc{} && end == token.end()) return value;
    }
    return DecimalReader(token).value();
}

void DecimalReader::feed(std::string_view piece) {
    for (std::size_t at = 0; at < piece.size() && part_ != Part::invalid; ++at) part_ = after(piece[at]);
}

DecimalReader::Part DecimalReader::after(char byte) {
    const bool in_exponent = part_ == Part::exponent_sign || part_ == Part::exponent;
    if (is_decimal_digit(byte)) {
        complete_ = true;
        if (in_exponent) {
            exponent_ = std::min(exponent_ * 10 + (byte - '0'), largest_exponent);
            return Part::exponent;
        }
        add_digit(byte, part_ != Part::fraction);
        return part_ == Part::fraction ? Part::fraction : Part::whole;
    }
    if ((byte == '+' || byte == '-') && (part_ == Part::sign || part_ == Part::exponent_sign)) {
        (in_exponent ? negative_exponent_ : negative_) = byte == '-';
        return in_exponent ? Part::exponent : Part::whole;
    }
    if (byte == '.' && (part_ == Part::sign || part_ == Part::whole)) return Part::fraction;
    if ((byte == 'e' || byte == 'E') && !in_exponent && complete_) {
        complete_ = false;
        return Part::exponent_sign;
    }
    return Part::invalid;
}

void DecimalReader::add_digit(char digit, bool before_point) {
    if (digits_.empty() && digit == '0') {
        if (!before_point) --magnitude_;
        return;
    }
    if (before_point) ++magnitude_;
    // Of the digits past the last that we keep, rounding asks only whether any is not zero.
    if (digits_.size() < most_significant_digits) {
        digits_ += digit;
    } else if (digit != '0') {
        digits_.back() = digit;
    }
}

std::optional<double> DecimalReader::value() const {
    if (part_ == Part::invalid || !complete_) return std::nullopt;
    if (digits_.empty()) return 0;
    const std::optional<double> size = scaled(digits_, power());
    return size && negative_ ? -*size : size;
}

double DecimalReader::distance_to(const DecimalReader& other) const {
    // Doubles lose digits only where the two nearly cancel.
    if (digits_.empty() || other.digits_.empty() || negative_ != other.negative_ ||
        std::abs(power() - other.power()) > 1) {
        return std::abs(value().value_or(0) - other.value().value_or(0));
    }
    const std::int64_t top = std::max(power(), other.power());
    std::string high = (power() < top ? "0" : "") + digits_;
    std::string low = (other.power() < top ? "0" : "") + other.digits_;
    high.resize(std::max(high.size(), low.size()), '0');
    low.resize(high.size(), '0');
    if (high < low) high.swap(low);
    int borrowed = 0;
    for (std::size_t at = high.size(); at-- > 0;) {
        const int digit = high[at] - low[at] - borrowed;
        borrowed = digit < 0 ? 1 : 0;
        high[at] = static_cast<char>('0' + digit + 10 * borrowed);
    }
    return scaled(high, top).value_or(0);
}

}  // namespace gavel
