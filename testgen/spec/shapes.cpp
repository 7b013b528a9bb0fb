#include "testgen/spec/shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "checker/support/error.h"
#include "testgen/spec/maker.h"

namespace gavel::spec {
namespace {

using Wide = __int128_t;

Integer clamped(Wide value, Range range) {
    return static_cast<Integer>(std::clamp<Wide>(value, range.low, range.high));
}

Wide width_of(Range range) {
    return Wide{range.high} - range.low;
}

template <typename Enum>
Enum any_up_to(Enum last, Random& random) {
    return static_cast<Enum>(random.below(static_cast<std::size_t>(last) + 1));
}

void give_shape(Values& values, ArrayShape shape, Range range, Random& random) {
    const std::size_t count = values.size();
    const Integer first = values.front();
    const Integer other = values.back() != first ? values.back() : first == range.high ? range.low : range.high;
    const std::size_t period = 2 + random.below(std::max<std::size_t>(std::min<std::size_t>(count / 2, 6), 1));
    if (shape == ArrayShape::sorted) std::ranges::sort(values);
    if (shape == ArrayShape::reversed) std::ranges::sort(values, std::greater());
    if (shape == ArrayShape::equal || shape == ArrayShape::outlier) std::ranges::fill(values, first);
    if (shape == ArrayShape::outlier)
        values[random.one_in(2) ? random.below(count) : random.one_in(2) ? 0 : count - 1] = other;
    if (shape < ArrayShape::two_values || shape == ArrayShape::outlier) return;
    for (std::size_t at = 0; at < count; ++at) {
        if (shape == ArrayShape::two_values) values[at] = random.one_in(2) ? first : other;
        if (shape == ArrayShape::periodic && at >= period) values[at] = values[at - period];
        if (shape == ArrayShape::palindrome) values[count - 1 - at] = values[at];
    }
}

// The same shapes, as near as values that all differ can come to them. They start sorted.
void give_order(Values& values, ArrayShape shape, Random& random) {
    const std::size_t count = values.size();
    if (shape == ArrayShape::reversed) {
        std::ranges::reverse(values);
    } else if (shape == ArrayShape::outlier) {
        const std::size_t first = random.below(count);
        std::swap(values[first], values[random.below(count)]);
    } else if (shape == ArrayShape::periodic) {
        std::rotate(values.begin(), values.begin() + (random.one_in(2) ? 1 : random.between(0, std::ssize(values))),
                    values.end());
    } else if (shape != ArrayShape::sorted) {
        random.shuffle(values);
    }
}

}  // namespace

Look random_look(Random& random) {
    // Few values that often meet each other show most faults.
    Look look{random.one_in(4) ? ValueStyle::near_zero : any_up_to(ValueStyle::falling, random)};
    if (random.one_in(3)) look.shape = any_up_to(ArrayShape::palindrome, random);
    look.tree = any_up_to(TreeShape::shallow, random);
    look.graph = any_up_to(GraphShape::clique, random);
    look.shuffled = !random.one_in(3);
    return look;
}

const std::vector<Look>& extreme_looks() {
    using Style = ValueStyle;
    using Shape = ArrayShape;
    using Tree = TreeShape;
    using Graph = GraphShape;
    static const std::vector<Look> looks{{Style::upper, Shape::plain, Tree::path, Graph::cycle, false},
                                         {Style::uniform, Shape::plain, Tree::uniform, Graph::uniform, true},
                                         {Style::lower, Shape::plain, Tree::star, Graph::clique, false},
                                         {Style::rising, Shape::sorted, Tree::path, Graph::local, true},
                                         {Style::falling, Shape::reversed, Tree::caterpillar, Graph::grid, false},
                                         {Style::colliding, Shape::plain, Tree::binary, Graph::uniform, false},
                                         {Style::both_bounds, Shape::plain, Tree::deep, Graph::local, false},
                                         {Style::near_upper, Shape::plain, Tree::star, Graph::uniform, true},
                                         {Style::near_zero, Shape::plain, Tree::path, Graph::grid, true},
                                         {Style::lower, Shape::outlier, Tree::caterpillar, Graph::cycle, true},
                                         {Style::uniform, Shape::periodic, Tree::shallow, Graph::clique, true},
                                         {Style::like_a_size, Shape::palindrome, Tree::deep, Graph::uniform, true}};
    return looks;
}

const Words& shape_names() {
    // In the order of the enumerations, without those that are the default.
    static const Words names{"near-zero",   "both-bounds", "upper",      "lower",    "near-upper", "powers",
                             "log-uniform", "mostly-zero", "copied",     "up-to-n",  "narrow",     "colliding",
                             "rising",      "falling",     "sorted",     "reversed", "equal",      "two-values",
                             "outlier",     "periodic",    "palindrome", "path",     "star",       "caterpillar",
                             "binary",      "deep",        "shallow",    "cycle",    "grid",       "local",
                             "clique",      "shuffled",    "uniform"};
    return names;
}

Look look_named(const Words& names) {
    Look look;
    for (const std::string& name : names) {
        auto index = std::ranges::find(shape_names(), name) - shape_names().begin();
        if (index == std::ssize(shape_names())) {
            const std::string hint = suggestion(name, shape_names());
            throw InputError(fmt::format("{} is not a shape{}", in_quotes(name),
                                         hint.empty() ? "; there are " + join(shape_names(), ", ") : hint));
        }
        const auto pick = [&](auto& field, auto last) {
            if (index >= 0 && index < static_cast<std::ptrdiff_t>(last)) field = static_cast<decltype(last)>(index + 1);
            index -= static_cast<std::ptrdiff_t>(last);
        };
        pick(look.style, ValueStyle::falling);
        pick(look.shape, ArrayShape::palindrome);
        pick(look.tree, TreeShape::shallow);
        pick(look.graph, GraphShape::clique);
        pick(look.shuffled, true);
    }
    return look;
}

ValueSource::ValueSource(ValueStyle style, Integer count, Random& random, const Values& earlier)
    : style_(style), count_(std::max<Integer>(count, 1)), random_(random), earlier_(earlier), centre_(random.next()) {
    constexpr Integer reaches[] = {1, 2, 3, 10};
    reach_ = reaches[random.below(std::size(reaches))];
}

// Multiples of the number of buckets that libstdc++'s hash tables have once they hold these values.
Integer ValueSource::colliding(Range range) {
    constexpr Integer buckets[] = {351061, 172933, 85229, 42043, 20753, 10273, 5087, 2357,
                                   1109,   541,    257,   127,   59,    29,    13};
    const Integer start = range.high > 0 ? simplest_in(range) : range.low;
    const Wide room = Wide{range.high} - start;
    const auto* const step =
        std::ranges::find_if(buckets, [&](Integer size) { return std::min<Wide>(count_, room / size) > size / 2; });
    if (step == std::end(buckets)) return random_.between(range.low, range.high);
    return clamped(start + drawn_ % std::min<Wide>(room / *step + 1, *step) * *step, range);
}

Integer ValueSource::next(Range range) {
    ++drawn_;
    const Integer zero = simplest_in(range);
    const auto near = [&](Wide middle, Integer reach) {
        return random_.between(clamped(middle - reach, range), clamped(middle + reach, range));
    };
    const auto of_some_magnitude = [&] {
        const bool down = zero == range.high || (zero != range.low && random_.one_in(2));
        const auto room = static_cast<std::uint64_t>(down ? Wide{zero} - range.low : Wide{range.high} - zero);
        const Wide power = Wide{1} << random_.below(static_cast<std::size_t>(std::bit_width(room)) + 1);
        return down ? -power : power;
    };
    const auto along = [&] { return width_of(range) * ((drawn_ - 1) % count_) / std::max<Integer>(count_ - 1, 1); };
    switch (style_) {
        case ValueStyle::uniform:
            break;
        case ValueStyle::near_zero:
            return near(zero, reach_);
        case ValueStyle::both_bounds:
            return random_.one_in(2) ? range.low : range.high;
        case ValueStyle::upper:
            return range.high;
        case ValueStyle::lower:
            return range.low;
        case ValueStyle::near_upper:
            return near(range.high, reach_ < 10 ? reach_ : clamped(width_of(range) / 100, {1, INT64_MAX}));
        case ValueStyle::powers:
            return near(of_some_magnitude(), 1);
        case ValueStyle::log_uniform: {
            const Wide power = of_some_magnitude();
            return near(zero + power * 3 / 4, clamped((power < 0 ? -power : power) / 4, {1, INT64_MAX}));
        }
        case ValueStyle::mostly_zero:
            if (!random_.one_in(4)) return zero;
            break;
        case ValueStyle::copied:
            if (earlier_.empty() || random_.one_in(4)) break;
            if (const Integer copy = earlier_[random_.below(earlier_.size())]; range.holds(copy)) return copy;
            break;
        case ValueStyle::like_a_size:
            return near(zero, count_);
        case ValueStyle::narrow:
            return near(range.low + centre_ % (width_of(range) + 1), reach_);
        case ValueStyle::colliding:
            return colliding(range);
        case ValueStyle::rising:
            return clamped(range.low + along(), range);
        case ValueStyle::falling:
            return clamped(range.high - along(), range);
    }
    return random_.between(range.low, range.high);
}

void spread_out(Values& sorted, Range range) {
    Integer room_above = std::ssize(sorted);
    for (std::size_t at = 0; at < sorted.size(); ++at) {
        const Integer least = at == 0 ? range.low : sorted[at - 1] + 1;
        sorted[at] = std::clamp(sorted[at], least, range.high - --room_above);
    }
}

Values draw_array(const Node& node, Integer count, Range range, const Look& look, ValueSource& source, Random& random) {
    if (node.kind == Kind::parents) {
        Values parents = draw_parents(count + 1, look.tree, random);
        for (Integer& parent : parents) parent += node.base;
        return parents;
    }
    Values values(static_cast<std::size_t>(count));
    if (count == 0) return values;
    const bool is_full = node.distinct && width_of(range) + 1 == count;
    for (Integer& value : values) value = is_full ? range.low : source.next(range);
    if (!node.distinct) give_shape(values, look.shape, range, random);
    if ((node.distinct || node.sorted) && !is_full) std::ranges::sort(values);
    if (node.distinct) spread_out(values, range);
    if (node.distinct && !node.sorted) give_order(values, look.shape, random);
    return values;
}

}  // namespace gavel::spec
