#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/language/lexer.h"

// A solution's source as tokens, with its brackets paired. That is all the grammar that mutants need: one that makes no
// sense fails to compile, and is counted as such.
namespace gavel::strength {

struct Token : SourceToken {
    std::size_t partner = 0;  // the token that closes this bracket; itself if there is none
    bool is_angle = false;    // around the arguments of a template
};

// Comments are left out, and so are directives but for #define. An index past either end gives an `end` token.
class Tokens {
public:
    Tokens(Syntax syntax, std::string_view source);  // which must outlive it

    Syntax syntax() const { return syntax_; }
    std::string_view source() const { return source_; }
    std::size_t size() const { return tokens_.size() - 1; }
    const Token& operator[](std::size_t at) const { return at < size() ? tokens_[at] : tokens_.back(); }
    // The token after this one, or after its partner.
    std::size_t skip(std::size_t at) const { return at < size() ? tokens_[at].partner + 1 : at + 1; }
    // The first `word` in [from, to) that is in no inner bracket, or else `to`.
    std::size_t find(std::string_view word, std::size_t from, std::size_t to) const;
    // Whether any token in [from, to) is one of the words, however deep it lies.
    bool holds(std::initializer_list<std::string_view> words, std::size_t from, std::size_t to) const;

private:
    void pair_brackets();
    void pair_angles(std::size_t first);

    Syntax syntax_;
    std::string_view source_;
    std::vector<Token> tokens_;
};

// A whole number as it was written: "1e9", "0x3f", "1LL".
struct Literal {
    double value = 0;
    std::string suffix;
    bool has_exponent = false;
};

std::optional<Literal> literal_of(const Token& token);

// Counted from 1.
std::size_t line_at(std::string_view source, std::size_t offset);

}  // namespace gavel::strength
