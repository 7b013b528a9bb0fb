#include "testgen/checktestdata/regex.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>

#include "testgen/checktestdata/checktestdata.h"
#include "testgen/checktestdata/value.h"

namespace gavel::ctd {
namespace {

// Scripts use POSIX's syntax, where RE2 has another for brackets, escapes and stacked repeats.
class PatternParser {
public:
    explicit PatternParser(std::string_view text) : rest_(text) {}

    Pattern whole() {
        Pattern pattern = choice(0);
        if (!rest_.empty()) fail("has a ) that closes nothing");
        return pattern;
    }

private:
    [[noreturn]] static void fail(std::string_view cause) { throw Mismatch(fmt::format("the regex {}", cause)); }

    static void check_depth(std::size_t depth) {
        if (depth > deepest_nesting)
            throw OverLimit(fmt::format("a regex may be nested {} deep at most", deepest_nesting));
    }

    static Pattern unwrapped(Pattern list) {
        return list.parts.size() == 1 ? std::move(list.parts.front()) : std::move(list);
    }

    bool accept(std::string_view text) {
        if (!rest_.starts_with(text)) return false;
        rest_.remove_prefix(text.size());
        return true;
    }

    unsigned char take() {
        if (rest_.empty()) fail("ends within a bracket or after a backslash");
        const char letter = rest_.front();
        rest_.remove_prefix(1);
        return static_cast<unsigned char>(letter);
    }

    Pattern choice(std::size_t depth) {
        check_depth(depth);
        Pattern all{.kind = Pattern::Kind::choice};
        do {
            Pattern sequence;
            while (!rest_.empty() && rest_.front() != '|' && rest_.front() != ')')
                sequence.parts.push_back(repeated(depth));
            all.parts.push_back(unwrapped(std::move(sequence)));
        } while (accept("|"));
        Pattern letter{.kind = Pattern::Kind::letter};
        for (const Pattern& part : all.parts) {
            if (part.kind != Pattern::Kind::letter) return unwrapped(std::move(all));
            letter.letters |= part.letters;
        }
        return letter;
    }

    std::size_t count() {
        std::uint32_t number = 0;
        const auto read = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
        if (read.ec != std::errc()) fail("needs a count after {, as in {3} or {1,10}");
        rest_.remove_prefix(static_cast<std::size_t>(read.ptr - rest_.data()));
        return number;
    }

    Pattern repeated(std::size_t depth) {
        Pattern pattern = atom(depth);
        for (std::size_t stacked = 0; !rest_.empty() && contains("*+?{", rest_.substr(0, 1)); ++stacked) {
            if (stacked == 4) throw OverLimit("a regex may have at most 4 repeat marks in a row");
            const unsigned char mark = take();
            Pattern repeat{.kind = Pattern::Kind::repeat,
                           .least = mark == '+' ? 1U : 0U,
                           .most = mark == '?' ? 1 : Pattern::unbounded};
            if (mark == '{') {
                repeat.least = count();
                repeat.most = !accept(",") ? repeat.least : rest_.starts_with('}') ? Pattern::unbounded : count();
                if (!accept("}") || repeat.least > repeat.most) fail("needs counts that rise, as in {1,10}");
            }
            repeat.parts.push_back(std::move(pattern));
            pattern = std::move(repeat);
        }
        return pattern;
    }

    Pattern atom(std::size_t depth) {
        if (accept("^")) return {.kind = Pattern::Kind::start};
        if (accept("$")) return {.kind = Pattern::Kind::end};
        if (accept(".")) return {Pattern::Kind::letter, ~Letters()};
        if (accept("[")) return {Pattern::Kind::letter, bracket()};
        if (accept("(")) {
            Pattern inner = choice(depth + 1);
            if (!accept(")")) fail("has a ( that is never closed");
            return inner;
        }
        if (contains("*+?{", rest_.substr(0, 1))) fail(fmt::format("has nothing before {} to repeat", rest_.front()));
        const bool escaped = accept("\\");
        const unsigned char letter = take();
        if (escaped && named_class("alnum")[letter]) {
            fail(fmt::format("has \\{}, which POSIX does not define; write a class, such as [0-9]",
                             static_cast<char>(letter)));
        }
        return {Pattern::Kind::letter, Letters().set(letter)};
    }

    static Letters named_class(std::string_view name) {
        RE2::Options options(RE2::Quiet);
        options.set_encoding(RE2::Options::EncodingLatin1);
        const RE2 member(fmt::format("[[:{}:]]", name), options);
        if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz") != std::string_view::npos ||
            !member.ok()) {
            fail("has the unknown class " + in_quotes(name));
        }
        Letters letters;
        for (std::size_t letter = 0; letter < 128; ++letter)
            letters[letter] = RE2::FullMatch(std::string(1, static_cast<char>(letter)), member);
        return letters;
    }

    unsigned char bracketed_letter() {
        if (!accept("[.") && !accept("[=")) return take();
        const unsigned char letter = take();
        if (!accept(".]") && !accept("=]")) fail("may have only one letter within [. .] or [= =]");
        return letter;
    }

    Letters bracket() {
        const bool inverted = accept("^");
        Letters letters;
        do {
            if (accept("[:")) {
                const std::size_t end = rest_.find(":]");
                if (end == std::string_view::npos) fail("has a [: that is never closed");
                letters |= named_class(rest_.substr(0, end));
                rest_.remove_prefix(end + 2);
                continue;
            }
            const std::size_t first = bracketed_letter();
            const std::size_t last = !rest_.starts_with("-]") && accept("-") ? bracketed_letter() : first;
            if (first > last) fail("has a range of letters that goes downwards");
            for (std::size_t letter = first; letter <= last; ++letter) letters.set(letter);
        } while (!accept("]"));
        return inverted ? ~letters : letters;
    }

    std::string_view rest_;
};

[[noreturn]] void refuse_large_regex() {
    throw OverLimit("the regex is too large once its counts are written out");
}

struct Re2Text {
    std::string text;
    std::size_t rounds = 1;  // the greatest product of nested counts, which RE2 keeps to 1,000

    void append(std::string_view more) {
        text += more;
        if (text.size() > mebibytes(1).count) refuse_large_regex();
    }
};

std::string re2_class(const Letters& letters) {
    if (letters.none()) return "[^\\x00-\\xff]";
    std::string text = "[";
    for (std::size_t letter = 0; letter < letters.size(); ++letter) {
        if (!letters[letter]) continue;
        const std::size_t first = letter;
        while (letter + 1 < letters.size() && letters[letter + 1]) ++letter;
        text += fmt::format("\\x{:02x}-\\x{:02x}", first, letter);
    }
    return text + "]";
}

// A greater count than RE2 takes is written in steps, in such a way that each length matches in one way only.
Re2Text re2_repeat(const Re2Text& inner, std::size_t least, std::size_t most) {
    const std::size_t step = 1000 / inner.rounds;
    Re2Text all{"", inner.rounds * std::clamp<std::size_t>(most == Pattern::unbounded ? least : most, 1, step)};
    const auto add = [&](std::size_t from, std::size_t to) {
        all.append(fmt::format("(?:{}){{{},{}}}", inner.text, from, to));
    };
    for (std::size_t left = least; left > 0; left -= std::min(left, step))
        add(std::min(left, step), std::min(left, step));
    if (most == Pattern::unbounded) {
        all.append("(?:" + inner.text + ")*");
        return all;
    }
    std::size_t spare = most - least;
    std::size_t open = 0;
    for (; spare > step; spare -= step, ++open) {
        all.append("(?:");
        add(step, step);
    }
    if (spare > 0) add(0, spare);
    for (; open > 0; --open) {
        all.append("|");
        add(0, step - 1);
        all.append(")");
    }
    return all;
}

Re2Text re2_text(const Pattern& pattern) {
    if (pattern.kind == Pattern::Kind::letter) return {re2_class(pattern.letters)};
    if (pattern.kind == Pattern::Kind::start) return {"\\A"};
    if (pattern.kind == Pattern::Kind::end) return {"\\z"};
    if (pattern.kind == Pattern::Kind::repeat)
        return re2_repeat(re2_text(pattern.parts.front()), pattern.least, pattern.most);
    Re2Text all{"(?:"};
    for (const Pattern& part : pattern.parts) {
        const Re2Text one = re2_text(part);
        if (pattern.kind == Pattern::Kind::choice && &part != pattern.parts.data()) all.append("|");
        all.append(one.text);
        all.rounds = std::max(all.rounds, one.rounds);
    }
    all.append(")");
    return all;
}

bool has_choice(const Pattern& pattern) {
    return pattern.kind == Pattern::Kind::choice || std::ranges::any_of(pattern.parts, has_choice);
}

}  // namespace

Regex::Regex(std::string_view text) {
    if (text.size() > largest_script.count) refuse_large_regex();
    pattern_ = PatternParser(text).whole();
    // The usual pattern, as in [a-z]{1,1000000}, would need a state for each letter.
    if (pattern_.kind == Pattern::Kind::repeat && pattern_.parts.front().kind == Pattern::Kind::letter) return;
    RE2::Options options(RE2::Quiet);
    options.set_encoding(RE2::Options::EncodingLatin1);
    // The checktestdata program takes the longest of a choice, but its repeats take all they can and stop at any match.
    options.set_longest_match(has_choice(pattern_));
    options.set_max_mem(static_cast<std::int64_t>(mebibytes(64).count));
    automaton_ = std::make_shared<const RE2>(re2_text(pattern_).text, options);
    if (!automaton_->ok()) refuse_large_regex();
}

std::optional<std::size_t> Regex::match(std::string_view text) const {
    if (automaton_) {
        re2::StringPiece found;
        if (!automaton_->Match({text.data(), text.size()}, 0, text.size(), RE2::ANCHOR_START, &found, 1))
            return std::nullopt;
        return found.size();
    }
    const Letters& letters = pattern_.parts.front().letters;
    const std::size_t most = std::min(pattern_.most, text.size());
    std::size_t length = 0;
    while (length < most && letters[static_cast<unsigned char>(text[length])]) ++length;
    return length >= pattern_.least ? std::optional(length) : std::nullopt;
}

}  // namespace gavel::ctd
