#include "testgen/spec/tokens.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "checker/support/error.h"

namespace gavel::spec {
namespace {

bool is_digit_byte(char c) {
    return c >= '0' && c <= '9';
}

bool is_name_byte(char c) {
    return is_digit_byte(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::string_view typed_form(std::string_view character) {
    static const std::map<std::string_view, std::string_view> forms{
        {"\u00a0", " "}, {"\u2002", " "}, {"\u2003", " "}, {"\u2009", " "}, {"\u202f", " "}, {"\u200b", ""},
        {"−", "-"},      {"–", "-"},      {"·", "*"},      {"⋅", "*"},      {"×", "*"},      {"∗", "*"},
        {"≤", "<="},     {"⩽", "<="},     {"≥", ">="},     {"⩾", ">="},     {"≠", "!="},     {"…", ".."},
        {"“", "\""},     {"”", "\""},     {"⁰", "^0"},     {"¹", "^1"},     {"²", "^2"},     {"³", "^3"},
        {"⁴", "^4"},     {"⁵", "^5"},     {"⁶", "^6"},     {"⁷", "^7"},     {"⁸", "^8"},     {"⁹", "^9"}};
    const auto found = forms.find(character);
    return found != forms.end() ? found->second : character;
}

// Past the quote or the comment that starts there, or else `at` itself.
std::size_t end_of_verbatim(std::string_view text, std::size_t at, bool escapes) {
    if (text[at] == '#') return std::min(text.find('\n', at), text.size());
    if (text[at] != '"') return at;
    for (++at; at < text.size() && text[at] != '"'; ++at) at += escapes && text[at] == '\\' ? 1U : 0U;
    return std::min(at + 1, text.size());
}

// What is pasted from a statement, as it would be typed: 2·10⁵ gives 2*10^5. Quoted texts and comments stay.
std::string as_typed(std::string_view text, bool escapes) {
    std::string typed;
    bool in_power = false;
    bool in_curly_quotes = false;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = in_curly_quotes ? at : end_of_verbatim(text, at, escapes);
        const std::string_view piece = end > at ? text.substr(at, end - at) : character_at(text, at);
        const std::string_view form = typed_form(piece);
        const bool is_raised = form.size() == 2 && form.front() == '^';
        if (form == "\"") in_curly_quotes = !in_curly_quotes;
        typed += is_raised && in_power ? form.substr(1) : form;
        in_power = is_raised;
        at += piece.size();
    }
    return typed;
}

Token read_spec_token(const Tokens& tokens, std::size_t at) {
    const std::string& text = tokens.text();
    const char first = text[at];
    if (first == '\n' || first == ';') return tokens.token(Token::Kind::line_end, at, at + 1);
    if (first == '"') {
        const std::size_t end = text.find_first_of("\"\n", at + 1);
        if (end == std::string::npos || text[end] != '"')
            tokens.fail({at, at + 1}, "this quote is not closed on its line");
        return {Token::Kind::text, text.substr(at + 1, end - at - 1), {at, end + 1}};
    }
    if (is_name_byte(first)) {
        const bool number = is_digit_byte(first);
        const auto goes_on = [&](std::size_t end) {
            const bool joins = text[end] == '.' || (text[end] == '-' && (text[end - 1] | 0x20) == 'e');
            return is_name_byte(text[end]) || (number && joins && is_digit_byte(text[end + 1]));
        };
        std::size_t end = at + 1;
        while (end < text.size() && goes_on(end)) ++end;
        return tokens.token(number ? Token::Kind::number : Token::Kind::name, at, end);
    }
    for (const std::string_view pair : {"..", "<=", ">=", "==", "!="}) {
        if (text.compare(at, 2, pair) == 0) return tokens.token(Token::Kind::symbol, at, at + 2);
    }
    if (contains("{}[](),+-*/%^<>=", {&first, 1})) return tokens.token(Token::Kind::symbol, at, at + 1);
    const char* const hint = first == '&'    ? "; write and"
                             : first == '|'  ? "; write or, or len(s) for a length"
                             : first == '!'  ? "; write not"
                             : first == '\'' ? "; put text in double quotes"
                             : first == '.'  ? "; write a range as 1..10"
                                             : "";
    tokens.fail({at, at + 1},
                fmt::format("the character {} has no meaning here{}", in_quotes(character_at(text, at)), hint));
}

}  // namespace

constexpr Syntax spec_syntax{"spec", "the line ends", largest_spec, " \t\r", false, read_spec_token};

std::string_view character_at(std::string_view text, std::size_t at) {
    std::size_t end = at + 1;
    while (end < text.size() && (text[at] & 0x80) != 0 && (text[end] & 0xC0) == 0x80) ++end;
    return text.substr(at, end - at);
}

Tokens::Tokens(std::string_view text, std::string file, const Syntax& syntax)
    : syntax_(syntax), file_(std::move(file)) {
    if (text.size() > syntax.largest.count)
        throw InputError(fmt::format("{}: a {} may have at most {}", file_, syntax.noun, format_size(syntax.largest)));
    text_ = as_typed(text, syntax.escapes);
    for (std::size_t at = 0, line = 1; at < text_.size();) {
        std::size_t end = text_[at] == '#' ? std::min(text_.find('\n', at), text_.size()) : at + 1;
        if (text_[at] != '#' && !contains(syntax.blanks, {&text_[at], 1})) {
            end = tokens_.emplace_back(syntax.read(*this, at)).span.end;
            tokens_.back().line = line;
        }
        for (; at < end; ++at) line += text_[at] == '\n' ? 1U : 0U;
    }
    const std::size_t end = text_.find_last_not_of(" \t\r\n") + 1;
    tokens_.push_back(token(Token::Kind::end, end, end));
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
    if (!accept(word)) fail_expecting(fmt::format("\"{}\"{}{}", word, example.empty() ? "" : ", as in ", example));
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
    fail(found.span, fmt::format("expected {}, but {}", what,
                                 ends ? std::string(syntax_.ending) : "found " + in_quotes(found.text)));
}

}  // namespace gavel::spec
