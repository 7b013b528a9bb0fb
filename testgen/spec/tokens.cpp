#include "testgen/spec/tokens.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/support/error.h"
#include "testgen/spec/pasted_text.h"

namespace gavel::spec {
namespace {

bool is_digit_byte(char c) {
    return c >= '0' && c <= '9';
}

bool is_name_byte(char c) {
    return is_digit_byte(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

}  // namespace

Tokens::Tokens(std::string_view text, std::string file) : text_(as_typed(text, false)), file_(std::move(file)) {
    if (text_.size() > largest_spec.count) {
        throw InputError(fmt::format("{}: a spec may have at most {}", file_, format_size(largest_spec)));
    }
    for (std::size_t at = 0; at < text_.size();) {
        if (text_[at] == '#') {
            at = std::min(text_.find('\n', at), text_.size());
        } else if (text_[at] == ' ' || text_[at] == '\t' || text_[at] == '\r') {
            ++at;
        } else {
            at = tokens_.emplace_back(read_token(at)).span.end;
        }
    }
    const std::size_t end = text_.find_last_not_of(" \t\r\n") + 1;
    tokens_.push_back({Token::Kind::end, "", {end, end}});
}

Token Tokens::read_token(std::size_t at) const {
    const auto token = [&](Token::Kind kind, std::size_t end) {
        return Token{kind, text_.substr(at, end - at), {at, end}};
    };
    const char first = text_[at];
    if (first == '\n' || first == ';') return token(Token::Kind::line_end, at + 1);
    if (first == '"') {
        const std::size_t end = text_.find_first_of("\"\n", at + 1);
        if (end == std::string::npos || text_[end] != '"') fail({at, at + 1}, "this quote is not closed on its line");
        return {Token::Kind::text, text_.substr(at + 1, end - at - 1), {at, end + 1}};
    }
    if (is_name_byte(first)) {
        const bool number = is_digit_byte(first);
        const auto goes_on = [&](std::size_t end) {
            const bool joins = text_[end] == '.' || (text_[end] == '-' && (text_[end - 1] | 0x20) == 'e');
            return is_name_byte(text_[end]) || (number && joins && is_digit_byte(text_[end + 1]));
        };
        std::size_t end = at + 1;
        while (end < text_.size() && goes_on(end)) ++end;
        return token(number ? Token::Kind::number : Token::Kind::name, end);
    }
    for (const std::string_view pair : {"..", "<=", ">=", "==", "!="}) {
        if (text_.compare(at, 2, pair) == 0) return token(Token::Kind::symbol, at + 2);
    }
    if (contains("{}[](),+-*/%^<>=", {&first, 1})) return token(Token::Kind::symbol, at + 1);
    const char* const hint = first == '&'    ? "; write and"
                             : first == '|'  ? "; write or, or len(s) for a length"
                             : first == '!'  ? "; write not"
                             : first == '\'' ? "; put text in double quotes"
                             : first == '.'  ? "; write a range as 1..10"
                                             : "";
    fail({at, at + 1}, fmt::format("the character {} has no meaning here{}", in_quotes(character_at(text_, at)), hint));
}

const Token& Tokens::take() {
    const Token& token = peek();
    if (token.kind != Token::Kind::end) ++next_;
    return token;
}

bool Tokens::accept(std::string_view word) {
    if (!sees(word)) return false;
    take();
    return true;
}

void Tokens::expect(std::string_view word, std::string_view example) {
    if (!accept(word)) fail_expecting(fmt::format("\"{}\", as in {}", word, example));
}

void Tokens::skip_line_ends() {
    while (peek().kind == Token::Kind::line_end) take();
}

std::size_t Tokens::line_of(Span span) const {
    return static_cast<std::size_t>(std::ranges::count(std::string_view(text_).substr(0, span.begin), '\n')) + 1;
}

void Tokens::fail(Span span, std::string_view cause) const {
    constexpr std::size_t reach = 70;
    const std::size_t line_start = span.begin == 0 ? 0 : text_.rfind('\n', span.begin - 1) + 1;
    const std::size_t line_end = std::min(text_.find('\n', span.begin), text_.size());
    const std::size_t from = span.begin - std::min(span.begin - line_start, reach);
    const auto shown = [&](std::size_t end) { return printable_line(replace_all(text_of({from, end}), "\t", " ")); };
    const std::size_t width = std::clamp<std::size_t>(std::min(span.end, line_end) - span.begin, 1, reach);
    throw InputError(fmt::format("{}:{}:{}: {}\n    {}\n    {}{}", file_, line_of(span), span.begin - line_start + 1,
                                 cause, shown(std::min(line_end, span.begin + reach)),
                                 std::string(shown(span.begin).size(), ' '), std::string(width, '^')));
}

void Tokens::fail_expecting(std::string_view what) const {
    const Token& found = peek();
    const bool ends = found.kind == Token::Kind::end || found.kind == Token::Kind::line_end;
    fail(found.span,
         fmt::format("expected {}, but {}", what, ends ? "the line ends" : "found " + in_quotes(found.text)));
}

}  // namespace gavel::spec
