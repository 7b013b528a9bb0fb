#include "testgen/checktestdata/survey.h"

#include <algorithm>

namespace gavel::ctd {
namespace {

bool is_literal(const Expression& expression, long number) {
    const long* const own = std::get_if<long>(&expression.literal);
    return expression.op == Op::literal && own != nullptr && *own == number;
}

bool is_step(const Expression& expression, Op op) {
    return expression.op == op && is_literal(expression.operands.back(), 1);
}

using Copies = std::set<std::pair<std::size_t, std::size_t>>;  // a variable, and one that it is set to

// a[i - 1] comes before a[i], and so does `last` after SET(last = a[i]).
void note_order(Assertions& found, const Copies& copies, const Expression& before, const Expression& after,
                bool strict) {
    if (before.op != Op::variable || after.op != Op::variable) return;
    const bool are_neighbours =
        before.variable == after.variable && !before.operands.empty() && !after.operands.empty() &&
        (is_step(before.operands.back(), Op::subtract) || is_step(after.operands.back(), Op::add));
    if (!are_neighbours && !copies.contains({before.variable, after.variable})) return;
    found.rising.insert(after.variable);
    if (strict) found.strictly_rising.insert(after.variable);
}

void note_test(Assertions& found, const Copies& copies, const Expression& test) {
    const std::vector<Expression>& operands = test.operands;
    if (test.op == Op::less || test.op == Op::less_or_equal)
        note_order(found, copies, operands[0], operands[1], test.op == Op::less);
    if (test.op == Op::greater || test.op == Op::greater_or_equal)
        note_order(found, copies, operands[1], operands[0], test.op == Op::greater);
    if (test.op == Op::unique) found.unique.emplace_back();
    for (const Expression& operand : operands) {
        if (test.op == Op::both) note_test(found, copies, operand);
        if (test.op == Op::unique) found.unique.back().insert(operand.variable);
    }
}

}  // namespace

bool any_command(const Command& command, const std::function<bool(const Command&)>& is_it) {
    const auto within = [&](const Command& inner) { return any_command(inner, is_it); };
    return is_it(command) || std::ranges::any_of(command.separator, within) ||
           std::ranges::any_of(command.body, within) || std::ranges::any_of(command.otherwise, within);
}

std::vector<const Command*> all_within(std::span<const Command> commands) {
    std::vector<const Command*> all;
    const auto add = [&](const Command& each) { return all.emplace_back(&each) == nullptr; };
    for (const Command& command : commands) any_command(command, add);
    return all;
}

bool any_part(const Expression& expression, const std::function<bool(const Expression&)>& is_it) {
    return is_it(expression) ||
           std::ranges::any_of(expression.operands, [&](const Expression& part) { return any_part(part, is_it); });
}

bool reads_input(const Command& command) {
    return any_command(command, [](const Command& each) { return each.verb <= Verb::regex; });
}

bool ends_a_line(const Command& command) {
    return any_command(command, [](const Command& each) { return each.verb == Verb::newline; });
}

bool uses(const Expression& expression, std::size_t variable) {
    return any_part(expression,
                    [&](const Expression& part) { return part.op == Op::variable && part.variable == variable; });
}

bool only_guards_loops(const Command& branch) {
    const Expression& test = branch.arguments.front();
    if ((test.op != Op::greater && test.op != Op::unequal) || !is_literal(test.operands.back(), 0) ||
        !branch.otherwise.empty())
        return false;
    const Expression& count = test.operands.front();
    const auto is_count = [&](const Expression& each) {
        return each.op == Op::variable && each.variable == count.variable && each.operands.empty();
    };
    return is_count(count) && std::ranges::all_of(branch.body, [&](const Command& command) {
               return command.verb == Verb::repeat && (!reads_input(command) || is_count(command.arguments.front()));
           });
}

const Expression* addend_of(const Expression& variable, const Expression& value) {
    if (!variable.operands.empty() || value.op != Op::add) return nullptr;
    for (const std::size_t side : {0U, 1U}) {
        const Expression& own = value.operands[side];
        if (own.op == Op::variable && own.variable == variable.variable && own.operands.empty())
            return &value.operands[1 - side];
    }
    return nullptr;
}

Changes changes_in(const Command& command) {
    Changes changes;
    for (const Command* const each : all_within({&command, 1})) {
        if (each->target) changes.replaced.insert(each->target->variable);
        for (std::size_t at = 0; each->verb == Verb::set && at < each->arguments.size(); at += 2) {
            const bool adds = addend_of(each->arguments[at], each->arguments[at + 1]) != nullptr;
            (adds ? changes.all : changes.replaced).insert(each->arguments[at].variable);
        }
    }
    changes.all.insert(changes.replaced.begin(), changes.replaced.end());
    return changes;
}

Assertions assertions_in(const Script& script) {
    Copies copies;
    for (const Command* const each : all_within(script.commands)) {
        for (std::size_t at = 0; each->verb == Verb::set && at < each->arguments.size(); at += 2) {
            if (each->arguments[at + 1].op == Op::variable)
                copies.emplace(each->arguments[at].variable, each->arguments[at + 1].variable);
        }
    }
    Assertions found;
    for (const Command* const each : all_within(script.commands)) {
        if (each->verb == Verb::integer && each->target) {
            const Expression& low = each->arguments.front();
            const bool strict = is_step(low, Op::add);
            note_order(found, copies, strict ? low.operands.front() : low, *each->target, strict);
        }
        if (each->verb != Verb::assertion) continue;
        note_test(found, copies, each->arguments.front());
        any_part(each->arguments.front(), [&](const Expression& part) {
            if (part.op == Op::length && part.operands.front().op == Op::variable)
                found.measured.insert(part.operands.front().variable);
            return false;
        });
    }
    return found;
}

}  // namespace gavel::ctd
