#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace gavel {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::microseconds;

struct Bytes {
    std::uint64_t count = 0;

    constexpr std::uint64_t kib() const { return count >> 10U; }
    constexpr std::uint64_t mib() const { return count >> 20U; }
    friend constexpr bool operator==(Bytes, Bytes) = default;
    friend constexpr std::strong_ordering operator<=>(Bytes a, Bytes b) { return a.count <=> b.count; }
    friend constexpr Bytes operator+(Bytes a, Bytes b) { return {a.count + b.count}; }
    friend constexpr Bytes operator*(Bytes a, std::uint64_t factor) { return {a.count * factor}; }
};

constexpr Bytes kibibytes(std::uint64_t count) {
    return {count << 10U};
}

constexpr Bytes mebibytes(std::uint64_t count) {
    return {count << 20U};
}

constexpr Duration scaled(Duration duration, double factor) {
    return std::chrono::round<Duration>(std::chrono::duration<double, std::micro>(duration) * factor);
}

constexpr double in_seconds(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}

constexpr double in_milliseconds(Duration duration) {
    return std::chrono::duration<double, std::milli>(duration).count();
}

inline Duration since(Clock::time_point start) {
    return std::chrono::duration_cast<Duration>(Clock::now() - start);
}

// The parsers throw InputError with the text and what to write instead; callers add the place.
Duration parse_duration(std::string_view text);  // "1s", "500ms", "1.5", "2m", "1h": from 1 ms to 30 days
Bytes parse_size(std::string_view text);         // "32MB", "1GiB", "32" (MiB): from 1 byte to 1 TiB
double parse_number(std::string_view text);      // finite and decimal
std::uint64_t parse_count(std::string_view text, std::uint64_t least = 0, std::uint64_t most = UINT64_MAX);

std::string format_duration(Duration duration);  // "41 ms", "1.25 s", "3 min 20 s"
std::string format_size(Bytes size);             // "11.5 MiB"
std::string format_count(std::uint64_t count);   // "362,880"

}  // namespace gavel
