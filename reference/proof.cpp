#include "reference/proof.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace gavel::reference {
namespace {

// Where the digits stand among their permutations in order.
std::size_t place_of(const std::string& digits) {
    std::size_t place = 0;
    for (std::size_t at = 0; at < digits.size(); ++at) {
        place *= digits.size() - at;
        for (std::size_t later = at + 1; later < digits.size(); ++later) place += digits[later] < digits[at] ? 1U : 0U;
    }
    return place;
}

bool has_odd_parity(const std::string& digits) {
    bool odd = false;
    for (std::size_t at = 0; at < digits.size(); ++at) {
        for (std::size_t later = at + 1; later < digits.size(); ++later) {
            if (digits[later] != '0' && digits[later] < digits[at]) odd = !odd;
        }
    }
    return odd;
}

std::vector<int> neighbours_answers(bool sliding, std::string digits, const std::vector<int>& answers) {
    std::vector<int> found;
    found.reserve(12);
    const auto try_swap = [&](std::size_t a, std::size_t b) {
        if (sliding && digits[a] != '0' && digits[b] != '0') return;
        std::swap(digits[a], digits[b]);
        found.push_back(answers[place_of(digits)]);
        std::swap(digits[a], digits[b]);
    };
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            if (column < 2) try_swap(row * 3 + column, row * 3 + column + 1);
            if (row < 2) try_swap(row * 3 + column, (row + 1) * 3 + column);
        }
    }
    return found;
}

const char* broken_rule(bool sliding, const std::string& digits, const std::vector<int>& answers) {
    const int answer = answers[place_of(digits)];
    if (sliding && has_odd_parity(digits)) return answer == -1 ? nullptr : "its parity is odd";
    if (answer < 0) return "it can reach the goal";
    if ((answer == 0) != (digits == (sliding ? "123456780" : "123456789"))) return "the goal, and only the goal, is 0";
    const std::vector<int> around = neighbours_answers(sliding, digits, answers);
    if (std::ranges::any_of(around, [&](int other) { return std::abs(other - answer) > 1; })) {
        return "a neighbour differs by more than 1";
    }
    return answer == 0 || std::ranges::count(around, answer - 1) > 0 ? nullptr : "no neighbour is one move closer";
}

}  // namespace

std::optional<std::string> find_flaw(Puzzle puzzle, const Claim& claim) {
    const bool sliding = puzzle == Puzzle::sliding;
    std::string digits = sliding ? "012345678" : "123456789";
    std::vector<int> answers;
    do {
        answers.push_back(claim(digits));
    } while (std::next_permutation(digits.begin(), digits.end()));
    do {
        if (const char* const rule = broken_rule(sliding, digits, answers)) {
            return digits + " has the answer " + std::to_string(answers[place_of(digits)]) + ", but " + rule;
        }
    } while (std::next_permutation(digits.begin(), digits.end()));
    return std::nullopt;
}

}  // namespace gavel::reference
