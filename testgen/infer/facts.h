#pragma once

#include <set>

#include "testgen/infer/layout.h"

// What held of each item's values in all the samples.
namespace gavel::infer {

using spec::Extent;

// An item against an earlier single one.
struct Relation {
    std::size_t other = 0;
    bool is_in_line = false;  // both are single values on one line
    Extent gap;               // its value less the other's
    Extent gap_to_twice;
    Extent length_gap;  // of a word
    Extent sum_gap;     // of a sequence
    Extent joins_gap;   // of a graph: the edges of a spanning forest, less the other's value
    bool was_equal = false;
};

// An array, or a repeat of one number.
struct SequenceFacts {
    Extent lengths;
    Extent sums;
    Integer rises = 0;  // from one value to the next
    bool sorted = true;
    bool distinct = true;
    Extent less_length;  // each value less the length
    Extent less_index;   // each value less its index, from 0
};

// A table, whose first two columns may be the edges of a graph.
struct TableFacts {
    Extent rows;
    bool distinct = true;
    bool has_vertices = true;
    bool no_loops = true;
    bool simple = true;
    bool simple_if_directed = true;
    bool forest = true;
    bool acyclic_if_directed = true;
};

constexpr std::size_t most_choices = 10;

struct ItemFacts {
    Integer count = 0;
    Integer integers = 0;
    Integer reals = 0;
    Extent decimals;
    Extent values;  // a real's are in units of its last decimal
    Extent lengths;
    std::array<bool, 256> letters{};
    std::set<std::string, std::less<>> words;  // all of them, or one more than most_choices
    std::vector<Relation> relations;
    bool is_count = false;  // of an array or a repeat
    bool is_size = false;   // a count, or the length of a word
    Extent totals;          // of a size, over a whole input
    Extent areas;           // of an array's length or a word's, times the rounds of the repeat that holds only its line
    SequenceFacts sequence;
    TableFacts table;  // in its first item

    bool is_integer() const { return integers == count; }
    const Relation* relation_to(std::size_t other) const;
};

class Facts final : private Observer {
public:
    explicit Facts(Layout layout);

    // The line, from 1, that does not fit the layout. The facts are then of no more use.
    std::optional<std::size_t> add(const Sample& sample);

    const Layout& layout() const { return layout_; }
    const ItemFacts& operator[](std::size_t slot) const { return items_[slot]; }

private:
    void prepare(const Layout& parts, Slots earlier);
    void mark_sizes();
    void line(const Part& line, const Place& place) override;
    void repeat(const Part& repeat, std::size_t first_line, const Place& place) override;

    Layout layout_;
    std::vector<ItemFacts> items_ = std::vector<ItemFacts>(most_slots);
    SlotValues totals_{};
};

}  // namespace gavel::infer
