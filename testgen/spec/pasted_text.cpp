#include "testgen/spec/pasted_text.h"

#include <algorithm>
#include <map>

namespace gavel::spec {
namespace {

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

}  // namespace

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

std::string_view character_at(std::string_view text, std::size_t at) {
    std::size_t end = at + 1;
    while (end < text.size() && (text[at] & 0x80) != 0 && (text[end] & 0xC0) == 0x80) ++end;
    return text.substr(at, end - at);
}

}  // namespace gavel::spec
