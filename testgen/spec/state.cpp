#include "testgen/spec/state.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "testgen/spec/expression.h"
#include "testgen/spec/primes.h"

namespace gavel::spec {
namespace {

Range common_part(Range a, Range b) {
    return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

Range hull_of(Range a, Range b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Range count_range(Range range) {
    return {std::max<Integer>(range.low, 0), std::max<Integer>(range.high, 0)};
}

std::string shown_as(Sort sort, Integer value) {
    if (sort == Sort::letter) return in_quotes(std::string(1, static_cast<char>(value)));
    return sort == Sort::unsigned64 ? format_number({.is_unsigned = true}, value) : std::to_string(value);
}

}  // namespace

State::State(const Spec& spec)
    : spec_(spec),
      values_(spec.nodes.size()),
      rounds_left_(spec.nodes.size()),
      totals_(spec.aggregates.size() + spec.lets) {}

Integer State::look_up(const Expression& expression) const {
    if (expression.op == Op::aggregate) return totals_[expression.node].value_or(0);
    if (expression.op == Op::round) return values_[expression.node];
    if (expression.op == Op::running) return running(expression.node);
    const Integer place = evaluate(expression.operands.front());
    const Elements& elements = elements_[expression.node];
    if (place >= 1 && place <= elements.size()) return elements.at(place);
    throw BrokenRule(fmt::format("there is no {0}[{1}], as {0} has a length of {2} and counts from 1",
                                 spec_.nodes[expression.node].name, place, elements.size()));
}

Integer State::compute(const Expression& expression) const {
    if (expression.op == Op::value || expression.op == Op::length) return values_[expression.node];
    if (expression.op < Op::add) return look_up(expression);
    const Integer left = evaluate(expression.operands.front());
    if (expression.op == Op::both && left == 0) return 0;
    if (expression.op == Op::either && left != 0) return 1;
    const Integer right = expression.operands.size() > 1 ? evaluate(expression.operands.back()) : left;
    if (const std::optional<Integer> result = apply(expression.op, left, right)) return *result;
    throw BrokenRule(fmt::format("an expression overflows 64 bits or is not defined, with {} and {}",
                                 shown_as(expression.operands.front().sort, left),
                                 shown_as(expression.operands.back().sort, right)));
}

void State::enter(std::size_t block, Integer rounds_left) {
    rounds_left_[block] = rounds_left;
    for (std::size_t at = 0; at < spec_.aggregates.size(); ++at) {
        if (spec_.aggregates[at].block == block) totals_[at].reset();
    }
}

void State::begin_elements(std::size_t item) {
    elements_.resize(spec_.nodes.size());
    elements_[item].numbers.clear();
    elements_[item].letters.clear();
    open_ = item;
}

void State::run(std::size_t statement) {
    const Node& node = spec_.nodes[statement];
    const Integer value = evaluate(node.low);
    totals_[spec_.aggregates.size() + spec_.nodes[node.target].slot] = value;
    assign(statement, value);
}

Range State::as_numbers(std::size_t item, Range values) const {
    const Node& node = spec_.nodes[item];
    if (node.kind != Kind::choice || values.empty()) return values;
    const auto number = [&](Integer index) {
        return as_integer(node.words[static_cast<std::size_t>(index)]).value_or(index);
    };
    return {number(values.low), number(values.high)};
}

void State::assign(std::size_t item, Integer value) {
    const Node& node = spec_.nodes[item];
    values_[item] = node.kind == Kind::choice ? as_numbers(item, {value, value}).low : value;
    if (item == open_) elements_[item].numbers.push_back(values_[item]);
    for (const std::size_t index : node.feeds) {
        const Aggregate& aggregate = spec_.aggregates[index];
        const Integer term = evaluate(std::ranges::find(aggregate.terms, item, &Aggregate::Term::node)->value);
        totals_[index] = totals_[index] ? apply(aggregate.kind, *totals_[index], term) : term;
        if (!totals_[index]) throw BrokenRule(fmt::format("the sum of {} overflows 64 bits", node.name));
    }
    if (!node.checks.empty()) check(item);
}

void State::check(std::size_t node) const {
    for (const std::size_t index : spec_.nodes[node].checks) {
        const Rule& rule = spec_.rules[index];
        if (evaluate(rule.test) != 0) continue;
        std::string values;
        if (rule.test.op >= Op::less && rule.test.op <= Op::unequal) {
            // The parser turns x > y into y < x, and its sides keep their places in the text.
            const bool is_turned = rule.source == Rule::Source::stated && rule.test.op <= Op::less_or_equal &&
                                   rule.test.operands[0].span.begin > rule.test.operands[1].span.begin;
            constexpr const char* signs[][2] = {{"<", ">"}, {"<=", ">="}, {"==", "=="}, {"!=", "!="}};
            const std::size_t first = is_turned ? 1 : 0;
            const auto side = [&](std::size_t at) {
                return shown_as(rule.test.operands[at].sort, evaluate(rule.test.operands[at]));
            };
            values =
                fmt::format(", as {} {} {} is false", side(first),
                            signs[static_cast<int>(rule.test.op) - static_cast<int>(Op::less)][first], side(1 - first));
        }
        throw BrokenRule(fmt::format("{} does not hold{}", describe(rule), values));
    }
}

Range State::estimate_item(std::size_t item) const {
    if (item == at_ && item < unknown_from_) return trying_;
    if (anywhere_ || item >= unknown_from_) return as_numbers(item, spec_.ranges[item]);
    if (item < at_) return {values_[item], values_[item]};
    // Only one step is looked ahead, so that a long chain of bounds costs no more than a short one.
    const auto bound = [&](const Expression& expression) { return estimate_afresh(expression, at_ + 1); };
    const Node& node = spec_.nodes[item];
    const Expression& low = node.kind == Kind::word ? *node.length : node.low;
    const Expression& high = node.kind != Kind::word ? node.high : node.most_length();
    const Range known = common_part({bound(low).low, bound(high).high}, spec_.ranges[item]);
    return as_numbers(item, known.empty() ? spec_.ranges[item] : known);
}

// How many values the item gets in one round of `outer`.
Range State::times_within(std::size_t item, std::size_t outer) const {
    Range times{1, 1};
    for (std::size_t inner = item; inner != outer; inner = spec_.nodes[inner].parent) {
        const Node& node = spec_.nodes[inner];
        if (node.kind == Kind::block) times.low = 0;
        if (node.length && node.kind != Kind::word)
            times = apply(Op::multiply, times, count_range(estimate(*node.length)));
    }
    return times;
}

Range State::estimate_aggregate(const Aggregate& aggregate, std::optional<Integer> so_far) const {
    const bool under_way = !anywhere_ && spec_.is_within(at_, aggregate.block);
    std::optional<Range> total;
    if (under_way && so_far) total = {*so_far, *so_far};
    const auto add = [&](Range times, Range term) {
        if (times.high <= 0 || term.empty()) return;
        if (aggregate.kind == Op::sum_of) {
            total = apply(Op::add, total.value_or(Range{}), apply(Op::multiply, times, term));
            return;
        }
        const Integer none = aggregate.kind == Op::min_of ? INT64_MAX : INT64_MIN;
        total = apply(aggregate.kind, total.value_or(Range{none, none}),
                      times.low > 0 ? term : hull_of(term, {none, none}));
    };
    for (const Aggregate::Term& term : aggregate.terms) {
        std::size_t shared = term.node;
        while (shared != aggregate.block && !spec_.is_within(at_, shared)) shared = spec_.nodes[shared].parent;
        const bool is_passed_over = spec_.nodes[shared].kind == Kind::either;
        if (term.node == at_) {
            add({1, 1}, estimate(term.value));
            add({anywhere_ ? 0 : more_, more_}, evenly_ ? estimate(term.value) : estimate_afresh(term.value, at_));
        } else if (anywhere_ || (term.node > at_ && !is_passed_over)) {
            const Range times = times_within(term.node, shared);
            add({is_passed_over ? 0 : times.low, times.high}, estimate(term.value));
        }
        // The other rounds of the loops that we are in.
        for (std::size_t loop = shared; loop != aggregate.block; loop = spec_.nodes[loop].parent) {
            if (!spec_.nodes[loop].is_loop()) continue;
            const std::size_t fresh = evenly_ ? at_ + 1 : loop;
            const std::size_t before = std::exchange(unknown_from_, fresh);
            const Range rounds = anywhere_ ? Range{0, estimate(*spec_.nodes[loop].length).high}
                                           : Range{rounds_left_[loop], rounds_left_[loop]};
            add(apply(Op::multiply, rounds, times_within(term.node, loop)), estimate(term.value));
            unknown_from_ = before;
        }
    }
    if (!total) return {};
    // With no term at all, it is 0.
    const bool may_be_empty = aggregate.kind != Op::sum_of && (total->low == INT64_MIN || total->high == INT64_MAX);
    return may_be_empty ? hull_of(*total, {}) : *total;
}

Range State::estimate_afresh(const Expression& expression, std::size_t from) const {
    const std::size_t before = std::exchange(unknown_from_, from);
    const Range range = estimate(expression);
    unknown_from_ = before;
    return range;
}

// One of these can rest on another, so only a few steps are followed.
Range State::estimate_derived(const Expression& expression) const {
    constexpr int most_derivations = 2;
    const std::size_t node = expression.node;
    if (expression.op == Op::element) return estimate_element(expression);
    const bool is_aggregate = expression.op == Op::aggregate;
    if (derivations_ == most_derivations || (is_aggregate && spec_.aggregates[node].block >= unknown_from_))
        return is_aggregate ? Range{INT64_MIN, INT64_MAX} : spec_.ranges[node];
    ++derivations_;
    const Range range = is_aggregate ? estimate_aggregate(spec_.aggregates[node], totals_[node])
                        : expression.op == Op::round
                            ? estimate_round(node)
                            : estimate_running(node, static_cast<std::size_t>(expression.number));
    --derivations_;
    return range;
}

Range State::estimate(const Expression& expression) const {
    if (expression.op == Op::number) return {expression.number, expression.number};
    if (expression.op == Op::value || expression.op == Op::length) return estimate_item(expression.node);
    if (expression.op < Op::add) return estimate_derived(expression);
    const Range left = estimate(expression.operands.front());
    return apply(expression.op, left, expression.operands.size() > 1 ? estimate(expression.operands.back()) : left);
}

bool State::may_hold(const Rule& rule) const {
    if (estimate(rule.test) != Range{0, 0}) return true;
    // It may never come up: in a block that is not taken, a loop of no rounds, or for the elements of an empty array.
    const Node& own = spec_.nodes[rule.node];
    const bool is_for_elements = rule.source == Rule::Source::stated && own.length && own.kind != Kind::word;
    for (std::size_t outer = is_for_elements ? rule.node : own.parent; !spec_.is_within(at_, outer);
         outer = spec_.nodes[outer].parent) {
        const Node& node = spec_.nodes[outer];
        if (node.kind == Kind::block || (node.length && estimate(*node.length).low <= 0)) return true;
    }
    return false;
}

const Rule* State::obstacle(std::size_t item, Range values, Integer more, bool evenly) {
    at_ = item;
    trying_ = as_numbers(item, values);
    more_ = more;
    evenly_ = evenly;
    for (const std::size_t index : spec_.nodes[item].guards) {
        const Rule& rule = spec_.rules[index];
        if (anywhere_ && rule.source >= Rule::Source::size) continue;
        if (!may_hold(rule)) return &rule;
    }
    return nullptr;
}

const Rule* State::obstacle_to_block(std::size_t block) {
    at_ = block;
    evenly_ = false;
    for (const Rule& rule : spec_.rules) {
        // A block can also leave a running value too far from where a later rule needs it.
        const bool applies = spec_.nodes[block].is_loop()
                                 ? rule.node == block
                                 : spec_.is_within(rule.node, block) || (rule.reads_running && rule.node > block);
        if (applies && !may_hold(rule)) return &rule;
    }
    return nullptr;
}

Range State::narrow(std::size_t item, Range values, Integer more, bool evenly) {
    if (spec_.nodes[item].guards.empty()) return values;
    const auto blocked = [&](Integer low, Integer high) {
        return obstacle(item, {low, high}, more, evenly) != nullptr;
    };
    if (const Rule* const rule = obstacle(item, values, more, evenly)) throw BrokenRule(describe(*rule));
    if (blocked(values.low, values.low)) {
        Integer last_blocked = values.low;
        Integer open = values.high;
        while (last_blocked < open - 1) {
            const Integer middle = std::midpoint(last_blocked, open);
            (blocked(values.low, middle) ? last_blocked : open) = middle;
        }
        values.low = open;
    }
    if (values.low < values.high && blocked(values.high, values.high)) {
        Integer first_blocked = values.high;
        Integer open = values.low;
        while (open < first_blocked - 1) {
            const Integer middle = std::midpoint(open, first_blocked);
            (blocked(middle, values.high) ? first_blocked : open) = middle;
        }
        values.high = open;
    }
    return values;
}

Integer State::fit(std::size_t item, Integer value, Range values, Integer more) {
    const Rule* const rule = obstacle(item, {value, value}, more);
    if (rule == nullptr) return value;
    // A sum that is used up leaves only the least value, which is worth a try before a search.
    if (values.low < values.high && obstacle(item, {values.low + 1, values.high}, more) != nullptr)
        values.high = values.low;
    values = narrow(item, values, more);
    value = std::clamp(value, values.low, values.high);
    constexpr Integer farthest = 1000;
    for (Integer step = 0; step <= farthest; ++step) {
        const std::optional<Integer> near[] = {apply(Op::subtract, value, step), apply(Op::add, value, step)};
        const auto in_range = [&](const std::optional<Integer>& other) { return other && values.holds(*other); };
        if (std::ranges::none_of(near, in_range)) break;
        for (const std::optional<Integer>& other : near) {
            if (in_range(other) && obstacle(item, {*other, *other}, more) == nullptr) return *other;
        }
    }
    throw BrokenRule(describe(*rule));
}

Integer State::fit_prime(std::size_t item, Integer value, Range values, Integer more) {
    constexpr int farthest = 200;
    std::optional<Integer> below = greatest_prime({values.low, std::clamp(value, values.low, values.high)});
    const Rule* const rule = obstacle(item, {*below, *below}, more);
    if (rule == nullptr) return *below;
    std::optional<Integer> above = below;
    for (int step = 0; step < farthest && (below || above); ++step) {
        if (below) below = greatest_prime({values.low, *below - 1});
        if (above) above = least_prime({*above + 1, values.high});
        for (const std::optional<Integer>& other : {below, above}) {
            if (other && obstacle(item, {*other, *other}, more) == nullptr) return *other;
        }
    }
    throw BrokenRule(describe(*rule));
}

Integer State::fit_letter(std::size_t item, Integer letter) {
    const Node& node = spec_.nodes[item];
    const std::string& alphabet = node.words.front();
    at_ = item;
    trying_ = {values_[item], values_[item]};
    more_ = 0;
    evenly_ = false;
    for (std::size_t step = 0; step < alphabet.size(); ++step) {
        const std::size_t other = (static_cast<std::size_t>(letter) + step) % alphabet.size();
        elements_[item].letters += alphabet[other];
        const bool fits = std::ranges::all_of(node.guards, [&](std::size_t rule) {
            return !spec_.rules[rule].reads_letters || may_hold(spec_.rules[rule]);
        });
        elements_[item].letters.pop_back();
        if (fits) return static_cast<Integer>(other);
    }
    return letter;
}

Range range_of(const Spec& spec, const Expression& expression) {
    State state(spec);
    state.anywhere_ = true;
    return state.estimate(expression);
}

std::string describe(const Rule& rule) {
    return fmt::format("{} ({}:{})", rule.text, rule.file, rule.line);
}

void work_out_ranges(Spec& spec) {
    spec.ranges.assign(spec.nodes.size(), {INT64_MIN, INT64_MAX});
    State state(spec);
    state.anywhere_ = true;
    constexpr int rounds = 4;  // a narrower range can narrow another
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t item = 0; item < spec.nodes.size(); ++item) {
            const Node& node = spec.nodes[item];
            state.at_ = 0;
            if (node.kind == Kind::repeat) spec.ranges[item] = state.estimate_round(item);
            if (node.kind == Kind::let && round > 0) spec.ranges[item] = state.estimate_running_anywhere(item);
            if (node.kind == Kind::set) spec.ranges[item] = spec.ranges[node.target];
            if (!node.is_item() || node.kind == Kind::text) continue;
            const bool is_word = node.kind == Kind::word;
            const Range own =
                is_word ? count_range({state.estimate(*node.length).low, state.estimate(node.most_length()).high})
                        : Range{state.estimate(node.low).low, state.estimate(node.high).high};
            const Range range = common_part(own, spec.ranges[item]);
            if (range.empty()) {
                if (round == 0) spec.ranges[item] = {own.low, own.low};
                continue;
            }
            spec.ranges[item] = range;
            try {
                // Until each item has a range, a choice's could not be turned into its numbers.
                const Integer more = node.length && !is_word ? count_range(state.estimate(*node.length)).high : 0;
                if (round > 0) spec.ranges[item] = state.narrow(item, range, more);
            } catch (const BrokenRule&) {  // making an input will name it, unless the item can be left out
            }
            const Range primes = node.prime ? between_primes(spec.ranges[item]) : Range{1, 0};
            if (!primes.empty()) spec.ranges[item] = primes;
        }
    }
}

}  // namespace gavel::spec
