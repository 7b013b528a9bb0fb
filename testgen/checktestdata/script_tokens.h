#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gavel::ctd {

struct Token {
    enum class Kind : std::uint8_t { keyword, name, integer, real, string, symbol, end };

    Kind kind = Kind::end;
    std::string text;  // of a string, what it stands for
    std::size_t begin = 0;
    std::size_t line = 1;
};

// The words of a script, to be taken in order. Every fault is an InputError that gives its place.
class ScriptTokens {
public:
    ScriptTokens(std::string_view text, std::string file);

    const Token& peek() const { return next_; }
    Token take();
    bool sees(std::string_view word) const { return next_.kind != Token::Kind::string && next_.text == word; }
    bool accept(std::string_view word);
    void expect(std::string_view word);
    // The script from `first` to the last token that was taken, to be shown on one line.
    std::string since(const Token& first) const;

    [[noreturn]] void fail(const Token& token, std::string_view cause) const;
    [[noreturn]] void fail_expecting(std::string_view what) const;

private:
    void advance();
    bool skip(std::string_view letters);
    Token::Kind read_number();
    std::string read_string();

    std::string text_;
    std::string file_;
    Token next_;
    std::size_t at_ = 0;
    std::size_t taken_end_ = 0;
};

}  // namespace gavel::ctd
