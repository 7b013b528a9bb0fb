#include "checker/support/units.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <initializer_list>
#include <optional>

#include "checker/support/error.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

struct Unit {
    std::string_view names;
    double factor;
};

// A plain decimal number times the unit that follows it.
std::optional<double> parse_quantity(std::string_view text, double bare, std::initializer_list<Unit> units) {
    text = trim(text);
    double value = 0;
    const char* const end = text.data() + text.size();
    const auto [rest, error] = std::from_chars(text.data(), end, value, std::chars_format::fixed);
    if (error != std::errc{} || !std::isfinite(value)) return std::nullopt;
    const std::string suffix = lower_case(trim({rest, end}));
    if (suffix.empty()) return value * bare;
    for (const Unit& unit : units) {
        for (const std::string_view name : split(unit.names, ' ')) {
            if (name == suffix) return value * unit.factor;
        }
    }
    return std::nullopt;
}

std::string with_decimals(double value, int decimals) {
    std::string text = fmt::format("{:.{}f}", value, decimals);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
    return text;
}

}  // namespace

Duration parse_duration(std::string_view text) {
    const auto micros = parse_quantity(
        text, 1e6, {{"ms", 1e3}, {"s sec second seconds", 1e6}, {"m min minute minutes", 6e7}, {"h hour hours", 36e8}});
    if (!micros) throw InputError(in_quotes(text) + " is not a time; write 1.5, 1s or 500ms");
    if (*micros < 1e3 || *micros > 30 * 24 * 36e8) {
        throw InputError(in_quotes(text) + " is out of range; a time is from 1ms to 720h");
    }
    return Duration(std::llround(*micros));
}

Bytes parse_size(std::string_view text) {
    const auto bytes =
        parse_quantity(text, 0x1p20, {{"b", 1}, {"k kb kib", 0x1p10}, {"m mb mib", 0x1p20}, {"g gb gib", 0x1p30}});
    if (!bytes) throw InputError(in_quotes(text) + " is not a size; write 32 or 32MB");
    if (*bytes < 1 || *bytes > 0x1p40) {
        throw InputError(in_quotes(text) + " is out of range; a size is from 1B to 1024GiB, and a bare number is MiB");
    }
    return {static_cast<std::uint64_t>(std::llround(*bytes))};
}

double parse_number(std::string_view text) {
    std::string_view digits = trim(text);
    if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
    double value = 0;
    const char* const end = digits.data() + digits.size();
    const auto [rest, error] = std::from_chars(digits.data(), end, value);
    if (error != std::errc{} || rest != end || !std::isfinite(value)) {
        throw InputError(in_quotes(text) + " is not a number; write one such as 2 or 1.5");
    }
    return value;
}

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
    const std::string_view digits = trim(text);
    std::uint64_t value = 0;
    const char* const end = digits.data() + digits.size();
    const auto [rest, error] = std::from_chars(digits.data(), end, value);
    if (error != std::errc{} || rest != end || value < least || value > most) {
        const std::string range =
            most == UINT64_MAX ? fmt::format("of {} or more", least) : fmt::format("from {} to {}", least, most);
        throw InputError(fmt::format("{} is not a whole number {}", in_quotes(text), range));
    }
    return value;
}

std::string format_duration(Duration duration) {
    const double millis = in_milliseconds(duration);
    if (millis < 10) return with_decimals(millis, 1) + " ms";
    if (millis < 999.5) return fmt::format("{:.0f} ms", millis);
    if (millis < 120'000) return with_decimals(millis / 1000, millis < 10'000 ? 2 : 1) + " s";
    const auto seconds = std::chrono::round<std::chrono::seconds>(duration).count();
    if (seconds < 3600) return fmt::format("{} min {} s", seconds / 60, seconds % 60);
    return fmt::format("{} h {} min", seconds / 3600, seconds / 60 % 60);
}

std::string format_size(Bytes size) {
    const auto count = static_cast<double>(size.count);
    if (count < 0x1p10) return fmt::format("{} B", size.count);
    if (count < 0x1p20) return with_decimals(count / 0x1p10, 1) + " KiB";
    if (count < 0x1p30) return with_decimals(count / 0x1p20, 1) + " MiB";
    return with_decimals(count / 0x1p30, 2) + " GiB";
}

std::string format_count(std::uint64_t count) {
    std::string text = std::to_string(count);
    for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, 1, ',');
    return text;
}

}  // namespace gavel
