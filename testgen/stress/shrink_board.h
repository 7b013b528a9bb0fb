#pragma once

#include "testgen/boards.h"
#include "testgen/stress/prober.h"

namespace gavel {

// Offers boards ever nearer the goal than `failing`. One with a solution is nearer than any without.
void shrink_board(const Boards& boards, Rank failing, const Prober<Rank>& prober);

}  // namespace gavel
