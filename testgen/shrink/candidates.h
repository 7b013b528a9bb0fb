#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace gavel {

// How a way of shrinking, which only thinks up inputs, has them tried.
template <typename Input>
struct Candidates {
    // The index of the first that is valid and fails as the original did. That one is the new smallest.
    std::function<std::optional<std::size_t>(const std::vector<Input>&)> first_failing;
    std::function<bool()> has_time;
};

}  // namespace gavel
