#pragma once

#include <memory>

#include "testgen/infer/notation.h"

// An input as a row of tokens, each of which knows its item.
namespace gavel::infer {

constexpr std::size_t no_slot = most_slots;
constexpr std::size_t no_cell = SIZE_MAX;

struct Cell {
    std::size_t slot = no_slot;  // none for the end of a line, and for the lead of a query
    std::string text;
    Integer value = no_integer;
    std::size_t index = 0;  // in its array, or among the item's values in the repeat around it

    bool ends_line() const { return text == "\n"; }
};

using Cells = std::vector<Cell>;

// An array or a repeat, whose length is that of one earlier cell.
struct Counted {
    std::size_t counter = 0;
    std::vector<std::size_t> starts;  // the first cell of each round, and then the end
};

struct Reading {
    Cells cells;
    std::vector<Counted> counted;
};

// A layout that fits any samples. Where they lack the counts for one, it has counts that are not written.
class Format {
public:
    // There must be a sample. With a notation, it reads and writes the inputs of that.
    Format(const std::vector<Sample>& samples, std::shared_ptr<const Notation> notation);

    const Layout& layout() const { return layout_; }
    bool hides_counts() const { return counts_lines_ || counts_tokens_; }
    // "the number of lines" for a count that is not written, and otherwise nothing.
    std::string hidden_name(std::size_t slot) const;
    // Nothing if the input is not laid out so.
    std::optional<Reading> read(std::string_view input) const;
    // Empty if they are no input of the notation.
    std::string write(const Cells& cells) const;

private:
    Sample with_counts(const Sample& sample) const;
    bool fit(const std::vector<Sample>& samples);

    std::shared_ptr<const Notation> notation_;
    Layout layout_;
    bool counts_lines_ = false;   // on a line before the first
    bool counts_tokens_ = false;  // at the start of each line
};

// Calls `visit(line, repeat)` for each line of a layout, with the repeat around it or null.
void for_each_line(const Layout& parts, const auto& visit, const Part* repeat = nullptr) {
    for (const Part& part : parts) {
        if (part.kind == Part::Kind::line) {
            visit(part, repeat);
        } else {
            for_each_line(part.parts, visit, part.kind == Part::Kind::repeat ? &part : repeat);
        }
    }
}

}  // namespace gavel::infer
