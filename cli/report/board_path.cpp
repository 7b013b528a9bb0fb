#include "cli/report/board_path.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.h"

namespace gavel::cli {
namespace {

std::string draw_board_row(std::string_view row, std::string_view before) {
    std::string drawn;
    for (std::size_t at = 0; at < row.size(); ++at) {
        const std::string cell(1, row[at] == '0' ? '.' : row[at]);
        drawn += row[at] != before[at] ? styled(cell, Style::bold) : cell;
    }
    return drawn;
}

}  // namespace

std::string draw_board_path(const Words& boards) {
    constexpr std::size_t boards_across = 8;
    std::vector<Words> table;
    for (std::size_t first = 0; first < boards.size(); first += boards_across) {
        std::vector<Words> band(5);  // a gap, the headings and three rows
        for (std::size_t step = first; step < std::min(first + boards_across, boards.size()); ++step) {
            const auto rows = split(boards[step], '\n');
            const auto before = split(boards[step > 0 ? step - 1 : 0], '\n');
            band[1].push_back(
                styled(fmt::format("{:7}", step == 0 ? "start" : fmt::format("move {}", step)), Style::dim));
            for (std::size_t row = 0; row < 3; ++row) band[2 + row].push_back(draw_board_row(rows[row], before[row]));
        }
        table.insert(table.end(), band.begin() + (first == 0 ? 1 : 0), band.end());
    }
    return format_table(table, "", "  ");
}

}  // namespace gavel::cli
