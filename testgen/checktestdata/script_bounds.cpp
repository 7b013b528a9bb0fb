#include "testgen/checktestdata/script_bounds.h"

#include <fmt/core.h>

#include <map>

#include "testgen/checktestdata/evaluator.h"
#include "testgen/checktestdata/survey.h"

namespace gavel::ctd {
namespace {

std::optional<Value> constant_in(const Expression& expression, Evaluator& evaluator) {
    if (any_part(expression, [](const Expression& part) { return part.op == Op::variable; })) return std::nullopt;
    try {
        Value value = evaluator.value(expression);
        if (!std::holds_alternative<std::string>(value)) return value;
    } catch (const ScriptError&) {  // no valid input gets to it
    }
    return std::nullopt;
}

}  // namespace

std::vector<spec::Bound> bounds_met(const Script& script, std::string_view input) {
    std::vector<spec::Bound> bounds;
    std::multimap<const Command*, std::pair<Value, std::size_t>> watched;  // a value, and its place in `bounds`
    std::map<std::size_t, int> numbers_on_line;
    Evaluator evaluator(script, {});
    for (const Command* const each : all_within(script.commands)) {
        const Command& command = *each;
        if (command.verb != Verb::integer && command.verb != Verb::real) continue;
        const int number = ++numbers_on_line[command.line];
        const std::string name = command.target ? script.variables[command.target->variable]
                                                : fmt::format("number {} of {}:{}", number, script.file, command.line);
        for (const bool is_upper : {false, true}) {
            const std::optional<Value> value = constant_in(command.arguments[is_upper ? 1 : 0], evaluator);
            if (!value) continue;
            const std::size_t index = spec::add_bound(bounds, {name, shown(*value), false, is_upper});
            watched.emplace(&command, std::pair{*value, index});
        }
    }
    const auto on_number = [&](const Command& command, const Value& number) {
        for (auto [at, end] = watched.equal_range(&command); at != end; ++at)
            bounds[at->second.second].reached |= compare(Op::equal, number, at->second.first);
    };
    if (check_input(script, input, {}, on_number)) return {};
    return bounds;
}

}  // namespace gavel::ctd
