#include <fmt/core.h>

#include <algorithm>

#include "checker/support/random.h"
#include "testgen/boards/boards.h"

namespace gavel {
namespace {

// A step takes from each of its pools in turn.
using Pools = std::vector<Ranks>;

// `pool_of` gives a board's pool, or a number that is not one to leave the board out.
template <typename PoolOf>
Pools sort_into(int pools, PoolOf pool_of) {
    Pools sorted(static_cast<std::size_t>(pools));
    for (Rank rank = 0; rank < reference::board_count; ++rank) {
        const int pool = pool_of(rank);
        if (pool >= 0 && pool < pools) sorted[static_cast<std::size_t>(pool)].push_back(rank);
    }
    return sorted;
}

Pools by_distance(const reference::DistanceTable& table, int least, int most) {
    return sort_into(most - least + 1, [&](Rank rank) { return table.distance(rank) - least; });
}

Pools pools_for(const Boards& boards, const Words& draw) {
    const reference::DistanceTable& table = boards.table();
    const int greatest = table.greatest_distance();
    const std::string& kind = draw.front();
    const Words rest(draw.begin() + 1, draw.end());
    if (kind == "board") return {{boards.parse(Blob::of(join(rest, " ")))}};
    if (kind == "distance") {
        if (rest.empty() || rest.size() > 2)
            throw InputError("write \"distance 10\", or \"distance 1 15\" for a range");
        const std::uint64_t least = parse_count(rest.front(), 0, static_cast<std::uint64_t>(greatest));
        const std::uint64_t most = parse_count(rest.back(), least, static_cast<std::uint64_t>(greatest));
        return by_distance(table, static_cast<int>(least), static_cast<int>(most));
    }
    const Words kinds{"distance", "hardest", "blanks", "unsolvable", "uniform", "board"};
    if (std::ranges::find(kinds, kind) == kinds.end()) {
        throw InputError(
            fmt::format("{} is not one of {}{}", in_quotes(kind), join(kinds, ", "), suggestion(kind, kinds)));
    }
    if (!rest.empty()) throw InputError(fmt::format("nothing may follow {}; \"count\" says how many", kind));
    if (kind == "hardest") return by_distance(table, greatest, greatest);
    if (kind == "uniform") return sort_into(1, [](Rank) { return 0; });
    if (table.puzzle() == reference::Puzzle::swapgame)
        throw InputError("swapgame has no blank and no unsolvable board");
    if (kind == "unsolvable") return by_distance(table, reference::unreachable, reference::unreachable);
    return sort_into(reference::cell_count, [&](Rank rank) {
        return table.distance(rank) < 0 ? -1
                                        : static_cast<int>(reference::board_of(rank).cell_of(reference::blank_tile));
    });
}

Ranks draw_step(const Boards& boards, const PlanStep& step, std::uint64_t seed, std::vector<bool>& taken) {
    Pools pools = pools_for(boards, step.draw);
    std::size_t left = 0;
    for (Ranks& pool : pools) {
        std::erase_if(pool, [&](Rank rank) { return taken[rank]; });
        left += pool.size();
    }
    if (left < step.count) {
        throw InputError(fmt::format("the count is {}, but the other steps leave {} of this kind",
                                     format_count(step.count), plural(left, "board")));
    }
    Random random(seed, step.name);
    Ranks drawn;
    for (std::size_t turn = 0; drawn.size() < step.count; ++turn) {
        Ranks& pool = pools[turn % pools.size()];
        if (!pool.empty()) taken[drawn.emplace_back(random.take_from(pool))] = true;
    }
    return drawn;
}

}  // namespace

std::vector<Ranks> draw_boards(const Boards& boards, const std::vector<PlanStep>& plan, std::uint64_t seed) {
    std::vector<Ranks> drawn(plan.size());
    std::vector<bool> taken(reference::board_count);
    // Named boards go first, so that no seed lets another step take one.
    for (const bool named : {true, false}) {
        for (std::size_t at = 0; at < plan.size(); ++at) {
            const PlanStep& step = plan[at];
            if (step.draw.empty() || step.draws_from_spec() || (step.draw.front() == "board") != named) continue;
            drawn[at] = in_context(step.place + ".draw", [&] { return draw_step(boards, step, seed, taken); });
        }
    }
    return drawn;
}

}  // namespace gavel
