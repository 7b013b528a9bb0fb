#include "testgen/infer/facts.h"

#include <algorithm>
#include <utility>

#include "testgen/spec/edges.h"

namespace gavel::infer {
namespace {

using Edges = std::vector<spec::Edge>;

Integer clamped(__int128_t value) {
    return value > INT64_MAX ? INT64_MAX : value < INT64_MIN ? INT64_MIN : static_cast<Integer>(value);
}

template <typename Item>
bool all_differ(std::vector<Item> items) {
    std::sort(items.begin(), items.end());
    return std::adjacent_find(items.begin(), items.end()) == items.end();
}

void note_tokens(ItemFacts& item, std::span<const Token> tokens, const Place& place) {
    if (tokens.empty()) return;
    Extent values;
    Extent lengths;
    for (const Token& token : tokens) {
        const std::string_view text = place.sample->text_of(token);
        lengths.add(token.size);
        for (const char letter : text) item.letters[static_cast<unsigned char>(letter)] = true;
        if (item.words.size() <= most_choices && !item.words.contains(text)) item.words.emplace(text);
        if (token.value != no_integer) {
            ++item.integers;
            values.add(token.value);
        } else if (const std::optional<Real> real = as_real(text)) {
            ++item.reals;
            item.decimals.add(real->decimals);
            item.values.add(real->value);
        }
    }
    item.count += std::ssize(tokens);
    for (const Integer length : {lengths.low, lengths.high}) {
        item.lengths.add(length);
        for (Relation& relation : item.relations)
            relation.length_gap.add(clamped(__int128_t{length} - place.values[relation.other]));
        if (lengths.low == lengths.high) break;
    }
    if (values.empty()) return;
    for (const Integer value : {values.low, values.high}) {
        item.values.add(value);
        for (Relation& relation : item.relations) {
            const __int128_t other = place.values[relation.other];
            relation.gap.add(clamped(value - other));
            relation.gap_to_twice.add(clamped(value - 2 * other));
            relation.was_equal |= value == other;
        }
        if (values.low == values.high) break;
    }
}

void note_sequence(ItemFacts& item, const Values& values, const Place& place) {
    SequenceFacts& facts = item.sequence;
    facts.lengths.add(std::ssize(values));
    if (!item.is_integer()) return;
    __int128_t sum = 0;
    Integer index = 0;
    Integer last = values.empty() ? 0 : values[0];
    const Integer length = std::ssize(values);
    for (const Integer value : values) {
        sum += value;
        facts.rises += value > last ? 1 : 0;
        facts.sorted &= value >= std::exchange(last, value);
        facts.less_length.add(clamped(__int128_t{value} - length));
        facts.less_index.add(clamped(__int128_t{value} - index++));
    }
    facts.distinct = facts.distinct && all_differ(values);
    facts.sums.add(clamped(sum));
    for (Relation& relation : item.relations) relation.sum_gap.add(clamped(sum - place.values[relation.other]));
}

void note_graph(ItemFacts& item, Edges edges, const Place& place) {
    TableFacts& facts = item.table;
    Extent labels;
    labels.add(0);
    for (const auto& [from, to] : edges) {
        labels.add(from);
        labels.add(to);
        facts.no_loops &= from != to;
    }
    facts.has_vertices &= labels.low == 0 && labels.high <= spec::most_made_values;
    if (!facts.has_vertices) return;
    spec::Components components(labels.high + 1, std::ssize(edges));
    Integer joins = 0;  // the edges of a spanning forest
    for (const auto& [from, to] : edges) joins += components.join(from, to) ? 1 : 0;
    for (Relation& relation : item.relations)
        relation.joins_gap.add(clamped(__int128_t{joins} - place.values[relation.other]));
    if (joins == std::ssize(edges)) return;
    facts.forest = false;
    facts.acyclic_if_directed = facts.acyclic_if_directed && !spec::has_directed_cycle(edges);
    facts.simple_if_directed = facts.simple_if_directed && all_differ(edges);
    for (auto& [from, to] : edges) {
        if (from > to) std::swap(from, to);
    }
    facts.simple = facts.simple && all_differ(std::move(edges));
}

}  // namespace

const Relation* ItemFacts::relation_to(std::size_t other) const {
    const auto found = std::ranges::find(relations, other, &Relation::other);
    return found != relations.end() ? &*found : nullptr;
}

Facts::Facts(Layout layout) : layout_(std::move(layout)) {
    prepare(layout_, {});
}

void Facts::prepare(const Layout& parts, Slots earlier) {
    for (const Part& part : parts) {
        for (const std::size_t slot : part.count ? part.count->slots() : Slots{}) items_[slot].is_count = true;
        if (part.kind == Part::Kind::repeat) prepare(part.parts, earlier);
        if (part.kind == Part::Kind::either) {
            for (const Part& line : part.parts) prepare({line}, earlier);
        }
        if (part.kind != Part::Kind::line) continue;
        for (std::size_t at = 0; at < part.singles + (part.count ? 1 : 0); ++at) {
            for (const std::size_t other : earlier)
                items_[part.slot + at].relations.push_back({other, other >= part.slot && at < part.singles});
            if (at < part.singles) earlier.push_back(part.slot + at);
        }
    }
}

std::optional<std::size_t> Facts::add(const Sample& sample) {
    Place place{&sample};
    totals_ = {};
    if (!walk_to_end(layout_, place, this)) return place.line + 1;
    for (std::size_t slot = 0; slot < most_slots; ++slot) items_[slot].totals.add(totals_[slot]);
    mark_sizes();
    return std::nullopt;
}

void Facts::mark_sizes() {
    for (ItemFacts& item : items_) item.is_size = item.is_count;
    for (const ItemFacts& word : items_) {
        if (word.is_integer() || word.lengths.high <= 1) continue;
        for (const Relation& relation : word.relations) {
            ItemFacts& other = items_[relation.other];
            other.is_size |= relation.length_gap.is_always(0) && other.is_integer();
        }
    }
}

void Facts::line(const Part& line, const Place& place) {
    const std::span<const Token> tokens = place.sample->line(place.line - 1).subspan(line.lead.empty() ? 0 : 1);
    for (std::size_t at = 0; at < line.singles; ++at) {
        ItemFacts& item = items_[line.slot + at];
        note_tokens(item, tokens.subspan(at, 1), place);
        totals_[line.slot + at] += std::clamp<Integer>(tokens[at].value, 0, INT32_MAX);
    }
    if (!line.count) return;
    ItemFacts& array = items_[line.slot + line.singles];
    note_tokens(array, tokens.subspan(line.singles), place);
    Values values;
    for (const Token& token : tokens.subspan(line.singles)) values.push_back(token.value);
    note_sequence(array, values, place);
}

void Facts::repeat(const Part& repeat, std::size_t first_line, const Place& place) {
    const Part& line = repeat.parts[0];
    if (repeat.parts.size() > 1 || line.kind != Part::Kind::line) return;
    const Sample& sample = *place.sample;
    ItemFacts& item = items_[line.slot];
    const auto rows = static_cast<Integer>(place.line - first_line);
    if (rows > 0 && line.singles == 0) item.areas.add(rows * std::ssize(sample.line(first_line)));
    if (!repeat.is_table()) return;
    if (rows > 0 && line.singles == 1) item.areas.add(rows * sample.line(first_line)[0].size);
    item.table.rows.add(rows);
    std::vector<std::size_t> hashes;
    Values column;
    Edges edges;
    for (std::size_t at = first_line; at < place.line; ++at) {
        const std::span<const Token> tokens = sample.line(at);
        const std::size_t size = tokens.back().begin + tokens.back().size - tokens[0].begin;
        if (item.table.distinct)
            hashes.push_back(std::hash<std::string_view>()({sample.text_of(tokens[0]).data(), size}));
        if (line.singles == 1) column.push_back(tokens[0].value);
        if (line.singles > 1 && item.table.has_vertices) edges.emplace_back(tokens[0].value, tokens[1].value);
    }
    item.table.distinct = item.table.distinct && all_differ(std::move(hashes));
    line.singles == 1 ? note_sequence(item, column, place) : note_graph(item, std::move(edges), place);
}

}  // namespace gavel::infer
