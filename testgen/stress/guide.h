#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "testgen/inputs/input_domain.h"
#include "testgen/stress/constants.h"

// How a program guides the search: an input that makes it do something new is kept, and is then varied at random and
// with the program's constants. Callers lock what threads share.
namespace gavel {

constexpr Bytes largest_small_input = kibibytes(16);

enum class Novelty : std::uint8_t {
    none,
    count,   // a branch was taken about so many times for the first time
    branch,  // one was taken for the first time
};

// What the runs of one program have done so far.
class Coverage {
public:
    // A letter for each branch, as in Counts.
    Novelty add(std::string_view branches);
    // Those that are there, and that no run took.
    std::vector<std::size_t> never_taken() const;

private:
    std::vector<std::uint64_t> letters_;  // by branch, a bit for each that it has had
};

class KeptInputs {
public:
    struct Kept {
        std::string text;
        std::uint64_t draw = 0;  // the number of the input that it descends from
    };

    // Passes over an input that is large, or shows nothing new.
    void keep(const Blob& input, Novelty novelty, std::uint64_t draw);
    bool empty() const { return for_branches_.empty() && for_counts_.empty(); }
    // It favours those that found a branch, the latest, and the short.
    const Kept& pick(Random& random) const;

private:
    std::vector<Kept> for_branches_;
    std::vector<Kept> for_counts_;
};

// Another input of the domain that is like this one, and may hold some of the constants. Nothing if it found none.
std::optional<Blob> vary_input(const InputDomain& inputs, const Blob& input, const Constants& constants, Random random);

// A part of the input that is valid, and roughly half of it. Nothing if it found none.
std::optional<Blob> halved(const InputDomain& inputs, const Blob& input);

// Whether the two hold the same bytes.
bool is_same_input(const Blob& one, const Blob& other);

}  // namespace gavel
