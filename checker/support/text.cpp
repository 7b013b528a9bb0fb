#include "checker/support/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

#include "checker/support/error.h"
#include "checker/support/units.h"

namespace gavel {
namespace {

constexpr std::string_view blanks = " \t\n\v\f\r";

// Calls `visit` with each character and its bytes. A byte that is not part of valid UTF-8 comes alone, as -1.
template <typename Visit>
void for_each_character(std::string_view text, Visit visit) {
    while (!text.empty()) {
        utf8proc_int32_t point = -1;
        const auto size = ::utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             static_cast<utf8proc_ssize_t>(text.size()), &point);
        const std::string_view bytes = text.substr(0, size > 0 ? static_cast<std::size_t>(size) : 1);
        visit(point, bytes);
        text.remove_prefix(bytes.size());
    }
}

// It would break a line or turn the text round, or XML forbids it.
bool is_unsafe(int point) {
    constexpr int reordering[] = {UTF8PROC_BIDI_CLASS_LRE, UTF8PROC_BIDI_CLASS_RLE, UTF8PROC_BIDI_CLASS_LRO,
                                  UTF8PROC_BIDI_CLASS_RLO, UTF8PROC_BIDI_CLASS_PDF, UTF8PROC_BIDI_CLASS_LRI,
                                  UTF8PROC_BIDI_CLASS_RLI, UTF8PROC_BIDI_CLASS_FSI, UTF8PROC_BIDI_CLASS_PDI};
    const utf8proc_property_t& is = *::utf8proc_get_property(point);
    return is.category == UTF8PROC_CATEGORY_CC || is.category == UTF8PROC_CATEGORY_ZL ||
           is.category == UTF8PROC_CATEGORY_ZP || std::ranges::count(reordering, is.bidi_class) > 0 ||
           point == 0xFEFF || point == 0xFFFE || point == 0xFFFF;
}

bool is_invisible(int point) {
    constexpr int empty_braille_cell = 0x2800;
    const utf8proc_property_t& is = *::utf8proc_get_property(point);
    return is_unsafe(point) || is.ignorable != 0 || is.category == UTF8PROC_CATEGORY_ZS ||
           is.category == UTF8PROC_CATEGORY_CF || is.category == UTF8PROC_CATEGORY_CN || point == empty_braille_cell;
}

std::string with_escapes(std::string_view text, bool (*needs_escape)(int)) {
    std::string result;
    for_each_character(text, [&](int point, std::string_view bytes) {
        if (point == '\r') {
            result += "\\r";
        } else if (point == 0x7F || (point < ' ' && point != '\n' && point != '\t')) {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
        } else if (point > 0x7F && needs_escape(point)) {
            result += point > 0xFFFF ? fmt::format("\\U{:08x}", point) : fmt::format("\\u{:04x}", point);
        } else {
            result += bytes;
        }
    });
    return result;
}

// Edits between two words, where swapping neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a.size()][b.size()];
}

bool is_ascii_digit(char c) {
    return c >= '0' && c <= '9';
}

// Removes the digits at the front of `text`, and returns them without leading zeros.
std::string_view take_digits(std::string_view& text) {
    const auto size = static_cast<std::size_t>(std::ranges::find_if_not(text, is_ascii_digit) - text.begin());
    const std::string_view digits = text.substr(0, size);
    text.remove_prefix(size);
    return digits.substr(std::min(digits.find_first_not_of('0'), size));
}

}  // namespace

std::string_view trim(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::u32string without_case(std::string_view text) {
    std::u32string key;
    for_each_character(text, [&](int point, std::string_view bytes) {
        key += static_cast<char32_t>(point < 0 ? static_cast<unsigned char>(bytes[0]) : ::utf8proc_toupper(point));
    });
    return key;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
        parts.push_back(text.substr(0, end));
    }
    parts.push_back(text);
    return parts;
}

std::string join(const Words& words, std::string_view separator) {
    return fmt::to_string(fmt::join(words, separator));
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    if (from.empty() || !contains(text, from)) return text;
    std::string result;
    std::size_t start = 0;
    for (std::size_t at = 0; (at = text.find(from, start)) != std::string::npos; start = at + from.size()) {
        result.append(text, start, at - start).append(to);
    }
    return result.append(text, start);
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

Words split_words(std::string_view text) {
    Words words;
    bool in_word = false;
    char quote = 0;
    for (const char c : text) {
        if (quote == 0 && blanks.find(c) != std::string_view::npos) {
            in_word = false;
            continue;
        }
        if (!in_word) words.emplace_back();
        in_word = true;
        if (quote == 0 && (c == '\'' || c == '"')) {
            quote = c;
        } else if (quote != 0 && c == quote) {
            quote = 0;
        } else {
            words.back() += c;
        }
    }
    if (quote != 0) throw InputError(in_quotes(text) + " has a quote that is never closed");
    return words;
}

std::string shell_quote(std::string_view word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%=";
    if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) return std::string(word);
    return "'" + replace_all(std::string(word), "'", "'\\''") + "'";
}

bool natural_less(std::string_view a, std::string_view b) {
    std::string_view left = a;
    std::string_view right = b;
    while (!left.empty() && !right.empty()) {
        if (is_ascii_digit(left.front()) && is_ascii_digit(right.front())) {
            const std::string_view x = take_digits(left);
            const std::string_view y = take_digits(right);
            if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
        } else if (left.front() != right.front()) {
            return left.substr(0, 1) < right.substr(0, 1);
        } else {
            left.remove_prefix(1);
            right.remove_prefix(1);
        }
    }
    return left.empty() && right.empty() ? a < b : left.empty();
}

std::string suggestion(std::string_view word, const Words& known) {
    constexpr std::size_t longest_word = 100;
    if (word.size() > longest_word) return "";
    const std::string lower = lower_case(word);
    const std::string* best = nullptr;
    std::size_t least = word.size() <= 4 ? 2 : 3;
    for (const std::string& candidate : known) {
        const bool begins = word.size() >= 4 && candidate.starts_with(lower);
        const std::size_t distance = begins ? 1 : edit_distance(lower, lower_case(candidate));
        if (distance < least) {
            least = distance;
            best = &candidate;
        }
    }
    return best != nullptr ? fmt::format("; did you mean {}?", printable_line(*best)) : "";
}

std::string plural(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::size_t character_start(std::string_view text, std::size_t at) {
    const auto continues = [&] { return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80; };
    for (int step = 0; step < 3 && at > 0 && continues(); ++step) --at;
    return at;
}

std::string_view first_bytes(std::string_view text, std::size_t most) {
    return text.substr(0, character_start(text, most));
}

std::string valid_utf8(std::string_view text) {
    std::string result;
    for_each_character(text, [&](int point, std::string_view bytes) { result += point < 0 ? "\uFFFD" : bytes; });
    return result;
}

std::string printable(std::string_view text) {
    return with_escapes(text, is_unsafe);
}

std::string printable_line(std::string_view text) {
    return replace_all(replace_all(printable(text), "\n", "\\n"), "\t", "\\t");
}

std::string revealed(std::string_view text) {
    return with_escapes(text, is_invisible);
}

std::string in_quotes(std::string_view text, std::size_t most) {
    return '"' + printable_line(revealed(first_bytes(text, most))) + (text.size() > most ? "...\"" : "\"");
}

}  // namespace gavel
