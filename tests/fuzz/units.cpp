#include "checker/support/units.h"

#include <cmath>

#include "checker/support/error.h"
#include "tests/fuzz/fuzz.h"

namespace gavel::fuzz {
namespace {

template <typename Action>
void unless_refused(const Action& action) {
    try {
        action();
    } catch (const InputError&) {
    }
}

}  // namespace

void try_input(std::string_view bytes) {
    unless_refused([&] {
        const Duration time = parse_duration(bytes);
        require(time >= std::chrono::milliseconds(1) && time <= std::chrono::hours(720), "a time is in range");
        require(!format_duration(time).empty(), "a time can be shown");
    });
    unless_refused([&] {
        const Bytes size = parse_size(bytes);
        require(size.count >= 1 && size <= mebibytes(1U << 20U), "a size is in range");
        require(!format_size(size).empty(), "a size can be shown");
    });
    unless_refused([&] { require(std::isfinite(parse_number(bytes)), "a number is finite"); });
    unless_refused([&] { require(parse_count(bytes, 3, 1000) - 3 <= 997, "a count is in range"); });
}

}  // namespace gavel::fuzz
