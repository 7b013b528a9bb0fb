#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace gavel {

// SplitMix64, with draws of a fixed definition, as the standard library's differ between its makers.
// A seed must give the same tests for ever, so nothing here may change.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}
    // A stream of its own for each name.
    Random(std::uint64_t seed, std::string_view name) : state_(seed) {
        for (const char byte : name) state_ = next() ^ static_cast<unsigned char>(byte);
    }

    std::uint64_t next() {
        std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
        mixed = (mixed ^ mixed >> 30U) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ mixed >> 27U) * 0x94D049BB133111EB;
        return mixed ^ mixed >> 31U;
    }

    // From 0 to bound - 1, for a bound under 2^24. No value is likelier than another by more than one part in 2^16.
    std::size_t below(std::size_t bound) { return (next() >> 24U) * bound >> 40U; }

    // From `low` to `high`, both included.
    std::int64_t between(std::int64_t low, std::int64_t high) {
        const __uint128_t width = __uint128_t{static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low)} + 1;
        return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) +
                                         static_cast<std::uint64_t>(width * next() >> 64U));
    }

    bool one_in(std::size_t odds) { return below(odds) == 0; }

    template <typename Item>
    void shuffle(std::vector<Item>& items) {
        for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
    }

    // Removes one of the items and returns it.
    template <typename Item>
    Item take_from(std::vector<Item>& items) {
        Item item = std::exchange(items[below(items.size())], items.back());
        items.pop_back();
        return item;
    }

private:
    std::uint64_t state_;
};

}  // namespace gavel
