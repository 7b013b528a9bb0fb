#include "testgen/checktestdata/script_tokens.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/support/error.h"
#include "testgen/checktestdata/checktestdata.h"
#include "testgen/spec/pasted_text.h"

namespace gavel::ctd {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

}  // namespace

ScriptTokens::ScriptTokens(std::string_view text, std::string file)
    : text_(spec::as_typed(text, true)), file_(std::move(file)) {
    if (text_.size() > largest_script.count) {
        throw InputError(fmt::format("{}: a script may have at most {}", file_, format_size(largest_script)));
    }
    advance();
}

bool ScriptTokens::skip(std::string_view letters) {
    const std::size_t start = at_;
    at_ = std::min(text_.find_first_not_of(letters, at_), text_.size());
    return at_ > start;
}

Token::Kind ScriptTokens::read_number() {
    const std::size_t whole_end = at_;
    if (text_[at_] == '.') {
        ++at_;
        skip(decimal_digits);
    }
    if (text_[at_] == 'e' || text_[at_] == 'E') {
        const std::size_t mark = at_++;
        if (text_[at_] == '+' || text_[at_] == '-') ++at_;
        if (!skip(decimal_digits)) at_ = mark;
    }
    return at_ == whole_end ? Token::Kind::integer : Token::Kind::real;
}

std::string ScriptTokens::read_string() {
    std::string text;
    for (++at_; at_ < text_.size() && text_[at_] != '"';) {
        const char letter = text_[at_++];
        const std::size_t escape = std::string_view("ntrbf\"\\").find(text_[at_]);
        const auto sees_octal = [&] { return text_[at_] >= '0' && text_[at_] <= '7'; };
        if (letter == '\\' && escape != std::string_view::npos) {
            text += "\n\t\r\b\f\"\\"[escape];
            ++at_;
        } else if (letter == '\\' && text_[at_] == '\n') {
            ++at_;
        } else if (letter == '\\' && sees_octal()) {
            int code = 0;
            for (int digits = 0; digits < 3 && sees_octal(); ++digits) code = code * 8 + (text_[at_++] - '0');
            if (code > 255) fail(next_, "an octal escape may be \\377 at most");
            text += static_cast<char>(code);
        } else {
            text += letter;
        }
    }
    if (at_++ == text_.size()) fail(next_, "this quote is never closed");
    return text;
}

void ScriptTokens::advance() {
    taken_end_ = at_;
    for (skip(" \t\r\n"); text_[at_] == '#'; skip(" \t\r\n")) at_ = std::min(text_.find('\n', at_), text_.size());
    const auto passed = std::ranges::count(std::string_view(text_).substr(next_.begin, at_ - next_.begin), '\n');
    next_ = {.begin = at_, .line = next_.line + static_cast<std::size_t>(passed)};
    if (at_ == text_.size()) return;
    if (text_[at_] == '"') {
        next_.kind = Token::Kind::string;
        next_.text = read_string();
        return;
    }
    if (skip(decimal_digits)) {
        next_.kind = read_number();
    } else if (skip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
        next_.kind = Token::Kind::keyword;
    } else if (skip("abcdefghijklmnopqrstuvwxyz0123456789")) {
        next_.kind = Token::Kind::name;
    } else {
        next_.kind = Token::Kind::symbol;
        const std::string pair = text_.substr(at_, 2);
        at_ += pair == "<=" || pair == ">=" || pair == "==" || pair == "!=" || pair == "&&" || pair == "||"
                   ? 2
                   : spec::character_at(text_, at_).size();
    }
    next_.text = text_.substr(next_.begin, at_ - next_.begin);
}

Token ScriptTokens::take() {
    Token token = next_;
    advance();
    return token;
}

bool ScriptTokens::accept(std::string_view word) {
    if (!sees(word)) return false;
    advance();
    return true;
}

void ScriptTokens::expect(std::string_view word) {
    if (!accept(word)) fail_expecting(in_quotes(word));
}

std::string ScriptTokens::since(const Token& first) const {
    constexpr std::size_t most = 100;
    const std::size_t size = taken_end_ - first.begin;
    return printable_line(std::string_view(text_).substr(first.begin, std::min(size, most))) +
           (size > most ? "..." : "");
}

void ScriptTokens::fail(const Token& token, std::string_view cause) const {
    const std::size_t line_start = token.begin == 0 ? 0 : text_.rfind('\n', token.begin - 1) + 1;
    throw InputError(fmt::format("{}:{}:{}: {}", file_, token.line, token.begin - line_start + 1, cause));
}

void ScriptTokens::fail_expecting(std::string_view what) const {
    fail(next_, fmt::format("expected {}, but {}", what,
                            next_.kind == Token::Kind::end ? "the script ends" : "found " + in_quotes(next_.text)));
}

}  // namespace gavel::ctd
