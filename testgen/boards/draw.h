#pragma once

#include <vector>

#include "testgen/boards/boards.h"

namespace gavel {

// The boards of each step of the plan, by its "draw"; none for a step with a generator. No board comes twice.
// Throws InputError.
std::vector<Ranks> draw_boards(const Boards& boards, const std::vector<PlanStep>& plan, std::uint64_t seed);

}  // namespace gavel
