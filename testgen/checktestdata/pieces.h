#pragma once

#include "testgen/checktestdata/terms.h"

// A script reads a line in pieces, with or without spaces between them. A spec has items, with one space between each
// two.
namespace gavel::ctd {

// NOLINTNEXTLINE(bugprone-exception-escape): its move assignment is the one that the compiler writes.
struct Piece {
    enum class Kind : std::uint8_t { space, choice, number, word };

    Kind kind = Kind::space;
    const Command* command = nullptr;
    std::string name;
    Words words;      // of a choice
    Letters letters;  // of a word
    Term low, high;   // of a number, or of a word's length
    int decimals = 0;
    std::string count;       // of an array
    std::string options;     // what follows its range
    bool is_parent = false;  // it runs from 0 or 1 to the number of the round
};

// No spec can stand for a command.
class Refusal : public std::runtime_error {
public:
    Refusal(const Command& refused, const std::string& cause) : std::runtime_error(cause), command(&refused) {}

    const Command* command;
};

// Valid inputs that the spec will not allow.
struct Omission {
    const Command* command = nullptr;
    std::string what;
};

// Every text that the piece can be, if there are few.
std::optional<Words> words_of(const Piece& piece);
// For INT, FLOAT or FLOATP. A bound that a spec cannot say gives way to the furthest value that it can have.
// `rises` says that no value is below the first. Throws Refusal.
Piece number_piece(const Command& command, Scope& scope, bool rises, std::vector<Omission>& omissions);
// A choice, or else a word that allows more than the pattern does, of up to `longest` letters.
Piece piece_for(const Pattern& pattern, const Command& command, std::size_t longest);
// The same texts, and perhaps more, as a word. Throws Refusal.
Piece as_word(const Piece& piece);
std::size_t longest_match(const Pattern& pattern);

// Pieces with no space between them become one, which has no name.
std::vector<Piece> joined(const std::vector<Piece>& pieces);
std::string item_text(const Piece& piece, std::vector<Omission>& omissions);

}  // namespace gavel::ctd
