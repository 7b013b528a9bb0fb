#pragma once

#include <algorithm>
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
};

// The words of a spec or of one test, to be taken in order. Every fault is an InputError that shows its place.
class Tokens {
public:
    Tokens(std::string_view text, std::string file);

    const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
    const Token& take();
    bool sees(std::string_view word) const { return peek().kind != Token::Kind::text && peek().text == word; }
    bool accept(std::string_view word);
    void expect(std::string_view word, std::string_view example);
    void skip_line_ends();
    // From `begin` to the end of the last token that was taken.
    Span since(std::size_t begin) const { return {begin, tokens_[next_ - 1].span.end}; }
    std::size_t position() const { return next_; }
    void go_back_to(std::size_t position) { next_ = position; }

    const std::string& text() const { return text_; }  // which the spans are in
    const std::string& file() const { return file_; }
    std::string text_of(Span span) const { return text_.substr(span.begin, span.end - span.begin); }
    std::size_t line_of(Span span) const;
    [[noreturn]] void fail(Span span, std::string_view cause) const;
    [[noreturn]] void fail_expecting(std::string_view what) const;

private:
    Token read_token(std::size_t at) const;

    std::string text_;
    std::string file_;
    std::vector<Token> tokens_;
    std::size_t next_ = 0;
};

}  // namespace gavel::spec
