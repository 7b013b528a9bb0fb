#include "testgen/infer/shape.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "testgen/infer/seen.h"
#include "testgen/infer/stored_inputs.h"

namespace gavel::infer {

ShapeCheck shape_of(const Problem& problem, const Blob* original) {
    constexpr Bytes largest_studied = kibibytes(512);
    if (problem.rules.function) return nullptr;
    std::vector<Sample> samples;
    for (const StoredInput& input : some_of(stored_inputs(problem))) {
        if (samples.empty() || input.size <= largest_studied) samples.emplace_back(input.read());
    }
    if (std::ranges::none_of(samples, [](const Sample& each) { return each.has_tokens_from(0); })) return nullptr;
    if (original != nullptr && original->size() <= largest_studied) samples.emplace_back(original->text());
    const auto seen = std::make_shared<Seen>(samples, nullptr);
    std::erase_if(seen->rules, [&](const Rule& rule) {
        return !seen->items[rule.slot].is_word || rule.kind > Rule::Kind::at_least || rule.broken_at != step::never;
    });
    const ShapeCheck fits = [seen](const Blob& input) {
        const std::optional<Reading> reading = seen->format.read(input.text());
        std::vector<Outcome> outcomes;
        if (reading) try_rules(seen->items, seen->rules, reading->cells, outcomes);
        return reading && std::ranges::none_of(outcomes, &Outcome::is_broken);
    };
    return original == nullptr || fits(*original) ? fits : nullptr;
}

}  // namespace gavel::infer
