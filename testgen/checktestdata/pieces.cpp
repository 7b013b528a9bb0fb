#include "testgen/checktestdata/pieces.h"

#include <fmt/core.h>

#include <algorithm>

namespace gavel::ctd {
namespace {

constexpr std::size_t most_choices = 1500;

std::optional<Words> all_pairs(const std::optional<Words>& firsts, const std::optional<Words>& seconds) {
    if (!firsts || !seconds || firsts->size() * seconds->size() > most_choices) return std::nullopt;
    Words pairs;
    for (const std::string& first : *firsts) {
        for (const std::string& second : *seconds) pairs.push_back(first + second);
    }
    return pairs;
}

std::optional<Words> all_matches(const Pattern& pattern) {
    std::optional<Words> words = Words{""};
    if (pattern.kind == Pattern::Kind::sequence) {
        for (const Pattern& part : pattern.parts) words = all_pairs(words, all_matches(part));
        return words;
    }
    if (pattern.kind == Pattern::Kind::start || pattern.kind == Pattern::Kind::end) return words;
    Words all;
    for (std::size_t letter = 0; letter < pattern.letters.size(); ++letter) {
        if (pattern.letters[letter]) all.emplace_back(1, static_cast<char>(letter));
    }
    for (const Pattern& part : pattern.parts) {
        const std::optional<Words> own = all_matches(part);
        if (!own || pattern.most > 10) return std::nullopt;
        if (pattern.kind == Pattern::Kind::choice) all.insert(all.end(), own->begin(), own->end());
        for (std::size_t rounds = 0; pattern.kind == Pattern::Kind::repeat && rounds <= pattern.most; ++rounds) {
            if (rounds > 0) words = all_pairs(words, own);
            if (!words) return std::nullopt;
            if (rounds >= pattern.least) all.insert(all.end(), words->begin(), words->end());
        }
        if (all.size() > most_choices) return std::nullopt;
    }
    return all;
}

struct Outline {
    Letters letters;
    std::size_t least = 0;
    std::size_t most = 0;
};

std::size_t capped_length(__uint128_t length) {
    return length > INT32_MAX ? Pattern::unbounded : static_cast<std::size_t>(length);
}

Outline outline_of(const Pattern& pattern) {
    if (pattern.kind == Pattern::Kind::letter) return {pattern.letters, 1, 1};
    const bool chooses = pattern.kind == Pattern::Kind::choice;
    Outline all{.least = chooses ? Pattern::unbounded : 0};
    for (const Pattern& part : pattern.parts) {
        const Outline one = outline_of(part);
        all.letters |= one.letters;
        all.least = chooses ? std::min(all.least, one.least) : capped_length(__uint128_t{all.least} + one.least);
        all.most = chooses ? std::max(all.most, one.most) : capped_length(__uint128_t{all.most} + one.most);
    }
    if (pattern.kind != Pattern::Kind::repeat) return all;
    return {all.letters, capped_length(__uint128_t{all.least} * pattern.least),
            capped_length(__uint128_t{all.most} * pattern.most)};
}

Piece word_piece(const Command* command, const Outline& outline) {
    return {.kind = Piece::Kind::word,
            .command = command,
            .letters = outline.letters,
            .low = constant_term(static_cast<long>(outline.least)),
            .high = constant_term(static_cast<long>(outline.most))};
}

Piece glued(const Piece& first, const Piece& second) {
    if (std::optional<Words> words = all_pairs(words_of(first), words_of(second))) {
        return {.kind = Piece::Kind::choice, .command = first.command, .words = std::move(*words)};
    }
    Piece word = as_word(first);
    const Piece more = as_word(second);
    word.name.clear();
    word.letters |= more.letters;
    word.low = Scope().combined(Op::add, word.low, more.low);
    word.high = Scope().combined(Op::add, word.high, more.high);
    return word;
}

std::string word_text(const Piece& piece, std::vector<Omission>& omissions) {
    const std::string alphabet = spec::format_alphabet(piece.letters);
    if (alphabet.empty())
        throw Refusal(*piece.command, "a word needs letters of ASCII other than spaces and double quotes");
    for (std::size_t letter = 0; letter < piece.letters.size(); ++letter) {
        if (!piece.letters[letter] || spec::can_be_spelled(letter)) continue;
        omissions.push_back({piece.command, "spaces, double quotes and letters outside printable ASCII"});
        break;
    }
    const std::string lengths =
        piece.low.text == piece.high.text ? piece.low.text : piece.low.text + ".." + piece.high.text;
    return fmt::format("{}[{}] of \"{}\"", piece.name, lengths, alphabet);
}

Words quoted_choices(const Piece& piece, std::vector<Omission>& omissions) {
    Words quoted;
    for (const std::string& word : piece.words) {
        if (!word.empty() && std::ranges::all_of(word, spec::can_be_spelled)) quoted.push_back('"' + word + '"');
    }
    if (quoted.empty())
        throw Refusal(*piece.command, "a text needs letters of ASCII other than spaces and double quotes");
    if (quoted.size() < piece.words.size())
        omissions.push_back({piece.command, "texts that are not one word of printable ASCII"});
    std::ranges::sort(quoted, natural_less);
    quoted.erase(std::unique(quoted.begin(), quoted.end()), quoted.end());
    return quoted;
}

}  // namespace

std::optional<Words> words_of(const Piece& piece) {
    if (!piece.count.empty()) return std::nullopt;
    if (piece.kind == Piece::Kind::choice) return piece.words;
    if (piece.kind != Piece::Kind::number || piece.decimals > 0 || !piece.low.constant || !piece.high.constant)
        return std::nullopt;
    const mpz_class high = integer_of(*piece.high.constant);
    mpz_class number = integer_of(*piece.low.constant);
    if (high - number >= most_choices) return std::nullopt;
    Words words;
    for (; number <= high; ++number) words.push_back(number.get_str());
    return words;
}

std::size_t longest_match(const Pattern& pattern) {
    return outline_of(pattern).most;
}

Piece piece_for(const Pattern& pattern, const Command& command, std::size_t longest) {
    const bool is_run = pattern.kind == Pattern::Kind::repeat && pattern.parts.front().kind == Pattern::Kind::letter;
    std::optional<Words> words = all_matches(pattern);
    if (words && (!is_run || words->size() <= 16))
        return {.kind = Piece::Kind::choice, .command = &command, .words = std::move(*words)};
    Outline outline = outline_of(pattern);
    if (outline.least == Pattern::unbounded) throw Refusal(command, "its shortest match is too long");
    outline.most = std::min(outline.most, std::max(outline.least, longest));
    return word_piece(&command, outline);
}

Piece as_word(const Piece& piece) {
    if (piece.kind == Piece::Kind::word) return piece;
    const std::optional<Words> words = words_of(piece);
    if (!words || words->empty())
        throw Refusal(*piece.command, "only a few small integers can have other text directly beside them");
    Outline outline{.least = Pattern::unbounded};
    for (const std::string& word : *words) {
        for (const char letter : word) outline.letters.set(static_cast<unsigned char>(letter));
        outline = {outline.letters, std::min(outline.least, word.size()), std::max(outline.most, word.size())};
    }
    return word_piece(piece.command, outline);
}

std::vector<Piece> joined(const std::vector<Piece>& pieces) {
    std::vector<Piece> all;
    for (const Piece& piece : pieces) {
        if (all.empty() || piece.kind == Piece::Kind::space || all.back().kind == Piece::Kind::space) {
            all.push_back(piece);
        } else {
            all.back() = glued(all.back(), piece);
        }
    }
    return all;
}

std::string item_text(const Piece& piece, std::vector<Omission>& omissions) {
    if (piece.kind == Piece::Kind::word) return word_text(piece, omissions);
    const std::string head = piece.count.empty() ? piece.name : fmt::format("{}[{}]", piece.name, piece.count);
    if (piece.kind == Piece::Kind::choice) {
        const Words quoted = quoted_choices(piece, omissions);
        if (quoted.size() == 1 && piece.count.empty()) return quoted.front();
        return fmt::format("{} in {{{}}}{}", head, join(quoted, ", "), piece.options);
    }
    if (piece.is_parent && !piece.count.empty())
        return fmt::format("{}[{} + 1] parents from {}", piece.name, piece.count, piece.low.text);
    const std::string decimals = piece.decimals > 0 ? fmt::format(" decimals {}", piece.decimals) : "";
    return fmt::format("{} in {}..{}{}{}", head, piece.low.text, piece.high.text, decimals, piece.options);
}

}  // namespace gavel::ctd
