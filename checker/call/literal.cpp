#include "checker/call/literal.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "checker/call/signature.h"
#include "checker/compare/decimal.h"
#include "checker/support/error.h"

namespace gavel {
namespace {

void add_utf8(std::string& text, std::uint32_t code) {
    constexpr std::uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(leads[more] | code >> (6 * more));
    while (more-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * more)) & 0x3fU));
}

std::optional<double> special_float(std::string_view word) {
    const std::string lower = lower_case(word);
    if (lower == "inf" || lower == "infinity") return HUGE_VAL;
    return lower == "nan" ? std::optional(std::nan("")) : std::nullopt;
}

bool starts_with_quote(std::string_view text) {
    return text.starts_with('"') || text.starts_with('\'');
}

}  // namespace

LiteralParser::LiteralParser(std::string_view text, std::string_view prelude) : text_(text), prelude_(prelude) {
    if (text.size() > most_value_text.count) throw InputError("it is larger than " + format_size(most_value_text));
}

void LiteralParser::fail(std::string_view cause) const {
    const std::string_view before = text_.substr(0, at_);
    throw InputError(fmt::format("line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                                 before.size() - (before.rfind('\n') + 1) + 1, cause));
}

void LiteralParser::fail_to_find(std::string_view what) {
    const std::string_view next = rest();
    fail(fmt::format("expected {}, but found {}", what,
                     next.empty() ? "the end" : in_quotes(next.substr(0, next.find('\n')), 20)));
}

std::string_view LiteralParser::rest() {
    while (true) {
        at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
        if (at_ == text_.size() || text_[at_] != '#') return text_.substr(at_);
        at_ = std::min(text_.find('\n', at_), text_.size());
    }
}

bool LiteralParser::at_end() {
    return rest().empty();
}

bool LiteralParser::at_new_line() {
    return at_end() || contains(text_.substr(token_end_, at_ - token_end_), "\n");
}

bool LiteralParser::take(std::string_view token) {
    if (!rest().starts_with(token)) return false;
    token_end_ = at_ += token.size();
    return true;
}

std::string LiteralParser::take_name_before(std::string_view token) {
    const std::string_view name = name_at_start(rest());
    const std::size_t next = text_.find_first_not_of(" \t", at_ + name.size());
    if (name.empty() || next == std::string_view::npos || !text_.substr(next).starts_with(token)) return "";
    if (token == "(" && (name == "set" || name == "float")) return "";
    at_ = next + token.size();
    return std::string(name);
}

Value LiteralParser::value(std::size_t depth) {
    if (depth > most_nesting) fail(fmt::format("values are nested more than {} deep", most_nesting));
    if (++values_ > most_values) fail("there are more than " + plural(most_values, "value"));
    if (take("[")) return collection(Value::Kind::list, "]", depth);
    if (take("(")) return collection(Value::Kind::tuple, ")", depth);
    if (take("{")) return collection(Value::Kind::dict, "}", depth);
    if (starts_with_quote(rest())) return quoted("");
    const std::string_view name = name_at_start(rest());
    return name.empty() || special_float(name) ? number() : named(name, depth);
}

Value LiteralParser::number() {
    const bool negative = take("-");
    if (!negative) take("+");
    const std::string_view text = rest();
    std::size_t size = 0;
    for (; size < text.size(); ++size) {
        const char c = text[size];
        const bool exponents_sign = (c == '-' || c == '+') && size > 0 && std::tolower(text[size - 1]) == 'e';
        if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '.' && c != '_' && !exponents_sign) break;
    }
    if (size == 0) fail_to_find("a value");
    std::string word(text.substr(0, size));
    std::erase(word, '_');
    Value found{.kind = Value::Kind::integer};
    if (!word.empty() && word.find_first_not_of("0123456789") == std::string::npos) {
        if (word.starts_with('0') && word.find_first_not_of('0') != std::string::npos)
            fail("a number cannot start with 0; if it is text, put it in quotes");
        found.text = word.starts_with('0') ? "0" : (negative ? "-" : "") + word;
    } else {
        const std::optional<double> real = special_float(word) ? special_float(word) : parse_decimal(word);
        if (!real) fail(in_quotes(text.substr(0, size)) + " is not a decimal number that a float can hold");
        found = Value::of_float(negative ? -*real : *real);
    }
    token_end_ = at_ += size;
    return found;
}

Value LiteralParser::named(std::string_view name, std::size_t depth) {
    const std::string prefix = lower_case(name);
    const bool is_prefix = prefix == "b" || prefix == "r" || prefix == "u" || prefix == "br" || prefix == "rb";
    if (is_prefix && starts_with_quote(rest().substr(name.size()))) {
        at_ += name.size();
        return quoted(prefix);
    }
    if (take("set()")) return {.kind = Value::Kind::set};
    if (take("float(")) {
        if (!starts_with_quote(rest())) fail_to_find("'inf', '-inf' or 'nan'");
        const std::string word = quoted("").text;
        const std::optional<double> real = special_float(word.substr(word.starts_with('-') ? 1 : 0));
        if (!real || !take(")")) fail("float() may hold only 'inf', '-inf' or 'nan'");
        return Value::of_float(word.starts_with('-') ? -*real : *real);
    }
    Value found;
    if (name == "true" || name == "True" || name == "false" || name == "False") {
        found = Value::of_bool(prefix == "true");
    } else if (name != "null" && name != "None") {
        found = constant(name, depth);
    }
    take(name);
    return found;
}

Value LiteralParser::constant(std::string_view name, std::size_t depth) {
    for (std::size_t at = prelude_.rfind(name); at != std::string_view::npos;
         at = at == 0 ? std::string_view::npos : prelude_.rfind(name, at - 1)) {
        if (at > 0 && prelude_[at - 1] != '\n') continue;
        LiteralParser inner(prelude_);
        inner.at_ = at;
        inner.values_ = values_;
        if (inner.take_name_before("=") != name) continue;
        expanded_ += prelude_.size();
        if (expanded_ > most_value_text.count) fail("the prelude's names are used too often");
        return in_context(fmt::format("{} in the prelude", name), [&] {
            Value found = inner.value(depth);
            if (!inner.at_new_line()) inner.fail_to_find("only a literal");
            values_ = inner.values_;
            return found;
        });
    }
    fail(
        fmt::format("{} is not a literal, and nothing is evaluated; put text in quotes, or define the name in a file "
                    "for --prelude",
                    in_quotes(name)));
}

Value LiteralParser::collection(Value::Kind kind, std::string_view close, std::size_t depth) {
    Value found{.kind = kind};
    while (!take(close)) {
        found.items.push_back(value(depth + 1));
        if (found.kind == Value::Kind::dict) {
            if (take(":")) {
                found.items.push_back(value(depth + 1));
            } else if (found.items.size() == 1) {
                found.kind = Value::Kind::set;
            } else {
                fail_to_find("\":\"");
            }
        }
        if (take(",")) continue;
        if (!take(close)) fail_to_find(fmt::format("\",\" or \"{}\"", close));
        if (kind == Value::Kind::tuple && found.items.size() == 1) return std::move(found.items.front());
        break;
    }
    if (kind != Value::Kind::dict) return found;
    // Languages disagree on which of two wins.
    Words keys;
    for (std::size_t at = 0; at < found.items.size(); at += found.kind == Value::Kind::dict ? 2 : 1) {
        if (!is_hashable(found.items[at])) fail(shown(found.items[at], 40) + " cannot be a key, or be in a set");
        keys.push_back(python_text(found.items[at]));
    }
    std::ranges::sort(keys);
    const auto twice = std::ranges::adjacent_find(keys);
    if (twice != keys.end()) fail(printable_line(first_bytes(*twice, 40)) + " is in these braces twice");
    return found;
}

Value LiteralParser::quoted(std::string_view prefix) {
    Value found{.kind = contains(prefix, "b") ? Value::Kind::bytes : Value::Kind::string};
    const char quote = text_[at_];
    const std::string close(text_.substr(at_, 3) == std::string(3, quote) ? 3 : 1, quote);
    const std::size_t start = at_;
    for (at_ += close.size(); !text_.substr(at_).starts_with(close);) {
        if (at_ + 1 >= text_.size() || (text_[at_] == '\n' && close.size() == 1)) {
            at_ = start;
            fail("this string has no closing quote");
        }
        const char next = text_[at_++];
        if (next != '\\') {
            found.text += next;
        } else if (contains(prefix, "r")) {
            found.text += {next, text_[at_++]};
        } else {
            add_escape(found, quote);
        }
    }
    if (!is_data(found)) fail("this string is not UTF-8; save the file as UTF-8");
    token_end_ = at_ += close.size();
    return found;
}

std::uint32_t LiteralParser::code_of(std::size_t digits) {
    const std::string_view word = text_.substr(at_, digits);
    std::uint32_t code = 0;
    const char* const end = std::from_chars(word.data(), word.data() + word.size(), code, 16).ptr;
    if (static_cast<std::size_t>(end - word.data()) != digits) fail(fmt::format("expected {} hex digits", digits));
    at_ += digits;
    return code;
}

void LiteralParser::add_escape(Value& value, char quote) {
    constexpr std::string_view letters = "abfnrtv\\'\"";
    constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\'\"";
    const bool is_text = value.kind == Value::Kind::string;
    const char letter = text_[at_++];
    std::uint32_t code = 0;
    if (letter == '\n') return;
    if (const std::size_t at = letters.find(letter); at != std::string_view::npos) {
        code = static_cast<unsigned char>(meanings[at]);
    } else if (letter == '/' && quote == '"') {
        code = '/';
    } else if (letter == 'x' || (is_text && (letter == 'u' || letter == 'U'))) {
        code = code_of(letter == 'x' ? 2 : letter == 'u' ? 4 : 8);
    } else if (letter >= '0' && letter <= '7') {
        const std::string_view digits = text_.substr(--at_, 3);
        at_ += static_cast<std::size_t>(std::from_chars(digits.data(), digits.data() + digits.size(), code, 8).ptr -
                                        digits.data());
    } else if (letter == 'N' && is_text) {
        fail("\\N{...} is not read; write the character itself");
    } else {
        value.text += {'\\', letter};  // as Python does
        return;
    }
    if (code >> 10U == 0xd800 >> 10U && text_.substr(at_).starts_with("\\u")) {
        at_ += 2;
        const std::uint32_t low = code_of(4);
        if (low >> 10U == 0xdc00 >> 10U) code = 0x10000 + ((code & 0x3ffU) << 10U) + (low & 0x3ffU);
    }
    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) fail("this escape is not a character");
    if (is_text) return add_utf8(value.text, code);
    value.text += static_cast<char>(code);
}

}  // namespace gavel
