#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "testgen/checktestdata/checktestdata.h"
#include "testgen/checktestdata/regex.h"
#include "testgen/checktestdata/value.h"
#include "testgen/spec/tokens.h"

// A script, as parse_script() leaves it.
namespace gavel::ctd {

// A value or a test.
// NOLINTNEXTLINE(bugprone-exception-escape): its move assignment is the one that the compiler writes.
struct Expression {
    Op op = Op::literal;
    Value literal;
    std::size_t variable = 0;          // in Script::variables
    std::vector<Expression> operands;  // a variable's are its indexes
    std::size_t height = 0;

    bool is_test() const { return op >= Op::less; }
};

enum class Verb : std::uint8_t {
    space,
    newline,
    integer,
    real,
    string,
    regex,  // these read input
    end_of_file,
    assertion,
    set,
    unset,
    repeat,
    repeat_while,
    branch,
};

enum class Notation : std::uint8_t { any, fixed, scientific };

struct Command {
    Verb verb = Verb::end_of_file;
    std::size_t line = 0;
    std::string text;  // for messages, without any body
    // A number's bounds, and then those of its decimals. Of SET, each variable and then its value.
    std::vector<Expression> arguments;
    std::optional<Expression> target;  // takes what was read, or counts the rounds
    Notation notation = Notation::any;
    std::optional<Regex> regex;      // if its text is a literal
    std::vector<Command> separator;  // at most one
    std::vector<Command> body;
    std::vector<Command> otherwise;
};

struct Script {
    std::string file;
    Words variables;
    std::vector<Command> commands;  // the last is EOF
};

extern const spec::Syntax script_syntax;

using OnNumber = std::function<void(const Command&, const Value&)>;

// Also tells of each number that is read and is within its bounds.
std::optional<std::string> check_input(const Script& script, std::string_view input, const RunLimits& limits,
                                       const OnNumber& on_number);

}  // namespace gavel::ctd
