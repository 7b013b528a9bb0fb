#include <algorithm>

#include "testgen/checktestdata/script.h"

namespace gavel::ctd {
namespace {

using spec::Token;

constexpr std::string_view decimal_digits = "0123456789";

Token read_string(const spec::Tokens& tokens, std::size_t begin) {
    const std::string& script = tokens.text();
    std::string text;
    std::size_t at = begin + 1;
    while (at < script.size() && script[at] != '"') {
        const char letter = script[at++];
        const std::size_t escape = std::string_view("ntrbf\"\\").find(script[at]);
        const auto sees_octal = [&] { return script[at] >= '0' && script[at] <= '7'; };
        if (letter == '\\' && escape != std::string_view::npos) {
            text += "\n\t\r\b\f\"\\"[escape];
            ++at;
        } else if (letter == '\\' && script[at] == '\n') {
            ++at;
        } else if (letter == '\\' && sees_octal()) {
            int code = 0;
            for (int digits = 0; digits < 3 && sees_octal(); ++digits) code = code * 8 + (script[at++] - '0');
            if (code > 255) tokens.fail({begin, at}, "an octal escape may be \\377 at most");
            text += static_cast<char>(code);
        } else {
            text += letter;
        }
    }
    if (at == script.size()) tokens.fail({begin, begin + 1}, "this quote is never closed");
    return {Token::Kind::text, text, {begin, at + 1}};
}

Token read_script_token(const spec::Tokens& tokens, std::size_t at) {
    const std::string& script = tokens.text();
    const auto past = [&](std::string_view letters, std::size_t from) {
        return std::min(script.find_first_not_of(letters, from), script.size());
    };
    if (script[at] == '"') return read_string(tokens, at);
    if (std::size_t end = past(decimal_digits, at); end > at) {
        if (script[end] == '.') end = past(decimal_digits, end + 1);
        if (script[end] == 'e' || script[end] == 'E') {
            const std::size_t exponent = end + (script[end + 1] == '+' || script[end + 1] == '-' ? 2 : 1);
            if (past(decimal_digits, exponent) > exponent) end = past(decimal_digits, exponent);
        }
        return tokens.token(Token::Kind::number, at, end);
    }
    if (const std::size_t end = past("abcdefghijklmnopqrstuvwxyz0123456789", at); end > at)
        return tokens.token(Token::Kind::name, at, end);
    // A command's name counts as a symbol.
    std::size_t end = std::max(past("ABCDEFGHIJKLMNOPQRSTUVWXYZ", at), at + spec::character_at(script, at).size());
    for (const std::string_view pair : {"<=", ">=", "==", "!=", "&&", "||"}) {
        if (script.compare(at, 2, pair) == 0) end = at + 2;
    }
    return tokens.token(Token::Kind::symbol, at, end);
}

}  // namespace

constexpr spec::Syntax script_syntax{"script", "the script ends", largest_script, " \t\r\n", true, read_script_token};

}  // namespace gavel::ctd
