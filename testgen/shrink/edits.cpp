#include "testgen/shrink/edits.h"

#include <algorithm>
#include <map>
#include <set>

#include "testgen/spec/spec.h"

namespace gavel {
namespace {

// A number that may say how many of something follow.
struct Count {
    std::size_t line;
    std::size_t column;
    std::size_t value;
};

constexpr std::size_t widest_header = 6;
constexpr std::size_t most_counts_tried = 3;

std::size_t gap_between(std::size_t a, std::size_t b) {
    return std::max(a, b) - std::min(a, b);
}

template <typename Items>
void erase_span(Items& items, Span span) {
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(span.begin),
                items.begin() + static_cast<std::ptrdiff_t>(span.end));
}

// Counts stand on short lines, at the top or just before what they count. The nearest come first.
std::vector<Count> counts_before(const Grid& grid, std::size_t end, std::size_t near) {
    std::vector<Count> counts;
    for (const std::size_t line : std::set<std::size_t, std::greater<>>{0, 1, 2, near - 2, near - 1, near}) {
        if (line >= end || grid[line].size() > widest_header) continue;
        for (std::size_t column = 0; column < grid[line].size(); ++column) {
            const std::int64_t value = integer_in(grid[line][column]).value_or(0);
            if (value > 0) counts.push_back({line, column, static_cast<std::size_t>(value)});
        }
    }
    return counts;
}

Grid lowered(Grid grid, const Count& count, std::size_t by) {
    grid[count.line][count.column] = std::to_string(count.value - by);
    return grid;
}

// The lines around `line` that have as many items.
Span run_around(const Grid& grid, std::size_t line, Item item) {
    const std::size_t items = items_in(grid[line], item);
    Span run{line, line + 1};
    while (run.begin > 0 && items_in(grid[run.begin - 1], item) == items) --run.begin;
    while (run.end < grid.size() && items_in(grid[run.end], item) == items) ++run.end;
    return run;
}

// Closes the gaps between the integers in some lines' first columns, and returns how many different ones there are.
std::size_t renumber(Grid& grid, Span lines, std::size_t columns) {
    std::map<std::int64_t, std::vector<std::string*>> uses;
    for (std::size_t line = lines.begin; line < lines.end; ++line) {
        for (std::size_t column = 0; column < std::min(columns, grid[line].size()); ++column) {
            if (const auto value = integer_in(grid[line][column])) uses[*value].push_back(&grid[line][column]);
        }
    }
    std::int64_t next = uses.contains(0) ? 0 : 1;
    for (const auto& use : uses) {
        for (std::string* const token : use.second) *token = std::to_string(next);
        ++next;
    }
    return uses.size();
}

std::vector<Count> counts_of_lines(const Grid& grid, Span lines, Span run) {
    std::vector<Count> counts = counts_before(grid, lines.begin, run.begin);
    std::erase_if(counts, [&](const Count& count) {
        return count.value < lines.size() || count.value > grid.size() || count.line + count.value + 3 < lines.end;
    });
    std::ranges::stable_sort(counts, {}, [&](const Count& count) {
        const std::size_t first = std::max(run.begin, count.line + 1);
        return std::min(gap_between(first + count.value, run.end), gap_between(first + count.value, grid.size()));
    });
    counts.resize(std::min(counts.size(), most_counts_tried));
    return counts;
}

std::vector<Count> counts_of_items(const Grid& grid, std::size_t line, Item item, Span removed) {
    const std::size_t items = items_in(grid[line], item);
    std::vector<Count> counts = counts_before(grid, line, line);
    // One more is for a list that leaves one out, such as the parents in a tree.
    std::erase_if(counts, [&](const Count& count) { return count.value != items && count.value != items + 1; });
    const std::size_t after_first = item == Item::token ? items - 1 : items;
    const bool first_stays = item == Item::token ? removed.begin > 0 : grid[line].size() > 1;
    if (first_stays && grid[line].front() == std::to_string(after_first))
        counts.insert(counts.begin(), {line, 0, after_first});
    counts.resize(std::min(counts.size(), most_counts_tried));
    return counts;
}

void erase_items(Words& line, Item item, Span items) {
    if (item == Item::token) return erase_span(line, items);
    erase_span(line.back(), items);
    if (line.back().empty()) line.pop_back();
}

// For arrays that belong together, and for the columns of a grid. Takes out the same rows too if the grid is square.
void add_without_columns(Words& edits, const Grid& grid, const Count& count, std::size_t line, Item item, Span items) {
    const std::size_t width = items_in(grid[line], item);
    Grid rest = lowered(grid, count, items.size());
    std::vector<std::size_t> alike;
    for (std::size_t other = count.line + 1; other < grid.size(); ++other) {
        if (items_in(grid[other], item) == width) alike.push_back(other);
    }
    if (alike.size() < 2 || alike.front() != line) return;
    for (const std::size_t other : alike) erase_items(rest[other], item, items);
    edits.push_back(render(rest));
    if (alike.size() < width || alike[width - 1] != line + width - 1) return;
    erase_span(rest, {line + items.begin, line + items.end});
    edits.push_back(render(rest));
}

// 0 if there is none.
std::size_t count_in_header(const Grid& grid, std::size_t column) {
    if (grid.empty() || column >= grid[0].size() || grid[0].size() > widest_header) return 0;
    return static_cast<std::size_t>(std::max<std::int64_t>(integer_in(grid[0][column]).value_or(0), 0));
}

// The lines that a test case may have, if the first line counts cases and one starts at `line`.
std::vector<Span> cases_at(const Grid& grid, std::size_t line) {
    if (line == 0 || line >= grid.size() || grid[0].size() != 1 || grid[line].size() != grid[1].size()) return {};
    const std::size_t cases = count_in_header(grid, 0);
    if (cases < 2 || cases >= grid.size()) return {};
    std::set<std::size_t> lengths{(grid.size() - 1) / cases, 2, 3};
    for (const Count& count : counts_before(grid, line + 1, line)) {
        if (count.line == line) lengths.insert({count.value, count.value + 1, count.value + 2});
    }
    std::vector<Span> spans;
    for (const std::size_t length : lengths) {
        const std::size_t end = line + length;
        if (end == grid.size() || (end < grid.size() && grid[end].size() == grid[1].size()))
            spans.push_back({line, end});
    }
    return spans;
}

}  // namespace

Grid parse_grid(std::string_view text) {
    if (text.ends_with('\n')) text.remove_suffix(1);
    Grid grid;
    for (const std::string_view line : split(text, '\n')) {
        Words& tokens = grid.emplace_back();
        for (const std::string_view token : split(line, ' ')) {
            if (!trim(token).empty()) tokens.emplace_back(trim(token));
        }
    }
    return grid;
}

std::string render(const Grid& grid) {
    std::string text;
    for (const Words& line : grid) text.append(join(line, " ")) += '\n';
    return text;
}

std::optional<std::int64_t> integer_in(std::string_view token) {
    const std::optional<std::int64_t> value = spec::as_integer(token);
    return value != INT64_MIN ? value : std::nullopt;
}

std::size_t items_in(const Words& line, Item item) {
    return item == Item::token || line.empty() ? line.size() : line.back().size();
}

Words without_lines(const Grid& grid, Span lines) {
    const Span run = run_around(grid, lines.begin, Item::token);
    Grid rest = grid;
    erase_span(rest, lines);
    Words edits;
    for (const Count& count : counts_of_lines(grid, lines, run)) {
        Grid edited = lowered(rest, count, lines.size());
        edits.push_back(render(edited));
        if (lines.end > run.end || grid[lines.begin].size() < 2) continue;
        const std::size_t vertices = renumber(edited, {std::max(run.begin, count.line + 1), run.end - lines.size()}, 2);
        if (count.column > 0) edited[count.line][0] = std::to_string(std::max<std::size_t>(vertices, 1));
        edits.push_back(render(edited));
    }
    edits.push_back(render(rest));
    return edits;
}

Words without_items(const Grid& grid, std::size_t line, Item item, Span items) {
    Grid rest = grid;
    erase_items(rest[line], item, items);
    const std::vector<Count> counts = counts_of_items(grid, line, item, items);
    Words edits;
    for (const Count& count : counts) {
        Grid edited = lowered(rest, count, items.size());
        edits.push_back(render(edited));
        if (count.line == line) continue;
        add_without_columns(edits, grid, count, line, item, items);
        if (item == Item::letter) continue;
        Grid permutation = edited;
        renumber(permutation, {line, line + 1}, SIZE_MAX);
        edits.push_back(render(permutation));

        // Two numbers become their sum, for a fault that depends on sums.
        if (items.size() > 1 || items.begin == 0) continue;
        const auto kept = integer_in(grid[line][items.begin - 1]);
        const auto removed = integer_in(grid[line][items.begin]);
        if (std::int64_t sum = 0; kept && removed && !__builtin_add_overflow(*kept, *removed, &sum)) {
            edited[line][items.begin - 1] = std::to_string(sum);
            edits.push_back(render(edited));
        }
    }
    // Numbers lose digits by being lowered, and a short line among many is a record that needs all of its fields.
    const bool is_free =
        item == Item::letter ? !integer_in(grid[line].back()) : grid[line].size() > 4 || grid.size() < 4;
    if (is_free) edits.push_back(render(rest));
    return edits;
}

Words only_case_at(const Grid& grid, std::size_t line) {
    Words edits;
    for (const Span lines : cases_at(grid, line)) {
        edits.push_back("1\n" + render({grid.begin() + static_cast<std::ptrdiff_t>(lines.begin),
                                        grid.begin() + static_cast<std::ptrdiff_t>(lines.end)}));
    }
    return edits;
}

Words without_case_at(const Grid& grid, std::size_t line) {
    Words edits;
    for (const Span lines : cases_at(grid, line)) {
        Grid rest = lowered(grid, {0, 0, count_in_header(grid, 0)}, 1);
        erase_span(rest, lines);
        edits.push_back(render(rest));
    }
    return edits;
}

std::size_t equal_cases_in(const Grid& grid, std::size_t column) {
    const std::size_t cases = count_in_header(grid, column);
    return cases >= 2 && cases < grid.size() - 1 && (grid.size() - 1) % cases == 0 ? cases : 0;
}

Words without_equal_cases(const Grid& grid, std::size_t column, Span cases) {
    const std::size_t count = count_in_header(grid, column);
    const std::size_t lines = (grid.size() - 1) / count;
    Grid rest = lowered(grid, {0, column, count}, cases.size());
    erase_span(rest, {1 + cases.begin * lines, 1 + cases.end * lines});
    return {render(rest)};
}

}  // namespace gavel
