#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "reference/puzzle.h"

namespace gavel::reference {

// The answer that is claimed for a board, given as the nine digits of its input, such as "123456780".
using Claim = std::function<int(std::string_view digits)>;

// Checks a claim for all 362,880 boards against rules that only the true distances meet: only the goal is 0,
// neighbours differ by at most 1, every other board has a neighbour one closer, and -1 means odd parity.
// It shares no code with the search. Returns the first board that breaks a rule, and the rule.
std::optional<std::string> find_flaw(Puzzle puzzle, const Claim& claim);

}  // namespace gavel::reference
