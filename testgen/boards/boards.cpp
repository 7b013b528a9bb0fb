#include "testgen/boards/boards.h"

#include <fmt/core.h>

#include "checker/support/encoding.h"
#include "checker/support/random.h"

namespace gavel {

using reference::board_count;
using reference::board_of;

std::shared_ptr<const Boards> Boards::of(const Problem& problem) {
    const Settings& settings = problem.settings;
    if (settings.reference.empty()) return nullptr;
    if (const auto puzzle = reference::puzzle_named(settings.reference)) {
        return std::make_shared<const Boards>(*puzzle);
    }
    throw InputError(
        fmt::format("{}: {} is not built in; there are puzzle and swapgame, and \"solution\" names a program",
                    settings.reference_place, in_quotes(settings.reference)));
}

Boards::Boards(reference::Puzzle puzzle) : table_(puzzle) {
    for (int distance = reference::unreachable; distance <= table_.greatest_distance(); ++distance) {
        answers_.push_back(Blob::of(fmt::format("{}\n", distance)));
        if (distance >= 0) class_names_.push_back(fmt::format("distance {}", distance));
    }
    if (puzzle == reference::Puzzle::swapgame) return;
    for (unsigned cell = 0; cell < reference::cell_count; ++cell) {
        class_names_.push_back(fmt::format("unsolvable, blank in row {} column {}", cell / reference::side + 1,
                                           cell % reference::side + 1));
    }
}

void Boards::prove() const {
    if (const auto flaw = table_.prove()) throw JudgeError("the built-in reference is wrong: " + *flaw);
}

std::size_t Boards::class_of(Rank rank) const {
    if (const int distance = table_.distance(rank); distance >= 0) return static_cast<std::size_t>(distance);
    return static_cast<std::size_t>(table_.greatest_distance()) + 1 + board_of(rank).cell_of(reference::blank_tile);
}

std::vector<Ranks> Boards::by_class() const {
    std::vector<Ranks> classes(class_names_.size());
    for (Rank rank = 0; rank < board_count; ++rank) classes[class_of(rank)].push_back(rank);
    return classes;
}

Ranks Boards::in_turn(std::uint64_t seed, std::uint64_t count) const {
    std::vector<Ranks> classes = by_class();
    Random random(seed, "in turn");
    Ranks order;
    for (std::size_t turn = 0; order.size() < std::min<std::uint64_t>(count, board_count); ++turn) {
        Ranks& left = classes[turn % classes.size()];
        if (!left.empty()) order.push_back(random.take_from(left));
    }
    return order;
}

Rank Boards::parse(const Blob& input) const {
    if (input.size() > largest_input) throw InputError("a board cannot be larger than " + format_size(largest_input));
    try {
        return rank_of(reference::parse_board(table_.puzzle(), clean_text(input.text())));
    } catch (const reference::BadBoard& error) {
        throw InputError(printable_line(error.what()));
    }
}

Blob Boards::answer_of(Rank rank) const {
    return *(answers_.begin() + (table_.distance(rank) - reference::unreachable));
}

Ranks Boards::path_to_goal(Rank rank) const {
    if (table_.distance(rank) == reference::unreachable) return {};
    Ranks path{rank};
    for (const reference::Swap swap : table_.shortest_solution(board_of(rank))) {
        path.push_back(rank_of(board_of(path.back()).after(swap)));
    }
    return path;
}

Words Boards::solution_of(Rank rank) const {
    Words texts;
    for (const Rank step : path_to_goal(rank)) texts.push_back(text_of(step));
    return texts;
}

std::string Boards::text_of(Rank rank) const {
    return format_board(table_.puzzle(), board_of(rank));
}

}  // namespace gavel
