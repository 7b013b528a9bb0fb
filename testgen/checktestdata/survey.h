#pragma once

#include <functional>
#include <set>
#include <span>

#include "testgen/checktestdata/script.h"

// Questions about the text of a script.
namespace gavel::ctd {

using Variables = std::set<std::size_t>;

// These look at the command or expression itself, and at all that is within it.
bool any_command(const Command& command, const std::function<bool(const Command&)>& is_it);
std::vector<const Command*> all_within(std::span<const Command> commands);
bool any_part(const Expression& expression, const std::function<bool(const Expression&)>& is_it);
bool reads_input(const Command& command);
bool ends_a_line(const Command& command);
bool uses(const Expression& expression, std::size_t variable);

// Whether it is IF(n > 0) around loops of n rounds, which read nothing for n = 0 anyway.
bool only_guards_loops(const Command& branch);

// The x of SET(total = total + x), or null.
const Expression* addend_of(const Expression& variable, const Expression& value);

struct Changes {
    Variables all;
    Variables replaced;  // other than by adding to them
};

Changes changes_in(const Command& command);

// What the script asks of its variables, beyond their bounds.
struct Assertions {
    std::vector<Variables> unique;  // each UNIQUE that must hold
    Variables measured;             // those with a STRLEN in an assertion
    Variables rising;               // each value is at least the one before
    Variables strictly_rising;
};

Assertions assertions_in(const Script& script);

}  // namespace gavel::ctd
