#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "checker/support/blob.h"

namespace gavel {

// Where a way of shrinking sends the smaller inputs that it thinks up.
class Shrinker {
public:
    virtual ~Shrinker() = default;

    virtual Blob smallest() const = 0;
    // The index of the first of `count` inputs that is valid and fails as the original did. It is the new smallest.
    virtual std::optional<std::size_t> first_failing(std::size_t count,
                                                     const std::function<Blob(std::size_t)>& input) = 0;
    // Tries the domain's own inputs that come after the original, and keeps the shortest that fails.
    virtual void try_next_inputs(std::uint64_t count) = 0;
    virtual bool has_time() = 0;
    // True for a time-out, where each try costs the whole limit and the least input would only be a borderline one.
    // Once this is asked, an input is tried only if it is about half the size, and few are.
    virtual bool wants_halves_only() = 0;
    virtual void warn(const std::string& message) const = 0;
};

}  // namespace gavel
