#include "checker/call/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checker/support/text.h"

namespace gavel {
namespace {

bool fits_json(const Value& value) {
    using enum Value::Kind;
    if (value.kind == bytes || value.kind == set || value.kind == other || !std::isfinite(value.real)) return false;
    if (value.kind == string) return is_data(value);
    for (std::size_t at = 0; value.kind == dict && at < value.items.size(); at += 2) {
        if (value.items[at].kind != string) return false;
    }
    return std::ranges::all_of(value.items, fits_json);
}

struct LiteralWriter {
    bool json = false;
    std::size_t most = SIZE_MAX;  // it stops soon after this many bytes
    std::string text;

    void add(const Value& value) {
        using enum Value::Kind;
        switch (value.kind) {
            case none:
                text += json ? "null" : "None";
                return;
            case boolean:
                text += json ? (value.truth ? "true" : "false") : (value.truth ? "True" : "False");
                return;
            case integer:
                text += value.text;
                return;
            case real:
                return add_real(value.real);
            case string:
                return add_quoted(value.text, is_data(value));
            case bytes:
                text += 'b';
                return add_quoted(value.text, false);
            case other:
                text += '<' + printable_line(value.text) + '>';
                return;
            case set:
                return add_items(value, value.items.empty() ? "set(" : "{", value.items.empty() ? ")" : "}");
            case dict:
                return add_items(value, "{", "}");
            default:
                if (json || value.kind != tuple) return add_items(value, "[", "]");
                return add_items(value, "(", value.items.size() == 1 ? ",)" : ")");
        }
    }

    void add_real(double number) {
        const std::string digits = std::isnan(number) ? "nan" : fmt::format("{}", number);
        text += digits;
        if (digits.find_first_of(".en") == std::string::npos) text += ".0";
    }

    void add_quoted(std::string_view content, bool is_utf8) {
        constexpr std::string_view controls = "\n\r\t";
        const char quote = json ? '"' : '\'';
        text += quote;
        for (const char each : content.substr(0, most)) {
            const unsigned byte = static_cast<unsigned char>(each);
            if (each == quote || each == '\\') {
                text += {'\\', each};
            } else if (const std::size_t at = controls.find(each); at != std::string_view::npos) {
                text += {'\\', "nrt"[at]};
            } else if (byte < 0x20 || byte == 0x7f || (byte > 0x7f && !is_utf8)) {
                text += json ? fmt::format("\\u{:04x}", byte) : fmt::format("\\x{:02x}", byte);
            } else {
                text += each;
            }
        }
        text += quote;
    }

    void add_items(const Value& value, std::string_view open, std::string_view close) {
        text += open;
        for (std::size_t at = 0; at < value.items.size() && text.size() <= most; ++at) {
            if (at > 0) text += value.kind == Value::Kind::dict && at % 2 == 1 ? ": " : ", ";
            add(value.items[at]);
        }
        text += close;
    }
};

std::string literal_text(const Value& value, LiteralWriter writer) {
    writer.add(value);
    return std::move(writer.text);
}

}  // namespace

std::string python_text(const Value& value) {
    return literal_text(value, {});
}

std::string stored_text(const Value& value) {
    return literal_text(value, {.json = fits_json(value)});
}

std::string shown(const Value& value, std::size_t most) {
    const std::string text = literal_text(value, {.most = most});
    return revealed(first_bytes(text, most)) + (text.size() > most ? "..." : "");
}

bool is_data(const Value& value) {
    if (value.kind == Value::Kind::string) return valid_utf8(value.text) == value.text;
    return value.kind != Value::Kind::other && std::ranges::all_of(value.items, is_data);
}

bool is_hashable(const Value& value) {
    if (value.kind == Value::Kind::tuple) return std::ranges::all_of(value.items, is_hashable);
    return !value.is_sequence() && value.kind != Value::Kind::set && value.kind != Value::Kind::dict;
}

}  // namespace gavel
