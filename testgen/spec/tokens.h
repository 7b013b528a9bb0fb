#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "testgen/spec/spec.h"

namespace gavel::spec {

struct Token {
    enum class Kind : std::uint8_t { name, number, text, symbol, line_end, end };

    Kind kind = Kind::end;
    std::string text;  // of a quoted text, without its quotes
    Span span;
    std::size_t line = 0;
};

class Tokens;

// How the words of a language are read.
struct Syntax {
    std::string_view noun;    // "spec"
    std::string_view ending;  // "the line ends"
    Bytes largest;
    std::string_view blanks;
    bool escapes = false;  // within quotes, by a backslash
    Token (*read)(const Tokens& tokens, std::size_t at) = nullptr;
};

extern const Syntax spec_syntax;

// The words of a spec, of one test or of a script, to be taken in order. Every fault is an InputError that shows its
// place.
class Tokens {
public:
    Tokens(std::string_view text, std::string file, const Syntax& syntax = spec_syntax);

    const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
    const Token& take();
    bool sees(std::string_view word) const { return peek().kind != Token::Kind::text && peek().text == word; }
    bool accept(std::string_view word);
    void expect(std::string_view word, std::string_view example = {});
    void skip_line_ends();
    // What the next word means, if it is one of these. It is then taken.
    template <typename Meaning>
    std::optional<Meaning> accept_one_of(std::initializer_list<std::pair<std::string_view, Meaning>> words) {
        const auto* const found = std::ranges::find_if(words, [&](const auto& each) { return accept(each.first); });
        return found != words.end() ? std::optional(found->second) : std::nullopt;
    }
    // From `begin` to the end of the last token that was taken.
    Span since(std::size_t begin) const { return {begin, tokens_[next_ - 1].span.end}; }
    std::size_t position() const { return next_; }
    void go_back_to(std::size_t position) { next_ = position; }

    const std::string& text() const { return text_; }  // which the spans are in
    const std::string& file() const { return file_; }
    std::string text_of(Span span) const { return text_.substr(span.begin, span.end - span.begin); }
    // The text from `begin` up to `end`.
    Token token(Token::Kind kind, std::size_t begin, std::size_t end) const {
        return {kind, text_of({begin, end}), {begin, end}};
    }
    std::size_t line_of(Span span) const;
    [[noreturn]] void fail(Span span, std::string_view cause) const;
    [[noreturn]] void fail_expecting(std::string_view what) const;

private:
    const Syntax& syntax_;
    std::string text_;
    std::string file_;
    std::vector<Token> tokens_;
    std::size_t next_ = 0;
};

// The whole UTF-8 character that starts there.
std::string_view character_at(std::string_view text, std::size_t at);

}  // namespace gavel::spec
