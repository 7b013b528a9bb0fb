#include "testgen/infer/bounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace gavel::infer {
namespace {

// What held for this many values is taken for a rule.
constexpr Integer convincing_count = 20;

}  // namespace

std::string short_number(Integer value) {
    const std::string text = std::to_string(value);
    const std::size_t digits = text.find_last_not_of('0') + 1;
    const std::size_t zeros = text.size() - digits;
    return zeros >= 4 && digits <= 2 ? fmt::format("{}e{}", text.substr(0, digits), zeros) : text;
}

std::string offset_from(const std::string& name, Integer offset) {
    return offset == 0 ? name : fmt::format("{}{:+}", name, offset);
}

Integer Bounds::ceiling(Integer seen) const {
    if (fit_ == Fit::as_seen || seen <= 0 || seen > INT64_MAX / 9) return seen;
    Integer unit = 1;
    while (unit <= seen / 10) unit *= 10;
    return (seen + unit - 1) / unit * unit;
}

Range Bounds::constants(const ItemFacts& item) const {
    const Integer low = item.values.low;
    if (fit_ == Fit::as_seen) return {low, item.values.high};
    return {low < 0 ? -ceiling(-low) : std::min<Integer>(low, 1), ceiling(item.values.high)};
}

bool Bounds::is_plausible(const ItemFacts& item, const Relation& relation, bool is_tight) const {
    if (names_[relation.other].empty()) return false;
    const ItemFacts& other = facts_[relation.other];
    if (fit_ == Fit::loose) return is_tight && (item.count >= convincing_count || (other.is_size && !item.is_size));
    return other.is_size || other.count >= convincing_count || (is_tight && item.count >= 3) ||
           (&other + 1 == &item && other.count == item.count && item.count >= 2);
}

// A bound by a value on the same line, such as l <= r, is less often chance than one by a count.
bool Bounds::pairs_with(const Relation& relation) const {
    return relation.is_in_line && !facts_[relation.other].is_size;
}

std::string Bounds::lower(const ItemFacts& item, Integer least) const {
    const Relation* best = nullptr;
    for (const Relation& relation : item.relations) {
        const Integer gap = relation.gap.low;
        if (gap < (item.is_size ? -1 : 0) || !is_plausible(item, relation, gap <= 1)) continue;
        const ItemFacts& other = facts_[relation.other];
        if (other.is_size && !item.is_size && gap > 1) continue;
        // The ranges as seen may imply it, but the reader is going to widen those.
        const bool is_pair = pairs_with(relation);
        if (constants(other).high + (is_pair ? 1 : 0) <= least - std::min<Integer>(gap, 1)) continue;
        if (best == nullptr || std::pair(!is_pair, gap) <= std::pair(!pairs_with(*best), best->gap.low))
            best = &relation;
    }
    if (best == nullptr) return short_number(least);
    const Integer offset = best->gap.low <= 1 ? best->gap.low : 0;
    const std::string bound = offset_from(names_[best->other], offset);
    return constants(facts_[best->other]).low >= least - offset
               ? bound
               : fmt::format("max({}, {})", bound, short_number(least));
}

std::string Bounds::upper(const ItemFacts& item, Integer most) const {
    const auto gap_of = [](const Relation& relation, Integer times) {
        return (times == 1 ? relation.gap : relation.gap_to_twice).high;
    };
    for (const Integer times : {1, 2}) {
        const Relation* best = nullptr;
        for (const Relation& relation : item.relations) {
            const Integer gap = gap_of(relation, times);
            if (gap > 0 || !is_plausible(item, relation, gap >= -1)) continue;
            const Range other = constants(facts_[relation.other]);
            if (times == 2 && (gap < -2 || item.count < convincing_count || other.high > INT32_MAX || other.low < 0))
                continue;
            if (other.low * times > most || (other.low * times == most && (gap < 0 || times == 2))) continue;
            if (best == nullptr ||
                std::pair(pairs_with(relation), gap) > std::pair(pairs_with(*best), gap_of(*best, times)))
                best = &relation;
        }
        if (best == nullptr) continue;
        const Integer gap = gap_of(*best, times);
        const Integer offset = gap == -1 || (gap < 0 && item.values.low == 0) ? -1 : 0;
        const std::string bound = offset_from((times == 2 ? "2*" : "") + names_[best->other], offset);
        const Integer reach = constants(facts_[best->other]).high * times + offset;
        const bool is_reached = reach - reach / 100 <= most || (fit_ == Fit::loose && item.count < convincing_count);
        return is_reached ? bound : fmt::format("min({}, {})", bound, short_number(most));
    }
    return short_number(most);
}

std::string Bounds::of_integer(std::size_t slot) const {
    const ItemFacts& item = facts_[slot];
    const Range range = constants(item);
    return lower(item, range.low) + ".." + upper(item, range.high);
}

std::string Bounds::of_real(std::size_t slot) const {
    const ItemFacts& item = facts_[slot];
    const auto decimals = static_cast<int>(item.decimals.low);
    const auto text = [&](Integer value) {
        std::string digits = spec::format_value(value, decimals);
        digits.erase(digits.find_last_not_of('0') + 1);
        if (digits.ends_with('.')) digits.pop_back();
        return digits;
    };
    const Range range = constants(item);
    return fmt::format("{}..{} decimals {}", text(range.low), text(range.high), decimals);
}

const Relation* Bounds::length_source(std::size_t slot) const {
    const std::vector<Relation>& relations = facts_[slot].relations;
    // A grid's width is the later of two sizes that were always the same.
    const auto found = std::find_if(relations.rbegin(), relations.rend(), [&](const Relation& relation) {
        return !names_[relation.other].empty() && relation.length_gap.is_always(0);
    });
    return found != relations.rend() && facts_[slot].lengths.high > 1 ? &*found : nullptr;
}

std::string Bounds::of_length(std::size_t slot) const {
    if (const Relation* const source = length_source(slot)) return names_[source->other];
    const ItemFacts& item = facts_[slot];
    const bool is_fixed = item.lengths.low == item.lengths.high;
    for (const Relation& relation : item.relations) {
        const Integer gap = relation.length_gap.low;
        const bool follows = relation.length_gap.is_always(gap) && gap >= -2 && gap <= 2;
        if (!is_fixed && follows && !names_[relation.other].empty()) return offset_from(names_[relation.other], gap);
    }
    if (is_fixed && (fit_ == Fit::as_seen || item.count >= convincing_count)) return short_number(item.lengths.low);
    return short_number(fit_ == Fit::loose ? 1 : item.lengths.low) + ".." + short_number(ceiling(item.lengths.high));
}

}  // namespace gavel::infer
