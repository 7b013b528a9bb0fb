#include "testgen/infer/layout.h"

#include <fmt/core.h>

#include <algorithm>

namespace gavel::infer {
namespace {

bool walk_all(const Layout& parts, Place& place, Observer* observer) {
    return std::ranges::all_of(parts, [&](const Part& part) { return walk(part, place, observer); });
}

bool walk_line(const Part& line, Place& place, Observer* observer) {
    const std::span<const Token> tokens = place.sample->line(place.line).subspan(line.lead.empty() ? 0 : 1);
    if (tokens.size() < line.singles) return false;
    for (std::size_t at = 0; at < line.singles; ++at) place.values[line.slot + at] = tokens[at].value;
    if (static_cast<Integer>(tokens.size() - line.singles) != (line.count ? line.count->value(place.values) : 0))
        return false;
    ++place.line;
    if (observer != nullptr) observer->line(line, place);
    return true;
}

}  // namespace

Integer Count::value(const SlotValues& values) const {
    if (form == Form::constant) return number;
    const Integer a = values[first];
    const Integer b = form >= Form::product ? values[second] : 0;
    if (a < 0 || b < 0 || a > INT32_MAX || b > INT32_MAX) return -1;
    switch (form) {
        case Form::twice:
            return 2 * a;
        case Form::power:
            return a < 31 ? Integer{1} << a : -1;
        case Form::product:
            return a * b;
        default:
            return a + b + number;
    }
}

Slots Count::slots() const {
    return form == Form::constant ? Slots{} : form >= Form::product ? Slots{first, second} : Slots{first};
}

std::string Count::text(const Words& names) const {
    switch (form) {
        case Form::constant:
            return std::to_string(number);
        case Form::twice:
            return "2*" + names[first];
        case Form::power:
            return "2^" + names[first];
        case Form::product:
            return names[first] + '*' + names[second];
        case Form::sum:
            return names[first] + '+' + names[second];
        default:
            return number == 0 ? names[first] : fmt::format("{}{:+}", names[first], number);
    }
}

bool walk(const Part& part, Place& place, Observer* observer) {
    if (part.kind == Part::Kind::repeat) {
        const std::size_t first_line = place.line;
        const Integer rounds = part.count->value(place.values);
        if (rounds < 0) return false;
        for (Integer round = 0; round < rounds; ++round) {
            const std::size_t before = place.line;
            if (!walk_all(part.parts, place, observer) || place.line == before) return false;
        }
        if (observer != nullptr) observer->repeat(part, first_line, place);
        return true;
    }
    if (place.lines_left() == 0) return false;
    if (part.kind == Part::Kind::line) return walk_line(part, place, observer);
    const std::span<const Token> tokens = place.sample->line(place.line);
    if (tokens.empty()) return false;
    const auto kind = std::ranges::find(part.parts, place.sample->text_of(tokens[0]), &Part::lead);
    return kind != part.parts.end() && walk_line(*kind, place, observer);
}

bool walk_to_end(const Layout& layout, Place& place, Observer* observer) {
    return walk_all(layout, place, observer) && place.is_at_end();
}

}  // namespace gavel::infer
