#include "testgen/strength/source_tokens.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "checker/support/text.h"

namespace gavel::strength {

Tokens::Tokens(Syntax syntax, std::string_view source) : syntax_(syntax), source_(source) {
    const std::vector<SourceToken> all = lex(syntax, source);
    bool in_define = false;
    for (std::size_t at = 0; at < all.size(); ++at) {
        if (all[at].is("#") && !in_define) in_define = all[at + 1].is("define");
        if (in_define || !all[at].in_directive) tokens_.push_back({all[at], tokens_.size()});
        if (all[at].kind == Token::Kind::end) in_define = false;
    }
    tokens_.push_back({{.begin = source.size()}, tokens_.size()});
    pair_brackets();
    if (syntax != Syntax::cpp && syntax != Syntax::java) return;
    for (std::size_t at = 1; at < size(); ++at) {
        if (tokens_[at].is("<") && !tokens_[at].is_angle && tokens_[at - 1].is_name()) pair_angles(at);
    }
}

// The brackets of a macro are paired apart from those around it, as it need not close them.
void Tokens::pair_brackets() {
    std::vector<std::size_t> in_code;
    std::vector<std::size_t> in_macro;
    for (std::size_t at = 0; at < size(); ++at) {
        std::vector<std::size_t>& open = tokens_[at].in_directive ? in_macro : in_code;
        if (tokens_[at].kind == Token::Kind::end) in_macro.clear();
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
            for (const std::size_t angle : angles) tokens_[angle].is_angle = true;
            tokens_[first].partner = at;
            return;
        } else if (token.is_any({"and", "or"}) || !(token.is_name() || token.kind == Token::Kind::number ||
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
