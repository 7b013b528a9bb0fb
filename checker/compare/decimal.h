#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Numbers as the Kattis format defines them: a sign, digits with an optional point, and an exponent. No hex, inf or
// nan.
namespace gavel {

// Nothing if the token is not a number, or is too large for a double.
std::optional<double> parse_decimal(std::string_view token);

// The same for a token of any length that arrives in pieces.
class DecimalReader {
public:
    DecimalReader() = default;
    explicit DecimalReader(std::string_view token) { feed(token); }

    void feed(std::string_view piece);
    std::optional<double> value() const;
    // Between two that have a value. It is taken from the digits, as the doubles of long numbers may be the same.
    double distance_to(const DecimalReader& other) const;

private:
    enum class Part { sign, whole, fraction, exponent_sign, exponent, invalid };

    Part after(char byte);
    void add_digit(char digit, bool before_point);
    std::int64_t power() const { return magnitude_ + (negative_exponent_ ? -exponent_ : exponent_); }

    Part part_ = Part::sign;
    bool negative_ = false;
    bool negative_exponent_ = false;
    bool complete_ = false;       // the digits, or the exponent, that was begun has a digit
    std::string digits_;          // the significant ones
    std::int64_t magnitude_ = 0;  // the value is 0.<digits> times ten to the power of this plus the exponent
    std::int64_t exponent_ = 0;
};

struct ShortDecimal {
    double value = 0;
    const char* end = nullptr;  // null if the text does not start with one
};

// The usual number, read at speed: up to 15 digits, so that one division gives the nearest double. It stops at the
// first byte that it does not know, and there must be such a byte.
inline ShortDecimal read_short_decimal(const char* text) {
    static constexpr double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                        1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    static constexpr double signs[] = {1, -1};
    const int minus = *text == '-' ? 1 : 0;
    text += minus;
    std::uint64_t digits = 0;
    const auto read_digits = [&] {
        const char* const first = text;
        for (unsigned digit = 0; (digit = static_cast<unsigned char>(*text) - unsigned{'0'}) < 10; ++text) {
            digits = digits * 10 + digit;
        }
        return text - first;
    };
    const auto whole = read_digits();
    text += *text == '.' ? 1 : 0;
    const auto fraction = read_digits();
    if (whole + fraction == 0 || whole + fraction > 15) return {};
    return {signs[minus] * static_cast<double>(static_cast<std::int64_t>(digits)) / powers[fraction], text};
}

}  // namespace gavel
