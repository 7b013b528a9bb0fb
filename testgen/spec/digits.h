#pragma once

#include <endian.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

// Decimal digits, eight at a time in one 64-bit word. Large inputs are mostly numbers, and this is several times as
// fast as std::from_chars and std::to_chars.
namespace gavel::spec {

constexpr std::uint64_t in_each_byte = 0x0101'0101'0101'0101;
constexpr std::uint64_t eight_digits = 100'000'000;

struct Digits {
    unsigned count = 0;
    std::uint64_t value = 0;
};

// The digits that the text starts with, up to eight. It must have eight bytes.
inline Digits read_up_to_eight(const char* text) {
    std::uint64_t word = 0;
    std::memcpy(&word, text, sizeof word);
    word = le64toh(word) ^ in_each_byte * '0';
    // A byte is now under 10 if it was a digit. A carry can spoil only the bytes after one that was not.
    const std::uint64_t others = (word | (word + in_each_byte * (0x80 - 10))) & in_each_byte * 0x80;
    const auto count = static_cast<unsigned>(std::countr_zero(others)) / 8;
    if (count == 0) return {};
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8U)) & 0x00FF'00FF'00FF'00FF;
    word = (word * 100 + (word >> 16U)) & 0x0000'FFFF'0000'FFFF;
    return {count, (word * 10'000 + (word >> 32U)) & 0xFFFF'FFFF};
}

// The same for sixteen.
inline Digits read_up_to_sixteen(const char* text) {
    static constexpr std::uint64_t scales[] = {1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, eight_digits};
    const Digits first = read_up_to_eight(text);
    if (first.count < 8) return first;
    const Digits second = read_up_to_eight(text + 8);
    return {8 + second.count, first.value * scales[second.count] + second.value};
}

// Each number under 10,000 as four digits from 0 to 9, the first in the lowest byte.
inline constexpr auto four_digits = [] {
    std::array<std::uint32_t, 10'000> table{};
    for (std::uint32_t value = 0; value < table.size(); ++value) {
        table[value] = value / 1000 | value / 100 % 10 << 8U | value / 10 % 10 << 16U | value % 10 << 24U;
    }
    return table;
}();

// Returns the end of the digits, but always stores eight bytes.
inline char* write_up_to_eight(char* text, std::uint64_t value, bool padded) {
    std::uint64_t word = four_digits[value / 10'000] | std::uint64_t{four_digits[value % 10'000]} << 32U;
    const unsigned zeros = padded ? 0 : static_cast<unsigned>(std::countr_zero(word | std::uint64_t{1} << 56U)) / 8;
    word = htole64((word | in_each_byte * '0') >> 8 * zeros);
    std::memcpy(text, &word, sizeof word);
    return text + 8 - zeros;
}

inline char* write_digits(char* text, std::uint64_t value) {
    const std::uint64_t upper = value / eight_digits;
    if (upper >= eight_digits) text = write_up_to_eight(text, upper / eight_digits, false);
    if (upper > 0) text = write_up_to_eight(text, upper % eight_digits, upper >= eight_digits);
    return write_up_to_eight(text, value % eight_digits, upper > 0);
}

constexpr std::size_t room_for_an_integer = 20;

// Returns its end. It may write past that, within room_for_an_integer.
inline char* write_integer(char* text, std::int64_t value) {
    const auto bits = static_cast<std::uint64_t>(value);
    const std::uint64_t sign = bits >> 63U;  // random signs would defeat a branch
    *text = '-';
    return write_digits(text + sign, (bits ^ (0 - sign)) + sign);
}

}  // namespace gavel::spec
