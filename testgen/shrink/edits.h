#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/support/text.h"

// Guesses at how to take a piece out of an input and keep it valid. A validator decides which guess is right.
// Each function returns whole new inputs, the likeliest first.
namespace gavel {

// An input as lines of tokens.
using Grid = std::vector<Words>;

Grid parse_grid(std::string_view text);
std::string render(const Grid& grid);
// Nothing unless the token is an integer written in the usual way.
std::optional<std::int64_t> integer_in(std::string_view token);

// From `begin` up to `end`.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;

    std::size_t size() const { return end - begin; }
};

// The items of a line are its tokens, or the letters of its last token.
enum class Item { token, letter };
std::size_t items_in(const Words& line, Item item);

// Also lowers the number that counts such lines, and renumbers the vertices of the edges that are left.
Words without_lines(const Grid& grid, Span lines);
// Also lowers the number that counts them, and takes the same items out of the lines that are as long.
Words without_items(const Grid& grid, std::size_t line, Item item, Span items);
// If the first line counts test cases and one starts at `line`: that case alone.
Words only_case_at(const Grid& grid, std::size_t line);
// The same, but all the other cases.
Words without_case_at(const Grid& grid, std::size_t line);
// The number in that column of the first line, if it may count cases that all have the same several lines; or else 0.
std::size_t equal_cases_in(const Grid& grid, std::size_t column);
Words without_equal_cases(const Grid& grid, std::size_t column, Span cases);

}  // namespace gavel
