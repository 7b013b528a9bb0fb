#pragma once

#include <functional>
#include <optional>
#include <string>

#include "checker/support/blob.h"
#include "checker/support/random.h"

// Many mistakes show only where a value crosses some line, such as in `a >= 1000`, and random values are seldom there.
namespace gavel::strength {

// One whole number of an input, and the text around it. With another number the input may be invalid.
struct Slot {
    std::string before;
    std::int64_t value = 0;
    std::string after;

    Blob with(std::int64_t other) const { return Blob::of(before + std::to_string(other) + after); }
};

std::optional<Slot> any_slot(const Blob& input, Random& random);

// The answer to an input, or nothing if it is invalid or has none.
using AnswerOf = std::function<std::optional<std::string>(const Blob&)>;

// Two inputs like this one, with different answers, in which one number differs by 1. Rounding errors and loops that
// end a step early show there. Empty if the number that it picks does not lead to such a pair.
std::vector<Blob> step_in_answer(const Blob& input, const AnswerOf& answer_of, Random& random);

}  // namespace gavel::strength
