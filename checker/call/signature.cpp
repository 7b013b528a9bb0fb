#include "checker/call/signature.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "checker/compare/decimal.h"
#include "checker/support/error.h"

namespace gavel {
namespace {

constexpr std::pair<std::string_view, Type::Kind> plain_types[] = {
    {"int", Type::Kind::integer}, {"float", Type::Kind::real},         {"bool", Type::Kind::boolean},
    {"str", Type::Kind::string},  {"ListNode", Type::Kind::list_node}, {"TreeNode", Type::Kind::tree_node}};

// A node may be empty as it is.
Type or_none(Type type) {
    using enum Type::Kind;
    if (type.kind == optional || type.kind == list_node || type.kind == tree_node) return type;
    return {optional, {std::move(type)}};
}

class SignatureParser {
public:
    explicit SignatureParser(std::string_view text) : text_(text) {}

    Signature parse() {
        Signature signature{.name = name("the function's name")};
        if (signature.name == "def" && !next_word().empty()) signature.name = name("the function's name");
        signature.bare = !take("(");
        while (signature.bare && take(",")) signature.other_names.push_back(name("a function's name"));
        if (!signature.bare) {
            read_parameters(signature.parameters);
            if (take("->")) read_result(signature);
            take(":");
        }
        if (!trim(text_.substr(at_)).empty()) fail("expected the end, as in maxSub(a: list[int]) -> int");
        return signature;
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError(fmt::format("{}, column {}: {}", in_quotes(text_, 200), at_ + 1, cause));
    }

    // It skips the blanks before it.
    std::string_view next_word() {
        at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
        return name_at_start(text_.substr(at_));
    }

    bool take(std::string_view token) {
        next_word();
        if (!text_.substr(at_).starts_with(token)) return false;
        at_ += token.size();
        return true;
    }

    void expect(std::string_view token) {
        if (!take(token)) fail("expected " + in_quotes(token));
    }

    std::string name(std::string_view what) {
        const std::string_view word = next_word();
        if (word.empty()) fail(fmt::format("expected {}", what));
        at_ += word.size();
        return std::string(word);
    }

    void read_parameters(std::vector<Parameter>& parameters) {
        while (!take(")")) {
            Parameter parameter{name("a parameter's name")};
            if (std::ranges::count(parameters, parameter.name, &Parameter::name) > 0)
                fail("two parameters are called " + parameter.name);
            if (take(":")) parameter.type = type(0);
            if (parameter.name != "self" || !parameters.empty()) parameters.push_back(std::move(parameter));
            if (!take(",")) return expect(")");
        }
    }

    void read_result(Signature& signature) {
        const std::vector<Parameter>& parameters = signature.parameters;
        const auto named = std::ranges::find(parameters, next_word(), &Parameter::name);
        const std::string_view after = trim(text_.substr(at_ + next_word().size()));
        if (named != parameters.end() && (after.empty() || after == ":")) {
            at_ += named->name.size();
            signature.result = named->type;
            signature.result_argument = static_cast<std::size_t>(named - parameters.begin());
        } else if (next_word() == "None" || next_word() == "void") {
            fail("if the result is left in an argument, name that argument, as in sort(a: list[int]) -> a");
        } else {
            signature.result = type(0);
        }
    }

    Type type(std::size_t depth) {
        if (depth > most_nesting) fail("the type is nested too deeply");
        Type found = single_type(depth);
        if (!take("|")) return found;
        expect("None");
        return or_none(std::move(found));
    }

    Type single_type(std::size_t depth) {
        const std::string word = name("a type");
        for (const auto& [spelling, kind] : plain_types) {
            if (word == spelling) return {kind};
        }
        const bool is_dict = word == "dict" || word == "Dict";
        if (!is_dict && word != "list" && word != "List" && word != "Optional") {
            at_ -= word.size();
            fail(word + " is not a type; there are int, float, bool, str, list[T], dict[str, T], T | None, ListNode " +
                 "and TreeNode");
        }
        expect("[");
        if (is_dict) {
            if (!take("str"))
                fail("expected \"str\"; for other keys, leave the type out or give only the function's name");
            expect(",");
        }
        Type inner = type(depth + 1);
        expect("]");
        if (word == "Optional") return or_none(std::move(inner));
        return {is_dict ? Type::Kind::dict : Type::Kind::list, {std::move(inner)}};
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

struct Misfit {
    std::string place;  // within the value: "[2]['a']"
    std::string cause;
};

using Fit = std::optional<Misfit>;

Fit misfit(const Value& value, std::string_view cause) {
    return Misfit{"", fmt::format("is {}, which {}", shown(value, 40), cause)};
}

Fit fit(Value& value, const Type& type);

Fit fit_items(Value& value, const Type& type) {
    const bool is_dict = value.kind == Value::Kind::dict;
    for (std::size_t at = is_dict ? 1 : 0; at < value.items.size(); at += is_dict ? 2 : 1) {
        if (is_dict && value.items[at - 1].kind != Value::Kind::string)
            return misfit(value, "has a key that is not a str");
        if (Fit found = fit(value.items[at], type)) {
            found->place.insert(0, '[' + (is_dict ? shown(value.items[at - 1], 40) : std::to_string(at)) + ']');
            return found;
        }
    }
    return std::nullopt;
}

Fit fit_tree(Value& value) {
    Values& items = value.items;
    while (!items.empty() && items.back().kind == Value::Kind::none) items.pop_back();
    std::size_t places = 1;
    for (const Value& item : items) {
        if (places-- == 0) return misfit(value, "has a node with no parent");
        if (item.kind != Value::Kind::none) places += 2;
    }
    return fit_items(value, or_none({Type::Kind::integer}));
}

Fit fit(Value& value, const Type& type) {
    using Has = Value::Kind;
    const bool is_none = value.kind == Has::none;
    switch (type.kind) {
        case Type::Kind::any:
            return std::nullopt;
        case Type::Kind::optional:
            return is_none ? std::nullopt : fit(value, type.inner.front());
        case Type::Kind::integer: {
            if (value.kind != Has::integer) break;
            std::int64_t number = 0;
            const auto read = std::from_chars(value.text.data(), value.text.data() + value.text.size(), number);
            return read.ec == std::errc() ? std::nullopt : misfit(value, "does not fit in the 64 bits of an int");
        }
        case Type::Kind::real:
            if (value.kind == Has::integer) {
                const std::optional<double> number = parse_decimal(value.text);
                if (!number) return misfit(value, "is too large for a float");
                value = Value::of_float(*number);
            }
            if (value.kind == Has::real) return std::nullopt;
            break;
        case Type::Kind::boolean:
        case Type::Kind::string:
            if (value.kind == (type.kind == Type::Kind::string ? Has::string : Has::boolean)) return std::nullopt;
            break;
        case Type::Kind::list:
        case Type::Kind::dict:
            if (type.kind == Type::Kind::list ? !value.is_sequence() : value.kind != Has::dict) break;
            return fit_items(value, type.inner.front());
        case Type::Kind::list_node:
        case Type::Kind::tree_node:
            if (!value.is_sequence() && !is_none) break;
            value.kind = type.kind == Type::Kind::list_node ? Has::list_node : Has::tree_node;
            return value.kind == Has::tree_node ? fit_tree(value) : fit_items(value, {Type::Kind::integer});
    }
    return misfit(value, fmt::format("is not {} {}", type.kind == Type::Kind::integer ? "an" : "a", to_string(type)));
}

}  // namespace

std::string_view name_at_start(std::string_view text) {
    if (text.empty() || std::isdigit(static_cast<unsigned char>(text.front())) != 0) return {};
    const auto end = std::ranges::find_if(text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    return {text.begin(), end};
}

bool Signature::typed() const {
    const auto has_type = [](const Parameter& parameter) { return parameter.type.kind != Type::Kind::any; };
    return !bare && result.kind != Type::Kind::any && std::ranges::all_of(parameters, has_type);
}

Signature parse_signature(std::string_view text) {
    return SignatureParser(text).parse();
}

std::string to_string(const Type& type) {
    for (const auto& [spelling, kind] : plain_types) {
        if (type.kind == kind) return std::string(spelling);
    }
    if (type.kind == Type::Kind::any) return "any";
    const std::string inner = to_string(type.inner.front());
    if (type.kind == Type::Kind::optional) return inner + " | None";
    return (type.kind == Type::Kind::list ? "list[" : "dict[str, ") + inner + ']';
}

std::string to_string(const Signature& signature) {
    Words parts = signature.other_names;
    if (signature.bare) return signature.name + (parts.empty() ? "" : ", " + join(parts, ", "));
    for (const auto& [name, type] : signature.parameters)
        parts.push_back(type.kind == Type::Kind::any ? name : name + ": " + to_string(type));
    const std::string start = fmt::format("{}({})", signature.name, join(parts, ", "));
    if (signature.result_argument) return start + " -> " + signature.parameters[*signature.result_argument].name;
    return signature.result.kind == Type::Kind::any ? start : start + " -> " + to_string(signature.result);
}

Value fitted(Value value, const Type& type, std::string_view name) {
    const Fit found = fit(value, type);
    if (found) throw InputError(fmt::format("{}{} {}", name, found->place, found->cause));
    return value;
}

}  // namespace gavel
