#include "testgen/strength/source_tokens.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

#include "checker/support/text.h"

namespace gavel::strength {
namespace {

using Kind = Token::Kind;

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_name_letter(char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return std::isalnum(byte) != 0 || letter == '_' || letter == '$' || byte >= 0x80;
}

class Scanner {
public:
    Scanner(Syntax syntax, std::string_view source) : source_(source), python_(syntax == Syntax::python) {}

    std::vector<Token> scan() {
        while (at_ < source_.size()) {
            if (!skip_blank()) read_token();
        }
        take(Kind::end, at_);
        take(Kind::end, at_);
        return std::move(tokens_);
    }

private:
    bool sees(std::string_view text) const { return source_.substr(at_).starts_with(text); }
    char letter(std::size_t at) const { return at < source_.size() ? source_[at] : '\0'; }
    std::size_t line_end() const { return std::min(source_.find('\n', at_), source_.size()); }
    std::size_t past(std::string_view text, std::size_t from) const {
        const std::size_t found = source_.find(text, from);
        return found == std::string_view::npos ? source_.size() : found + text.size();
    }

    void take(Kind kind, std::size_t end) {
        end = std::min(end, source_.size());
        tokens_.push_back({kind, source_.substr(at_, end - at_), at_, tokens_.size(), in_macro_});
        at_ = end;
    }

    bool skip_blank() {
        if (sees("\\\n") || sees("\\\r\n")) {
            at_ = line_end() + 1;
        } else if (sees("\n")) {
            const bool ends_line = python_ && depth_ == 0 && !tokens_.empty() && tokens_.back().kind != Kind::end;
            if (ends_line || in_macro_) take(Kind::end, at_);
            in_macro_ = false;
            ++at_;
        } else if (std::isspace(static_cast<unsigned char>(letter(at_))) != 0) {
            ++at_;
        } else if (python_ ? sees("#") : sees("//")) {
            at_ = line_end();
        } else if (!python_ && sees("/*")) {
            at_ = past("*/", at_ + 2);
        } else if (sees("#") && !in_macro_) {
            at_ = std::min(source_.find_first_not_of(" \t", at_ + 1), source_.size());
            in_macro_ = sees("define");
            if (!in_macro_) at_ = line_end();
        } else {
            return false;
        }
        return true;
    }

    std::size_t end_of_literal() const {
        const std::string quote(sees(R"(""")") || (python_ && sees("'''")) ? 3 : 1, letter(at_));
        std::size_t end = at_ + quote.size();
        while (end < source_.size() && !source_.substr(end).starts_with(quote)) {
            if (letter(end) == '\n' && quote.size() == 1) return end;
            end += letter(end) == '\\' ? 2 : 1;
        }
        return end + quote.size();
    }

    std::size_t end_of_number() const {
        const bool is_hex = sees("0x") || sees("0X");
        std::size_t end = at_ + 1;
        const auto is_exponent_sign = [&] {
            return !is_hex && (letter(end) == '-' || letter(end) == '+') && (letter(end - 1) | ' ') == 'e';
        };
        while (is_name_letter(letter(end)) || letter(end) == '.' || is_exponent_sign() ||
               (letter(end) == '\'' && is_digit(letter(end + 1)))) {
            ++end;
        }
        return end;
    }

    void read_symbol() {
        for (const std::string_view symbol :
             {">>>=", "<<=", ">>=", ">>>", "<=>", "//=", "**=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&",
              "||",   "++",  "--",  "+=",  "-=",  "*=",  "/=",  "%=",  "&=", "|=", "^=", "->", "::", ":=", "//"}) {
            if (sees(symbol)) return take(Kind::symbol, at_ + symbol.size());
        }
        if (sees("(") || sees("[") || sees("{")) ++depth_;
        if ((sees(")") || sees("]") || sees("}")) && depth_ > 0) --depth_;
        take(Kind::symbol, at_ + (python_ && sees("**") ? 2 : 1));
    }

    void read_token() {
        if (!python_ && sees("R\"")) {
            const std::size_t open = past("(", at_);
            take(Kind::literal, past(')' + std::string(source_.substr(at_ + 2, open - at_ - 3)) + '"', open));
        } else if (sees("\"") || sees("'")) {
            take(Kind::literal, end_of_literal());
        } else if (is_digit(letter(at_)) || (sees(".") && is_digit(letter(at_ + 1)))) {
            take(Kind::number, end_of_number());
        } else if (is_name_letter(letter(at_))) {
            std::size_t end = at_;
            while (is_name_letter(letter(end))) ++end;
            take(Kind::name, end);
        } else {
            read_symbol();
        }
    }

    std::string_view source_;
    bool python_;
    std::size_t at_ = 0;
    std::size_t depth_ = 0;
    bool in_macro_ = false;
    std::vector<Token> tokens_;
};

}  // namespace

std::optional<Syntax> syntax_of(std::string_view language) {
    if (language == "c") return Syntax::c;
    if (language == "cpp") return Syntax::cpp;
    if (language == "java") return Syntax::java;
    if (language == "python3" || language == "pypy3") return Syntax::python;
    return std::nullopt;
}

bool Token::is_any(std::initializer_list<std::string_view> words) const {
    return std::ranges::find(words, text) != words.end();
}

Tokens::Tokens(Syntax syntax, std::string_view source)
    : syntax_(syntax), source_(source), tokens_(Scanner(syntax, source).scan()) {
    pair_brackets();
    if (syntax != Syntax::cpp && syntax != Syntax::java) return;
    for (std::size_t at = 1; at < size(); ++at) {
        if (tokens_[at].is("<") && tokens_[at].kind == Kind::symbol && tokens_[at - 1].is_name()) pair_angles(at);
    }
}

// The brackets of a macro are paired apart from those around it, as it need not close them.
void Tokens::pair_brackets() {
    std::vector<std::size_t> in_code;
    std::vector<std::size_t> in_macro;
    for (std::size_t at = 0; at < size(); ++at) {
        std::vector<std::size_t>& open = tokens_[at].in_macro ? in_macro : in_code;
        if (tokens_[at].kind == Kind::end) in_macro.clear();
        if (tokens_[at].is_any({"(", "[", "{"})) open.push_back(at);
        if (!tokens_[at].is_any({")", "]", "}"}) || open.empty()) continue;
        tokens_[open.back()].partner = at;
        open.pop_back();
    }
}

// A "<" opens a template if a ">" closes it with nothing between that only an expression would have.
void Tokens::pair_angles(std::size_t first) {
    constexpr std::size_t longest_arguments = 80;
    std::vector<std::size_t> angles;
    std::size_t depth = 0;
    for (std::size_t at = first; at < std::min(size(), first + longest_arguments); at = skip(at)) {
        const Token& token = tokens_[at];
        if (token.is("<")) {
            ++depth;
            angles.push_back(at);
        } else if (token.is_any({">", ">>", ">>>"})) {
            angles.push_back(at);
            if (token.text.size() > depth) return;
            if ((depth -= token.text.size()) > 0) continue;
            for (const std::size_t angle : angles) tokens_[angle].kind = Kind::angle;
            tokens_[first].partner = at;
            return;
        } else if (token.is_any({"and", "or"}) || !(token.is_name() || token.kind == Kind::number ||
                                                    token.is_any({"::", ",", "*", "&", "(", "[", "..."}))) {
            return;
        }
    }
}

std::size_t Tokens::find(std::string_view word, std::size_t from, std::size_t to) const {
    while (from < to && !(*this)[from].is(word)) from = skip(from);
    return std::min(from, to);
}

bool Tokens::holds(std::initializer_list<std::string_view> words, std::size_t from, std::size_t to) const {
    for (; from < std::min(to, size()); ++from) {
        if (tokens_[from].is_any(words)) return true;
    }
    return false;
}

std::optional<Literal> literal_of(const Token& token) {
    if (token.kind != Token::Kind::number) return std::nullopt;
    const std::string digits = replace_all(replace_all(std::string(token.text), "'", ""), "_", "");
    char* end = nullptr;
    const Literal literal{std::strtod(digits.c_str(), &end), end,
                          !digits.starts_with("0x") && digits.find_first_of("eE") != std::string::npos};
    const bool is_whole = literal.value == std::floor(literal.value) && literal.value < 1e19 &&
                          (literal.has_exponent || !contains(digits, "."));
    return is_whole && literal.suffix.find_first_not_of("uUlL") == std::string::npos ? std::optional(literal)
                                                                                     : std::nullopt;
}

std::size_t line_at(std::string_view source, std::size_t offset) {
    return 1 + static_cast<std::size_t>(std::ranges::count(source.substr(0, offset), '\n'));
}

}  // namespace gavel::strength
