#include "testgen/arguments/plain_calls.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "checker/call/reader.h"
#include "checker/support/error.h"
#include "testgen/arguments/places.h"
#include "testgen/arguments/stored_calls.h"
#include "testgen/arguments/trees.h"
#include "testgen/infer/bounds.h"

namespace gavel::arguments {
namespace {

using infer::Count;
using infer::Part;
using ItemType = infer::Notation::Item::Type;

// How the values of one place are written.
struct Form {
    enum class Kind : std::uint8_t { token, row, list, tree };

    Kind kind = Kind::token;
    Value::Kind holds = Value::Kind::integer;
    std::size_t slot = 0;        // of a token, or of a tree's shape
    Count length;                // of a list or a tree
    bool states_length = false;  // on a line of its own, as it differs within a call
    bool left_to_right = false;  // a search tree
    std::vector<Form> parts;     // the columns of a row, or else the one form of all items
};

bool is_single(const Value& value) {
    return !value.is_sequence();
}

bool has_tuple(const Value& value) {
    return value.kind == Value::Kind::tuple || std::ranges::any_of(value.items, has_tuple);
}

// With no exponent, as infer reads only plain decimals.
std::string plain_real(double real) {
    constexpr int most_decimals = 9;
    std::string text;
    for (int decimals = 1; decimals <= most_decimals; ++decimals) {
        text = fmt::format("{:.{}f}", real == 0 ? 0.0 : real, decimals);
        if (std::strtod(text.c_str(), nullptr) == real) break;
    }
    return text;
}

// The lines are: the lengths that are the same throughout a call, each argument that is one token, the others, and a
// full stop, which keeps the empty line of a last list.
class PlainCalls final : public infer::Notation {
public:
    // Throws Indescribable.
    PlainCalls(const std::vector<Values>& calls, Signature signature)
        : signature_(std::move(signature)), forms_(calls.front().size()), order_(forms_.size()) {
        std::vector<Place> places(forms_.size());
        Words names;
        for (std::size_t at = 0; at < places.size(); ++at) {
            for (std::size_t call = 0; call < calls.size(); ++call) places[at].push_back({&calls[call][at], call});
            names.push_back(signature_.bare ? bare_name(at) : signature_.parameters[at].name);
        }
        std::iota(order_.begin(), order_.end(), 0);
        const auto is_compound = [&](std::size_t at) { return !always(places[at], is_single); };
        std::ranges::stable_sort(order_, {}, is_compound);
        for (const std::size_t at : order_) {
            if (always(places[at], is_integer)) counting_.push_back(*by_call(places[at], integer_in));
        }
        for (const std::size_t at : order_) {
            if (is_compound(at)) add_lengths(names[at], places[at]);
        }
        own_lengths_ = items.size();
        for (const std::size_t at : order_) {
            forms_[at] = form_of(names[at], places[at], layout);
            if (always(places[at], is_integer))
                numbers_.emplace_back(forms_[at].slot, *by_call(places[at], integer_in));
        }
        if (std::ranges::all_of(items, [](const Item& item) { return item.type == ItemType::flag; }))
            throw infer::Indescribable("has nothing to widen");
        layout.push_back({.slot = items.size(), .lead = "."});
    }

    std::optional<std::string> to_lines(std::string_view input) const override {
        try {
            const Values arguments = read_arguments(input, signature_);
            if (arguments.size() != forms_.size()) return std::nullopt;
            Writing writing;
            for (const std::size_t at : order_) write(forms_[at], arguments[at], writing);
            std::string text;
            for (std::size_t slot = 0; slot < own_lengths_; ++slot) {
                // A grid with no rows does not tell its width.
                text += std::to_string(writing.numbers[slot].value_or(numbers_[slot].second.begin()->second)) + '\n';
            }
            return text + writing.text + "\n.\n";
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    std::optional<std::string> from_lines(std::string_view lines) const override {
        const infer::Sample sample(lines);
        if (infer::Place place{&sample}; !walk_to_end(layout, place)) return std::nullopt;
        Tokens tokens{sample};
        for (std::size_t line = 0; line < sample.lines(); ++line)
            tokens.all.insert(tokens.all.end(), sample.line(line).begin(), sample.line(line).end());
        for (std::size_t slot = 0; slot < own_lengths_; ++slot) tokens.take(slot);
        Values arguments(forms_.size());
        try {
            for (const std::size_t at : order_) arguments[at] = read(forms_[at], tokens);
        } catch (const InputError&) {
            return std::nullopt;
        }
        std::string call;
        for (const Value& each : arguments) call += (has_tuple(each) ? python_text(each) : stored_text(each)) + '\n';
        return call;
    }

private:
    struct Writing {
        std::string text;
        std::array<std::optional<Integer>, infer::most_slots> numbers;
    };

    struct Tokens {
        const infer::Sample& sample;
        std::vector<infer::Token> all;
        std::size_t next = 0;
        infer::SlotValues numbers{};

        std::string_view take(std::size_t slot) {
            numbers[slot] = all[next].value;
            return sample.text_of(all[next++]);
        }
    };

    // As in the draft.
    static std::string bare_name(std::size_t at) {
        constexpr std::string_view letters = "abcde";
        return letters[at % letters.size()] + (at < letters.size() ? "" : std::to_string(at / letters.size() + 1));
    }

    static bool has_rows(const Place& place) {
        const auto as_wide_as = [&](Integer width) {
            return always(place, [&](const Value& row) {
                return (row.kind == Value::Kind::list || row.kind == Value::Kind::tuple) && length_of(row) == width &&
                       std::ranges::all_of(row.items, is_single);
            });
        };
        return as_wide_as(2) || as_wide_as(3);
    }

    // What the lengths have more than the number in every call, if that is 0, or -1 as for the edges of a tree.
    static std::optional<Integer> offset_between(const ByCall& lengths, const ByCall& number) {
        spec::Extent gaps;
        spec::Extent seen;
        for (const auto& [call, length] : lengths) {
            if (!number.contains(call) || number.at(call) < 0) return std::nullopt;
            gaps.add(length - number.at(call));
            seen.add(length);
        }
        const bool holds = gaps.is_always(0) || (gaps.is_always(-1) && seen.low < seen.high);
        return holds ? std::optional(gaps.low) : std::nullopt;
    }

    std::size_t add_item(std::string name, ItemType type) {
        if (items.size() + 1 >= infer::most_slots) throw infer::Indescribable("has too many parts");
        items.push_back({std::move(name), type});
        return items.size() - 1;
    }

    // Each length that is the same throughout a call gets a line, unless an argument or an earlier length gives it.
    void add_lengths(const std::string& name, const Place& place) {
        const std::optional<ByCall> lengths = by_call(place, length_of);
        if (lengths && std::ranges::none_of(counting_, [&](const ByCall& known) {
                return offset_between(*lengths, known).has_value();
            })) {
            layout.push_back({.slot = add_item("len(" + name + ")", ItemType::number), .singles = 1});
            counting_.push_back(*lengths);
            numbers_.emplace_back(layout.back().slot, *lengths);
        }
        const Place inner = items_in(place);
        if (!always(inner, is_single) && always(inner, is_list) && !has_rows(inner)) add_lengths(name + "[i]", inner);
    }

    std::optional<Count> known_length(const Place& place) const {
        const std::optional<ByCall> lengths = by_call(place, length_of);
        if (!lengths) return std::nullopt;
        for (const auto& [slot, values] : numbers_) {
            if (const auto offset = offset_between(*lengths, values)) return Count{Count::Form::plus, *offset, slot};
        }
        return std::nullopt;
    }

    Form token_form(const std::string& name, const Place& place) {
        const auto has = [&](Value::Kind kind) {
            return !always(place, [&](const Value& value) { return value.kind != kind; });
        };
        if (always(place, [](const Value& value) { return is_string(value) && value.text.empty(); }))
            throw infer::Indescribable("is always empty");
        if (always(place, is_string)) return {.holds = Value::Kind::string, .slot = add_item(name, ItemType::word)};
        if (always(place, [](const Value& value) { return value.kind == Value::Kind::boolean; }))
            return {.holds = Value::Kind::boolean, .slot = add_item(name, ItemType::flag)};
        if (!has(Value::Kind::integer) && !has(Value::Kind::real)) throw infer::Indescribable("has no number");
        return {.holds = has(Value::Kind::real) ? Value::Kind::real : Value::Kind::integer,
                .slot = add_item(name, ItemType::number)};
    }

    static Value::Kind kind_of_lists(const Place& place) {
        const Value::Kind first = place.front().value->kind;
        return always(place, [&](const Value& value) { return value.kind == first; }) ? first : Value::Kind::list;
    }

    Form row_form(const std::string& name, const Place& rows, infer::Layout& parts) {
        Form row{Form::Kind::row, kind_of_lists(rows)};
        for (std::size_t at = 0; at < rows.front().value->items.size(); ++at) {
            Place column;
            for (const auto& [value, call] : rows) column.push_back({&value->items[at], call});
            row.parts.push_back(token_form(fmt::format("{}[{}]", name, at), column));
        }
        parts.push_back({.slot = row.parts.front().slot, .singles = row.parts.size()});
        return row;
    }

    // Adds its lines to `parts`.
    Form form_of(const std::string& name, const Place& place, infer::Layout& parts, char index = 'i') {
        if (always(place, is_single)) {
            Form token = token_form(name, place);
            parts.push_back({.slot = token.slot, .singles = 1});
            return token;
        }
        Form list{Form::Kind::list, kind_of_lists(place)};
        const std::optional<Count> known = known_length(place);
        list.states_length = !known;
        if (!known) parts.push_back({.slot = add_item("len(" + name + ")", ItemType::number), .singles = 1});
        list.length = known.value_or(Count{Count::Form::plus, 0, items.size() - 1});
        const Place inner = items_in(place);
        const std::string item = fmt::format("{}[{}]", name, index);
        if (always(inner, is_single)) {
            list.parts.push_back(token_form(item, inner));
            parts.push_back({.slot = list.parts.front().slot, .count = list.length});
        } else {
            Part repeat{.kind = Part::Kind::repeat, .count = list.length};
            list.parts.push_back(has_rows(inner) ? row_form(item, inner, repeat.parts)
                                                 : form_of(item, inner, repeat.parts, static_cast<char>(index + 1)));
            parts.push_back(std::move(repeat));
        }
        if (list.holds != Value::Kind::tree_node) return list;
        list.kind = Form::Kind::tree;
        list.left_to_right = always(place, [](const Value& tree) {
            return std::ranges::is_sorted(flattened(tree, true).values, {}, integer_in);
        });
        list.slot = add_item("the shape of " + name, ItemType::shape);
        parts.push_back({.slot = list.slot, .count = list.length});
        return list;
    }

    static void require(bool fits) {
        if (!fits) throw InputError("the call is not like the stored ones");
    }

    static std::string token_of(const Form& form, const Value& value) {
        require(is_single(value) && is_string(value) == (form.holds == Value::Kind::string));
        if (is_string(value)) {
            require(std::ranges::all_of(value.text, [](unsigned char letter) { return spec::can_be_spelled(letter); }));
            return value.text.empty() ? std::string(infer::empty_word) : value.text;
        }
        if (form.holds != Value::Kind::boolean)
            return value.kind == Value::Kind::real ? plain_real(value.real) : stored_text(value);
        require(value.kind == Value::Kind::boolean);
        return value.truth ? "1" : "0";
    }

    // Each value starts a line.
    static void write(const Form& form, const Value& value, Writing& writing) {
        std::string& text = writing.text;
        const auto start_line = [&] { text += text.empty() ? "" : "\n"; };
        if (form.kind == Form::Kind::token) {
            const std::string token = token_of(form, value);
            writing.numbers[form.slot] = spec::as_integer(token);
            start_line();
            text += token;
            return;
        }
        require(value.is_sequence());
        if (form.kind == Form::Kind::row) {
            require(value.items.size() == form.parts.size());
            start_line();
            for (std::size_t at = 0; at < form.parts.size(); ++at)
                text += token_of(form.parts[at], value.items[at]) + ' ';
            return;
        }
        const FlatTree tree = form.kind == Form::Kind::tree ? flattened(value, form.left_to_right) : FlatTree();
        const Values& inner = form.kind == Form::Kind::tree ? tree.values : value.items;
        const Integer number = std::ssize(inner) - form.length.number;
        std::optional<Integer>& stated = writing.numbers[form.length.first];
        require(form.states_length || stated.value_or(number) == number);
        stated = number;
        if (form.states_length) {
            start_line();
            text += std::to_string(number);
        }
        const Form& each = form.parts.front();
        if (each.kind != Form::Kind::token) {
            for (const Value& item : inner) write(each, item, writing);
            return;
        }
        start_line();
        text += ' ';
        for (const Value& item : inner) text += token_of(each, item) + ' ';
        if (form.kind != Form::Kind::tree) return;
        start_line();
        for (const Integer children : tree.children) text += std::to_string(children) + ' ';
    }

    static Value read(const Form& form, Tokens& tokens) {
        if (form.kind == Form::Kind::token) {
            const std::string_view token = tokens.take(form.slot);
            if (form.holds == Value::Kind::string)
                return Value::of_string(token == infer::empty_word ? "" : std::string(token));
            if (form.holds == Value::Kind::boolean) return Value::of_bool(token != "0");
            const Integer whole = tokens.numbers[form.slot];
            if (whole == infer::no_integer) return read_value(token);
            return form.holds == Value::Kind::real ? Value::of_float(static_cast<double>(whole)) : Value::of_int(whole);
        }
        Values inner;
        if (form.kind == Form::Kind::row) {
            for (const Form& column : form.parts) inner.push_back(read(column, tokens));
            return Value::of_items(std::move(inner), form.holds);
        }
        if (form.states_length) tokens.take(form.length.first);
        for (Integer left = form.length.value(tokens.numbers); left > 0; --left)
            inner.push_back(read(form.parts.front(), tokens));
        if (form.kind == Form::Kind::list) return Value::of_items(std::move(inner), form.holds);
        FlatTree tree{std::move(inner)};
        while (tree.children.size() < tree.values.size()) {
            tokens.take(form.slot);
            tree.children.push_back(tokens.numbers[form.slot]);
        }
        return tree_of(std::move(tree), form.left_to_right);
    }

    Signature signature_;
    std::vector<Form> forms_;                              // by argument
    std::vector<std::size_t> order_;                       // in which they are written
    std::size_t own_lengths_ = 0;                          // the first slots
    std::vector<ByCall> counting_;                         // all that may give a length
    std::vector<std::pair<std::size_t, ByCall>> numbers_;  // those of them that have a slot so far
};

}  // namespace

std::shared_ptr<const infer::Notation> notation_of(const std::vector<infer::StoredInput>& calls,
                                                   const Signature& signature) {
    std::string draft = draft_spec(calls, signature).text;
    if (draft.empty()) return nullptr;
    std::vector<Values> read;
    read.reserve(calls.size());
    for (const infer::StoredInput& call : calls) read.push_back(read_arguments(call.read(), signature));
    try {
        const auto notation = std::make_shared<PlainCalls>(read, signature);
        notation->draft = std::move(draft);
        return notation;
    } catch (const infer::Indescribable&) {
        return nullptr;
    }
}

}  // namespace gavel::arguments
