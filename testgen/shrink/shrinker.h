#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "checker/support/blob.h"
#include "testgen/boards/boards.h"
#include "testgen/spec/spec.h"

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

    // The same as first_failing(), but it gives the input itself, and tries none twice.
    template <typename Input, typename TextOf = std::identity>
    std::optional<Input> offer(std::vector<Input> inputs, TextOf text_of = {}) {
        const auto hash_of = [&](const Input& input) { return std::hash<std::string>()(std::invoke(text_of, input)); };
        std::erase_if(inputs, [&](const Input& input) { return !offered_.insert(hash_of(input)).second; });
        if (inputs.empty() || !has_time()) return std::nullopt;
        const std::optional<std::size_t> failing =
            first_failing(inputs.size(), [&](std::size_t at) { return Blob::of(std::invoke(text_of, inputs[at])); });
        if (!failing) return std::nullopt;
        for (std::size_t at = *failing + 1; at < inputs.size(); ++at) offered_.erase(hash_of(inputs[at]));
        return std::move(inputs[*failing]);
    }

private:
    std::unordered_set<std::size_t> offered_;
};

// Offers ever smaller inputs that the spec accepts. Of two inputs, the smaller has fewer values, or else values nearer
// to 0 in all, or else the first value that is nearer. It offers none if the spec does not accept the failure.
void shrink_by_spec(const spec::Spec& spec, Shrinker& shrinker);
// Offers boards ever nearer the goal. One with a solution is nearer than any without.
void shrink_board(const Boards& boards, Shrinker& shrinker);
// For inputs whose shape is not known. Tries the domain's next inputs. With a validator to tell which are valid, it
// then offers ever smaller edits of the text.
void shrink_text(Shrinker& shrinker, bool has_validator);

}  // namespace gavel
