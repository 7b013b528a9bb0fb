#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "testgen/spec/record.h"

namespace gavel::spec {

struct Fault {
    std::size_t line = 0;
    std::size_t column = 0;
    std::string message;  // the value and the rule

    static Fault at(std::string_view input, std::size_t offset, std::string message);
    std::string describe() const;  // "line 2, column 5: ..."
};

// By node: the least and the greatest value of a number, or length of a word. Empty where there was none.
using Seen = std::vector<Extent>;

void add_seen(Seen& all, const Seen& more);

// Reads strictly: single spaces, LF after each line, numbers in their one plain form, and nothing more at the end.
// If the input is valid, `record` gets its values and `seen` grows to hold them.
std::optional<Fault> read_input(const Spec& spec, std::string_view input, Record* record = nullptr,
                                Seen* seen = nullptr);

// With single spaces between values, LF after each line, and no empty line first.
std::string tidied(std::string_view input);
// For a test that a person saved. It may differ from a valid one in blanks, line ends, and empty lines at either end.
std::optional<Fault> read_loosely(const Spec& spec, std::string_view input, Record* record = nullptr,
                                  Seen* seen = nullptr);

// The least or greatest value that a name can have.
struct Bound {
    std::string name;  // "n", "len(s)"
    std::string value;
    bool reached = false;
    bool is_upper = false;
};

// A name has each value once, which is reached if any of its uses reaches it. Returns its index.
std::size_t add_bound(std::vector<Bound>& bounds, const Bound& bound);

std::vector<Bound> bounds_of(const Spec& spec, const Seen& seen);

}  // namespace gavel::spec
