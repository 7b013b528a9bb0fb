#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/support/text.h"
#include "checker/support/units.h"

namespace gavel::cli {

enum class Exit { passed = 0, failed = 1, bad_input = 2, judge_fault = 3, interrupted = 130 };

struct Flag {
    std::string name;   // without the dashes
    std::string value;  // empty for a switch. FILE, DIR, PROGRAM and a|b|c are completed by the shell
    std::string help;
    char letter = 0;
    bool repeatable = false;  // every value counts; of any other flag the last one does, with a warning
};

using Flags = std::vector<Flag>;
Flags operator+(Flags first, const Flags& second);

// A parsed command line. A value that does not parse is an InputError that names the flag.
struct Arguments {
    Words operands;
    std::map<std::string, Words, std::less<>> flags;

    bool has(std::string_view flag) const { return flags.contains(flag); }
    std::optional<std::string> text(std::string_view flag) const;
    Words all(std::string_view flag) const;  // the values of a repeatable flag
    std::optional<std::uint64_t> count(std::string_view flag, std::uint64_t least = 0,
                                       std::uint64_t most = UINT64_MAX) const;
    std::optional<Duration> duration(std::string_view flag) const;
    std::optional<Bytes> size(std::string_view flag) const;
    std::optional<Words> words(std::string_view flag) const;
};

constexpr std::size_t any_number = SIZE_MAX;

// One row of the command table, from which the help, the manual page and the completions are made.
struct Command {
    std::string name;
    Words usages;         // the operands of each form: "PROBLEM SUBMISSION..."
    std::string summary;  // one line, lower case, no full stop
    std::string details;  // plain paragraphs, not wrapped
    Words examples;       // whole command lines
    Flags flags;          // --help and --json are added to every command
    std::size_t least_operands = 0;
    std::size_t most_operands = 0;
    Exit (*run)(const Arguments&) = nullptr;
};

// Throws InputError for an unknown flag, a value that is not among a|b|c, or the wrong number of operands.
Arguments parse_arguments(const Command& command, const Words& words);

}  // namespace gavel::cli
