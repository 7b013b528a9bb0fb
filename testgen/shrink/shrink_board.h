#pragma once

#include "testgen/boards/boards.h"
#include "testgen/shrink/candidates.h"

namespace gavel {

// Offers boards ever nearer the goal than `failing`. One with a solution is nearer than any without.
void shrink_board(const Boards& boards, Rank failing, const Candidates<Rank>& candidates);

}  // namespace gavel
