#pragma once

#include "checker/support/random.h"
#include "testgen/spec/record.h"

namespace gavel::spec {

// The input of a record, which may have been edited. A value that no longer fits is moved to the nearest that does,
// and one that is missing is the simplest. Nothing if no valid input comes of it.
std::optional<std::string> replay(const Spec& spec, const Record& record);

// Takes `count` away from the size that `size` holds, and with it that many elements, rounds or vertices, from the one
// at `from` on, out of all that it counts. Numbers that point into those follow them.
void cut(const Spec& spec, Record& record, Record::Entry& size, Integer from, Integer count);

// Whether cut() applies to it: a size, or a word whose length is free.
bool can_cut(const Spec& spec, const Record::Entry& entry);
Integer size_in(const Spec& spec, const Record::Entry& entry);

// An input like the record's, with no size past the cap and a few changes at random.
std::optional<std::string> vary(const Spec& spec, Record record, Integer size_cap, Random& random);

}  // namespace gavel::spec
