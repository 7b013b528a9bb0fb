#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

namespace gavel {

enum class Syntax : std::uint8_t { c, cpp, java, python, kotlin, javascript, go, rust };

// By the language table's name. Nothing for a language that the user added.
std::optional<Syntax> syntax_of(std::string_view language);

struct SourceToken {
    enum class Kind : std::uint8_t {
        name,
        number,
        // A string, a character or a regular expression, with its prefix and quotes. Code within a string is read as
        // code, so f"a{b}c" is the literal f"a{, the name b and the literal }c".
        literal,
        symbol,
        end,  // of a logical line of Python, of a directive, or of the source
    };

    Kind kind = Kind::end;
    std::string_view text;
    std::size_t begin = 0;      // in the source
    bool in_directive = false;  // of the C preprocessor, from its # to its end
    std::size_t partner = 0;    // the token that closes this bracket; itself if there is none
    bool is_angle = false;      // around the arguments of a template

    std::size_t end() const { return begin + text.size(); }
    bool is(std::string_view word) const { return text == word; }
    bool is_any(std::initializer_list<std::string_view> words) const {
        return std::ranges::find(words, text) != words.end();
    }
    bool is_name() const { return kind == Kind::name; }
};

// Any text gives tokens, which point into it; the last is an `end`. Comments are left out.
std::vector<SourceToken> lex(Syntax syntax, std::string_view source);

// The same with the brackets paired, and with no directives but #define and #include "...". An index past either end
// gives an `end` token.
class SourceTokens {
public:
    SourceTokens(Syntax syntax, std::string_view source);  // which must outlive it

    Syntax syntax() const { return syntax_; }
    std::string_view source() const { return source_; }
    std::size_t size() const { return tokens_.size() - 1; }
    const SourceToken& operator[](std::size_t at) const { return tokens_[std::min(at, size())]; }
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
    std::vector<SourceToken> tokens_;
};

}  // namespace gavel
