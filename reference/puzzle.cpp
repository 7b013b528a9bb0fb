#include "reference/puzzle.h"

#include <algorithm>

namespace gavel::reference {
namespace {

constexpr std::string_view whitespace = " \t\n\v\f\r";

std::optional<unsigned> tile_labelled(Puzzle puzzle, std::string_view token) {
    for (unsigned tile = 0; tile < cell_count; ++tile) {
        if (token.size() == 1 && token[0] == static_cast<char>('0' + label_of(puzzle, tile))) return tile;
    }
    return std::nullopt;
}

std::string quoted_start(std::string_view token) {
    constexpr std::size_t longest = 20;
    std::string text(token.substr(0, longest));
    std::ranges::replace(text, '\0', '?');
    return '"' + text + (token.size() > longest ? "...\"" : "\"");
}

}  // namespace

std::string_view name_of(Puzzle puzzle) {
    return puzzle == Puzzle::swapgame ? "swapgame" : "puzzle";
}

std::optional<Puzzle> puzzle_named(std::string_view name) {
    for (const Puzzle puzzle : {Puzzle::swapgame, Puzzle::sliding}) {
        if (name == name_of(puzzle)) return puzzle;
    }
    return std::nullopt;
}

Board parse_board(Puzzle puzzle, std::string_view text) {
    const std::string labels = puzzle == Puzzle::swapgame ? "from 1 to 9" : "from 0 to 8";
    std::array<unsigned, cell_count> tiles{};
    std::array<bool, cell_count> seen{};
    unsigned count = 0;
    for (std::size_t at = 0; (at = text.find_first_not_of(whitespace, at)) != std::string_view::npos;) {
        const std::string_view token = text.substr(at, text.find_first_of(whitespace, at) - at);
        const auto fault = [&](const std::string& cause) {
            const auto line = std::ranges::count(text.substr(0, at), '\n') + 1;
            return BadBoard("line " + std::to_string(line) + ": " + quoted_start(token) + ' ' + cause);
        };
        if (count == cell_count) throw fault("comes after the nine numbers of the board");
        const std::optional<unsigned> tile = tile_labelled(puzzle, token);
        if (!tile) throw fault("is not a number " + labels);
        if (seen[*tile]) throw fault("appears twice; a board has each number " + labels + " once");
        seen[*tile] = true;
        tiles[count++] = *tile;
        at += token.size();
    }
    if (count < cell_count)
        throw BadBoard("a board has nine numbers " + labels + ", and this has " + std::to_string(count));
    return Board(tiles);
}

std::string format_board(Puzzle puzzle, Board board) {
    std::string text = "1 2 3\n4 5 6\n7 8 9\n";
    for (unsigned cell = 0; cell < cell_count; ++cell) {
        text[std::size_t{2} * cell] = static_cast<char>('0' + label_of(puzzle, board.tile(cell)));
    }
    return text;
}

}  // namespace gavel::reference
