#pragma once

#include <set>

#include "testgen/infer/reading.h"

// What the samples show, and how bold it is to go past each thing that they show.
namespace gavel::infer {

// Each step allows all that the steps before it do, and is less likely to keep to the statement.
using Step = std::uint8_t;

namespace step {
constexpr Step seen = 0;
constexpr Step next = 1;
constexpr Step round = 2;
constexpr Step hundreds = 3;
constexpr Step thousands = 4;
constexpr Step large = 5;
constexpr Step huge = 6;
constexpr Step doubtful = 7;
constexpr Step never = 8;
}  // namespace step

using LetterSteps = std::array<Step, 256>;

struct SeenItem {
    std::string name;
    std::size_t line = 0;  // the first slot of its line
    bool is_word = false;
    bool is_size = false;
    bool in_array = false;
    bool recurs = false;  // it is in an array or a repeat
    int decimals = 0;     // a real's values are in units of the last
    bool trims_zeros = false;
    Integer count = 0;
    Words examples;
    std::array<Range, step::never> ranges{};    // of a number, or of a word's length, at each step
    std::set<std::string, std::less<>> tokens;  // if it seems to have only these
    Step other_tokens = step::seen;
    std::set<std::string, std::less<>> marks;  // words that stand in place of a number, or the empty word
    std::vector<LetterSteps> letters;          // for all of a word, or for each place in it

    // The number, or the length of the word; no_integer for a mark, and for a token of another type.
    Integer measure(const Cell& cell) const;
    std::string text_of(Integer value) const;
    Step step_of(Integer measure) const;
    const LetterSteps& letters_at(std::size_t place) const { return letters[std::min(place, letters.size() - 1)]; }
};

// Something that held in every sample. It speaks of an item's measures, and of the latest one of another item.
struct Rule {
    enum class Kind : std::uint8_t {
        at_most,   // other + number
        at_least,  // other + number
        unequal,   // to other
        in_area,   // at most other times the item after it
        parity,    // number
        distinct,
        sum_at_most,   // other
        sum_at_least,  // other
        rows_differ,   // from the item `other` up to this one
        edges_differ,  // other and this one, either way round
        connected,     // the same edges, on as many vertices as the item `number` says
        letter_count,  // the letter `other` comes `number` times in an input
        no_leading_zero,
    };

    Kind kind = Kind::at_most;
    std::size_t slot = 0;
    std::size_t other = 0;
    Integer number = 0;
    Step broken_at = step::never;

    // It compares with the row or the element before.
    bool looks_back() const { return kind <= Kind::at_least && other >= slot; }
};

// How a rule fared.
struct Outcome {
    bool is_broken = false;
    Integer trials = 0;
    Integer ties = 0;   // trials in which a bound was met exactly
    Integer nears = 0;  // and those that came to half of it
    double pairs = 0;   // of values that had to differ
};

// Of the values on one line, such as l <= r. A validator can tell whether an input that breaks one is valid.
enum class Orders : std::uint8_t { kept, may_break };

struct Seen {
    // There must be a sample.
    Seen(const std::vector<Sample>& samples, const std::shared_ptr<const Notation>& notation,
         Orders orders = Orders::kept);

    Format format;
    std::string draft;  // a spec with the ranges as seen, in which the items have their names; it may be empty
    std::vector<SeenItem> items;
    std::vector<Rule> rules;
    std::vector<Reading> examples;  // the smallest samples
};

// Adds to the outcome of each rule.
void try_rules(const std::vector<SeenItem>& items, const std::vector<Rule>& rules, const Cells& cells,
               std::vector<Outcome>& outcomes);
// Those that hold in all the readings. The items need their types, and their ranges as seen.
std::vector<Rule> find_rules(const std::vector<SeenItem>& items, const std::vector<Reading>& readings);

}  // namespace gavel::infer
