#include "testgen/arguments/stored_calls.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <set>

#include "checker/call/reader.h"
#include "testgen/arguments/places.h"
#include "testgen/arguments/trees.h"
#include "testgen/infer/bounds.h"

namespace gavel::arguments {
namespace {

using infer::Indescribable;
using infer::short_number;

std::string range_text(spec::Range range) {
    return short_number(range.low) + ".." + short_number(range.high);
}

std::string real_range(const Place& place) {
    constexpr int most_decimals = 9;
    const auto real_in = [](const Value& value) {
        return value.kind == Value::Kind::real ? value.real : std::strtod(value.text.c_str(), nullptr);
    };
    const auto ends = std::ranges::minmax(place, {}, [&](const Occurrence& each) { return real_in(*each.value); });
    for (int decimals = 1; decimals <= most_decimals; ++decimals) {
        const auto text = [&](const Value& value) { return fmt::format("{:.{}f}", real_in(value), decimals); };
        if (always(place, [&](const Value& each) { return std::strtod(text(each).c_str(), nullptr) == real_in(each); }))
            return fmt::format("{}..{} decimals {}", text(*ends.min.value), text(*ends.max.value), decimals);
    }
    throw Indescribable("has a float with over 9 decimals");
}

// " distinct", " sorted", both or neither.
std::string order_of(const Place& lists) {
    bool sorted = true;
    bool distinct = true;
    Integer pairs = 0;
    for (const auto& [list, call] : lists) {
        spec::Values numbers;
        const bool is_tree = list->kind == Value::Kind::tree_node;
        for (const Value& item : is_tree ? flattened(*list, true).values : list->items)
            numbers.push_back(integer_in(item));
        sorted = sorted && std::ranges::is_sorted(numbers);
        std::ranges::sort(numbers);
        distinct = distinct && std::ranges::adjacent_find(numbers) == numbers.end();
        pairs += std::max<Integer>(std::ssize(numbers) - 1, 0);
    }
    return pairs < 4 ? "" : std::string(distinct ? " distinct" : "") + (sorted ? " sorted" : "");
}

class CallDrafter {
public:
    CallDrafter(const std::vector<Values>& calls, const Signature& signature) : calls_(calls), signature_(signature) {
        for (const Parameter& parameter : signature.parameters) taken_.insert(parameter.name);
    }

    std::string draft() {
        for (std::size_t at = 0; at < calls_.front().size(); ++at) {
            Place& place = places_.emplace_back();
            for (std::size_t call = 0; call < calls_.size(); ++call) place.push_back({&calls_[call][at], call});
            names_.push_back(signature_.bare ? new_name("a b c d e") : signature_.parameters[at].name);
        }
        // Sizes come first, so that any argument may be bounded by one.
        for (const Place& place : places_) {
            if (always(place, is_list) || always(place, is_string)) shared_size(place);
        }
        Words lines;
        for (std::size_t at = 0; at < places_.size(); ++at) {
            if (std::ranges::count(sizes_, names_[at], &Number::name) > 0) continue;
            try {
                lines.push_back(statement(names_[at], places_[at]));
            } catch (const Indescribable& reason) {
                throw Indescribable(fmt::format("argument {} {}", signature_.bare ? std::to_string(at + 1) : names_[at],
                                                reason.what()));
            }
            if (always(places_[at], is_integer)) integers_.push_back({names_[at], *by_call(places_[at], integer_in)});
        }
        std::string text;
        for (const Number& size : sizes_) text += fmt::format("{} in {}\n", size.name, range_text(size.extent()));
        return text + join(lines, "\n") + '\n';
    }

private:
    // One that a call has once.
    struct Number {
        std::string name;
        ByCall values;

        spec::Extent extent() const {
            spec::Extent all;
            for (const auto& [call, value] : values) all.add(value);
            return all;
        }
    };

    std::string new_name(std::string_view wishes) {
        for (int round = 1;; ++round) {
            for (const std::string_view wish : split(wishes, ' ')) {
                std::string name = std::string(wish) + (round > 1 ? std::to_string(round) : "");
                if (taken_.insert(name).second) return name;
            }
        }
    }

    // A constant or a name, if all that one call has in this place are equally long.
    std::optional<std::string> shared_size(const Place& place) {
        std::optional<ByCall> lengths = by_call(place, length_of);
        if (!lengths) return std::nullopt;
        Number size{"", std::move(*lengths)};
        if (size.extent().low == size.extent().high) return std::to_string(size.extent().low);
        for (const Number& known : sizes_) {
            if (std::ranges::includes(known.values, size.values)) return known.name;
        }
        for (std::size_t at = 0; at < places_.size() && !signature_.bare; ++at) {
            if (always(places_[at], is_integer) && by_call(places_[at], integer_in) == size.values)
                size.name = names_[at];
        }
        if (size.name.empty()) size.name = new_name("n m k");
        return sizes_.emplace_back(std::move(size)).name;
    }

    static spec::Extent lengths_in(const Place& place) {
        spec::Extent lengths;
        for (const Occurrence& each : place) lengths.add(length_of(*each.value));
        return lengths;
    }

    // Values that always stay within a size, and come up to it, are taken for counts or indexes.
    std::string integer_range(const Place& place) const {
        spec::Extent seen;
        for (const Occurrence& each : place) seen.add(integer_in(*each.value));
        std::vector<Number> bounds = sizes_;
        bounds.insert(bounds.end(), integers_.begin(), integers_.end());
        for (const Number& bound : bounds) {
            const spec::Extent its = bound.extent();
            if (seen.low < 0 || its.low < 0 || its.low == its.high || bound.values.size() < calls_.size()) continue;
            spec::Extent gaps;
            for (const auto& [value, call] : place) gaps.add(integer_in(*value) - bound.values.at(call));
            if (gaps.high != 0 && gaps.high != -1) continue;
            const std::string most = infer::offset_from(bound.name, gaps.high);
            if (gaps.low == gaps.high && place.size() > 2) return fmt::format("{0}..{0}", most);
            if (its.high + gaps.high == seen.high) return fmt::format("{}..{}", short_number(seen.low), most);
            return fmt::format("{}..min({}, {})", short_number(seen.low), most, short_number(seen.high));
        }
        return range_text(seen);
    }

    // What follows "in".
    std::string values_in(const Place& place) const {
        constexpr std::size_t most_choices = 20;
        if (place.empty()) return "0..0";
        if (always(place, is_integer)) return integer_range(place);
        if (always(place, [](const Value& value) { return value.is_number(); })) {
            if (!always(place, [](const Value& value) { return value.kind == Value::Kind::integer; }))
                return real_range(place);
            throw Indescribable("has an int of over 64 bits");
        }
        std::set<std::string> words;
        for (const auto& [value, call] : place) {
            if (value->kind > Value::Kind::integer) throw Indescribable("has a dict, a set, or values of mixed types");
            words.insert(stored_text(*value));
        }
        if (words.size() > most_choices) throw Indescribable("has None or a bool among many numbers");
        return '{' + join({words.begin(), words.end()}, ", ") + '}';
    }

    std::string word(const std::string& name, const Place& place) {
        std::bitset<256> letters;
        for (const Occurrence& each : place) {
            for (const char letter : each.value->text) letters.set(static_cast<unsigned char>(letter));
        }
        for (std::size_t letter = 0; letter < letters.size(); ++letter) {
            if (letters[letter] && !spec::can_be_spelled(letter))
                throw Indescribable("has a string with a space, a double quote, or a letter that is not ASCII");
        }
        return fmt::format("{}[{}] of \"{}\"", name, shared_size(place).value_or(range_text(lengths_in(place))),
                           letters.none() ? "a" : spec::format_alphabet(letters));
    }

    // Pairs and triples, whose columns each have a range of their own.
    std::string row(const std::string& name, const Place& rows) {
        Words items;
        for (std::size_t at = 0; at < rows.front().value->items.size(); ++at) {
            Place column;
            for (const auto& [value, call] : rows) column.push_back({&value->items[at], call});
            items.push_back(statement(new_name(fmt::format("{}_{}", name, at + 1)), column));
        }
        const auto rises = [](const Value& each) {
            return is_integer(each.items[0]) && is_integer(each.items[1]) &&
                   integer_in(each.items[0]) <= integer_in(each.items[1]);
        };
        const auto name_of = [&](std::size_t at) { return items[at].substr(0, items[at].find(' ')); };
        if (rows.size() > 2 && always(rows, rises)) items.push_back("require " + name_of(0) + " <= " + name_of(1));
        return join(items, "; ");
    }

    std::string statement(const std::string& name, const Place& place) {
        if (always(place, is_string)) return word(name, place);
        if (!always(place, is_list)) return name + " in " + values_in(place);
        std::string text;
        std::optional<std::string> length = shared_size(place);
        if (!length) {
            length = new_name("n m k");
            text = fmt::format("{} in {}; ", *length, range_text(lengths_in(place)));
        }
        const Place items = items_in(place);
        if (items.empty() || (!always(items, is_list) && !always(items, is_string))) {
            return text + fmt::format("{}[{}] in {}{}", name, *length, values_in(items),
                                      always(items, is_integer) ? order_of(place) : "");
        }
        const spec::Extent widths = lengths_in(items);
        const auto is_plain = [](const Value& each) {
            return each.kind == Value::Kind::list || each.kind == Value::Kind::tuple;
        };
        const bool in_rows = always(items, is_plain) && (widths.is_always(2) || widths.is_always(3));
        return text + fmt::format("repeat {} {{ {} }}", *length, in_rows ? row(name, items) : statement(name, items));
    }

    const std::vector<Values>& calls_;
    const Signature& signature_;
    std::vector<Place> places_;  // by argument
    Words names_;
    std::set<std::string> taken_;
    std::vector<Number> sizes_;
    std::vector<Number> integers_;  // the arguments so far that are
};

// Adds bit d to `tuples` or to `lists` for each of those at depth d.
void note_tuples(const Value& value, std::uint64_t bit, std::uint64_t& tuples, std::uint64_t& lists) {
    if (!value.is_sequence()) return;
    (value.kind == Value::Kind::tuple ? tuples : lists) |= bit;
    for (const Value& item : value.items) note_tuples(item, bit * 2, tuples, lists);
}

}  // namespace

infer::Draft draft_spec(const std::vector<infer::StoredInput>& calls, const Signature& signature) {
    std::vector<Values> read;
    for (const infer::StoredInput& call : calls) {
        read.push_back(in_context("test " + call.name, [&] { return read_arguments(call.read(), signature); }));
        if (read.back().size() != read.front().size())
            return {.why_none = "the calls differ in their number of arguments"};
    }
    if (read.empty() || read.front().empty()) return {.why_none = "there are no arguments"};
    try {
        const SpecText text{"the draft", CallDrafter(read, signature).draft()};
        const SpecCalls adapter(text, signature);
        const spec::Spec spec = spec::parse_spec(adapter.text().text, text.file);
        for (const infer::StoredInput& call : calls) {
            if (const auto fault = adapter.fault(spec, call.read()))
                return {.why_none = fmt::format("the nearest draft does not accept {}: {}", call.name, *fault)};
        }
        return {.text = text.text};
    } catch (const Indescribable& reason) {
        return {.why_none = reason.what()};
    } catch (const InputError& error) {
        return {.why_none = error.what()};
    }
}

TupleDepths tuples_in(const std::vector<infer::StoredInput>& calls, const Signature& signature) {
    TupleDepths tuples;
    TupleDepths lists;
    for (const infer::StoredInput& call : calls) {
        Values values;
        try {
            values = read_arguments(call.read(), signature);
        } catch (const InputError&) {
            continue;
        }
        tuples.resize(std::max(tuples.size(), values.size()));
        lists.resize(tuples.size());
        for (std::size_t at = 0; at < values.size(); ++at) note_tuples(values[at], 1, tuples[at], lists[at]);
    }
    for (std::size_t at = 0; at < tuples.size(); ++at) tuples[at] &= ~lists[at];
    return tuples;
}

}  // namespace gavel::arguments
