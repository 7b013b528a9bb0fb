#include "cli/help.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/command_table.h"
#include "cli/console.h"

namespace gavel::cli {
namespace {

constexpr std::size_t help_width = 100;

// The first line is taken to start at column `indent` already.
std::string wrap_help(std::string_view text, std::size_t indent) {
    std::string wrapped;
    for (const std::string_view paragraph : split(text, '\n')) {
        std::size_t column = indent;
        for (const std::string_view word : split(paragraph, ' ')) {
            if (column > indent && column + 1 + word.size() > help_width) {
                wrapped += '\n' + std::string(indent, ' ');
                column = indent;
            } else if (column > indent) {
                wrapped += ' ';
                ++column;
            }
            wrapped += word;
            column += word.size();
        }
        wrapped += '\n';
    }
    return wrapped;
}

}  // namespace

std::string flag_synopsis(const Flag& flag) {
    return (flag.letter != 0 ? fmt::format("-{}, ", flag.letter) : "") + "--" + flag.name +
           (flag.value.empty() ? "" : ' ' + flag.value);
}

std::string overview_help() {
    std::string text =
        "Gavel generates test data, grades submissions and stress-tests solutions.\n\n"
        "Usage: gavel COMMAND [ARGUMENTS]\n\nCommands:\n";
    std::vector<Words> rows;
    for (const Command& command : command_table()) rows.push_back({command.name, command.summary});
    return text + format_table(rows, "ll", "  ") +
           "\nExample:\n  gavel grade puzzle solution.cpp\n\n"
           "\"gavel COMMAND --help\" explains a command, and \"gavel --version\" prints the version.\n"
           "Exit status: 0 passed, 1 failed a check, 2 bad usage or input, 3 the judge's own fault, 130 interrupted.\n";
}

std::string command_help(const Command& command) {
    std::string text = fmt::format("gavel {}: {}\n\n", command.name, command.summary);
    std::string_view label = "Usage:";
    for (const std::string& usage : command.usages) {
        text += fmt::format("{:<7}gavel {} {}{}[FLAGS]\n", label, command.name, usage, usage.empty() ? "" : " ");
        label = "";
    }
    if (!command.details.empty()) text += '\n' + wrap_help(command.details, 0);
    text += "\nFlags:\n";
    constexpr std::size_t column = 26;
    for (const Flag& flag : command.flags) {
        const std::string synopsis = "  " + flag_synopsis(flag);
        text += synopsis.size() + 2 > column ? synopsis + '\n' + std::string(column, ' ')
                                             : fmt::format("{:<{}}", synopsis, column);
        text += wrap_help(flag.help, column);
    }
    text += command.examples.size() == 1 ? "\nExample:\n" : "\nExamples:\n";
    for (const std::string& example : command.examples) text += "  " + example + '\n';
    return text;
}

}  // namespace gavel::cli
