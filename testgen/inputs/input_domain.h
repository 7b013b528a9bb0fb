#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "checker/support/blob.h"
#include "checker/support/text.h"
#include "testgen/shrink/shrinker.h"

namespace gavel {

// What a report says of one input.
struct InputNotes {
    std::string origin;
    Words solution;  // the boards of a shortest one
};

// A family of inputs, numbered from 0 by a seed. Plans and stress tests see no more than this of where inputs come
// from. Threads share one.
class InputDomain {
public:
    virtual ~InputDomain() = default;

    // A valid input. Throws JudgeError if it cannot be made.
    virtual Blob make(std::uint64_t number) const = 0;
    // Why an input is invalid, or nothing.
    virtual std::optional<std::string> reject(const Blob& input) const = 0;
    virtual void shrink(Shrinker& shrinker) const = 0;
    // How many inputs there are, if they can all be listed. Then none comes twice.
    virtual std::optional<std::uint64_t> count() const { return std::nullopt; }

    // The kinds of input that it draws from, and the kind of one.
    virtual Words classes() const = 0;
    virtual std::size_t class_of(std::uint64_t number) const = 0;
    // Where an input comes from: "distance 15", "gen.py 17".
    virtual std::string origin(std::uint64_t number) const = 0;
    // The --seed that gives it again.
    virtual std::uint64_t seed_of(std::uint64_t number) const = 0;
    // What its inputs are called: "board".
    virtual std::string noun() const { return "input"; }
    // A part of a file name for it.
    virtual std::string label(std::uint64_t /*number*/) const { return "case"; }
    // For an input that was shrunk from the one with this number.
    virtual InputNotes notes_on(const Blob& /*input*/, std::uint64_t number) const { return {origin(number), {}}; }

    // Whether a program makes the inputs, which may then ignore its seed.
    virtual bool comes_from_a_program() const { return false; }
    // Whether its inputs grow to the problem's full size, which a brute force cannot answer.
    virtual bool grows() const { return false; }
    // The bounds that no input made so far has reached: "n = 200000".
    virtual Words unreached_bounds() const { return {}; }
    // How large an input is: "n = 10, m = 3".
    virtual std::string size_of(const Blob& input) const { return format_size(input.size()); }
    // A valid input that is like this one, if it knows a way to make one. `number` picks among them.
    virtual std::optional<Blob> vary(const Blob& /*input*/, std::uint64_t /*number*/) const { return std::nullopt; }
};

}  // namespace gavel
