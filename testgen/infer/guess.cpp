#include "testgen/infer/guess.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_set>

namespace gavel::infer {
namespace {

enum class Spread : std::uint8_t { even, by_digits, low, ends, few, same, borrowed, kinds };

// How one item is drawn throughout one input.
struct ItemPlan {
    Step step = step::seen;
    Spread spread = Spread::even;
    std::vector<const Rule*> rules;  // that it keeps
    std::string alphabet;
    std::size_t mark_odds = 3;
    std::vector<Words> base;  // for each array or repeat that it is in
    // While drawing:
    std::size_t runs = 0;
    std::size_t index = 0;
    Words drawn;  // in this run
    std::unordered_set<std::string> taken;
    __int128_t sum = 0;
    std::set<std::pair<Integer, Integer>> pairs;
    Values vertices;

    const Rule* rule(Rule::Kind kind) const {
        const auto found = std::ranges::find(rules, kind, &Rule::kind);
        return found != rules.end() ? *found : nullptr;
    }
};

Integer within(__int128_t value, Range range) {
    return value < range.low ? range.low : value > range.high ? range.high : static_cast<Integer>(value);
}

std::string letters_up_to(const LetterSteps& steps, Step furthest) {
    std::string letters;
    for (std::size_t letter = 0; letter < steps.size(); ++letter) {
        if (steps[letter] <= furthest) letters += static_cast<char>(letter);
    }
    return letters;
}

class Guesser {
public:
    Guesser(const Seen& seen, Step furthest, const Reading* base, Random& random)
        : seen_(seen), random_(random), plans_(seen.items.size()), has_base_(base != nullptr) {
        // Small inputs show most faults and cost least.
        room_ = furthest >= step::thousands && random.one_in(12) ? (random.one_in(4) ? 250'000 : 12'000) : 1200;
        if (base != nullptr) take_base(*base);
        const std::size_t odds = 1 + random.below(3);
        const auto shared = static_cast<Spread>(random.below(static_cast<std::size_t>(Spread::kinds)));
        const bool shares = random.one_in(3);
        const bool is_corner = base == nullptr && random.one_in(6);
        if (is_corner) corner_ = random.one_in(4) ? INT64_MAX : random.one_in(2) ? 0 : random.between(1, 10);
        for (std::size_t slot = 0; slot < plans_.size(); ++slot) {
            ItemPlan& plan = plans_[slot];
            plan.step = random.one_in(odds) ? furthest : static_cast<Step>(random.below(furthest + 1U));
            plan.spread = shares ? shared : static_cast<Spread>(random.below(static_cast<std::size_t>(Spread::kinds)));
            plan.mark_odds = random.one_in(3) ? 1000 : 2 + random.below(6);
            if (is_corner) plan.step = furthest;
            if (seen.items[slot].is_word) plan.alphabet = some_letters(seen.items[slot], plan.step);
        }
        // Of the rules that it may break, it keeps so many in four.
        const std::size_t kept = is_corner || random.one_in(3) ? 0 : 2 + random.below(2);
        for (const Rule& rule : seen.rules) {
            if (rule.broken_at > furthest || random.below(4) < kept) plans_[rule.slot].rules.push_back(&rule);
        }
    }

    std::optional<std::string> input() {
        if (!block(seen_.format.layout(), 1)) return std::nullopt;
        for (const ItemPlan& plan : plans_) {
            for (const Rule* const rule : plan.rules) {
                if (rule->kind == Rule::Kind::letter_count) place_once(*rule);
            }
        }
        return seen_.format.write(cells_);
    }

private:
    void take_base(const Reading& base) {
        for (const Cell& cell : base.cells) {
            if (cell.slot == no_slot) {
                if (!cell.ends_line()) leads_.push_back(cell.text);
                continue;
            }
            std::vector<Words>& runs = plans_[cell.slot].base;
            if (cell.index == 0) runs.emplace_back();
            runs.back().push_back(cell.text);
            room_ += std::ssize(cell.text);
        }
        std::ranges::reverse(leads_);
        change_odds_ = std::max<std::size_t>(2, base.cells.size() >> (1 + random_.below(3)));
    }

    template <typename Things>
    const auto& any_of(const Things& things) {
        return *std::next(things.begin(), static_cast<std::ptrdiff_t>(random_.below(things.size())));
    }

    std::string some_letters(const SeenItem& item, Step furthest) {
        std::string all = letters_up_to(item.letters[0], furthest);
        if (random_.one_in(2)) return all;
        std::string few;
        for (std::size_t left = 2 + random_.below(3); left > 0; --left)
            few += random_.one_in(6) ? (random_.one_in(2) ? all.front() : all.back()) : any_of(all);
        return few;
    }

    // `rounds` is how many times the innermost repeat goes round.
    bool block(const Layout& parts, Integer rounds) {
        return std::ranges::all_of(parts, [&](const Part& part) {
            if (part.kind == Part::Kind::repeat) return repeat(part);
            return line(part.kind == Part::Kind::either ? kind_of_line(part) : part, rounds);
        });
    }

    const Part& kind_of_line(const Part& either) {
        if (leads_.empty()) return any_of(either.parts);
        const auto found = std::ranges::find(either.parts, leads_.back(), &Part::lead);
        leads_.pop_back();
        return found != either.parts.end() && !random_.one_in(change_odds_) ? *found : any_of(either.parts);
    }

    bool repeat(const Part& part) {
        const Integer rounds = part.count->value(latest_);
        if (rounds < 0 || rounds > room_) return false;
        for_each_line(part.parts, [&](const Part& line, const Part*) {
            for (std::size_t at = 0; at < line.singles; ++at) plans_[line.slot + at].index = 0;
        });
        for (Integer round = 0; round < rounds; ++round) {
            if (!block(part.parts, rounds)) return false;
        }
        return true;
    }

    bool line(const Part& part, Integer rounds) {
        if (!part.lead.empty()) cells_.push_back({.text = part.lead});
        for (std::size_t at = 0; at < part.singles; ++at) add(part.slot + at, rounds);
        if (part.singles > 1) mend_edge(part.slot + 1);
        const Integer length = part.count ? part.count->value(latest_) : 0;
        if (length < 0 || length > room_) return false;
        if (part.count) plans_[part.slot + part.singles].index = 0;
        for (Integer at = 0; at < length && room_ >= 0; ++at) add(part.slot + part.singles, length);
        cells_.push_back({.text = "\n"});
        return --room_ >= 0;
    }

    // Makes the first rows of a connected graph a spanning tree.
    void mend_edge(std::size_t slot) {
        ItemPlan& plan = plans_[slot];
        const Rule* const rule = plan.rule(Rule::Kind::connected);
        if (rule == nullptr || (has_base_ && change_odds_ % 2 == 0)) return;
        const Integer count = latest_[static_cast<std::size_t>(rule->number)];
        const std::size_t row = plan.index;
        if (row == 1) {
            plan.vertices.resize(
                static_cast<std::size_t>(std::clamp<Integer>(count, 0, room_ + 2 > 0 ? room_ + 2 : 0)));
            const bool from_zero = std::min(seen_.items[slot].ranges[0].low, seen_.items[slot - 1].ranges[0].low) == 0;
            std::iota(plan.vertices.begin(), plan.vertices.end(), from_zero ? 0 : 1);
            if (random_.one_in(2)) random_.shuffle(plan.vertices);
            plan.pairs.clear();
        }
        if (row >= plan.vertices.size()) return;
        std::pair edge(plan.vertices[plan.spread == Spread::low ? row - 1 : random_.below(row)], plan.vertices[row]);
        for (const Rule* const order : plan.rules) {
            if (order->other == slot - 1 &&
                order->kind == (edge.first < edge.second ? Rule::Kind::at_most : Rule::Kind::at_least))
                std::swap(edge.first, edge.second);
        }
        plan.pairs.insert(std::minmax(edge.first, edge.second));
        const auto last =
            std::find_if(cells_.rbegin(), cells_.rend(), [&](const Cell& cell) { return cell.slot == slot; });
        last->text = std::to_string(latest_[slot] = edge.second);
        std::next(last)->text = std::to_string(latest_[slot - 1] = edge.first);
    }

    void place_once(const Rule& rule) {
        const auto letter = static_cast<char>(rule.other);
        std::string others = letters_up_to(seen_.items[rule.slot].letters[0], step::seen);
        for (const Rule* const each : plans_[rule.slot].rules) {
            if (each->kind == Rule::Kind::letter_count) std::erase(others, static_cast<char>(each->other));
        }
        std::vector<char*> holding;
        std::vector<char*> free;
        for (Cell& cell : cells_) {
            if (cell.slot != rule.slot) continue;
            for (char& each : cell.text) {
                if (each == letter) holding.push_back(&each);
                if (contains(others, {&each, 1})) free.push_back(&each);
            }
        }
        if (holding.empty() && !free.empty()) *any_of(free) = letter;
        while (holding.size() > 1 && !others.empty()) *random_.take_from(holding) = any_of(others);
    }

    // What the step and the rules leave for the next of `length` values.
    Range range_for(std::size_t slot, Integer length) {
        const SeenItem& item = seen_.items[slot];
        const ItemPlan& plan = plans_[slot];
        Range allowed = item.ranges[step::doubtful];
        const Integer left = std::max<Integer>(length - static_cast<Integer>(plan.index), 1);
        int direction = 0;
        for (const Rule* const rule : plan.rules) {
            if (rule->kind > Rule::Kind::sum_at_least || (rule->looks_back() && plan.index == 0)) continue;
            const __int128_t other = latest_[rule->other];
            if (other == no_integer) continue;
            if (rule->looks_back()) direction += rule->kind == Rule::Kind::at_least ? 1 : -1;
            if (rule->kind == Rule::Kind::at_most) allowed.high = within(other + rule->number, allowed);
            if (rule->kind == Rule::Kind::at_least) allowed.low = within(other + rule->number, allowed);
            if (rule->kind == Rule::Kind::in_area) allowed.high = within(other * latest_[rule->other + 1], allowed);
            if (rule->kind == Rule::Kind::sum_at_most)
                allowed.high = within(other - plan.sum - __int128_t{left - 1} * item.ranges[plan.step].low, allowed);
            if (rule->kind == Rule::Kind::sum_at_least && left == 1) allowed.low = within(other - plan.sum, allowed);
        }
        Range range{within(item.ranges[plan.step].low, allowed), within(item.ranges[plan.step].high, allowed)};
        if (item.is_size || item.is_word) range.high = within(room_ / (item.recurs ? left : 1), range);
        if (has_base_ && plan.runs <= plan.base.size() && plan.index < plan.base[plan.runs - 1].size()) return range;
        // An ordered run leaves room for its later values.
        const auto is_rising = [](const Rule* rule) {
            return rule->looks_back() && rule->kind == Rule::Kind::at_least;
        };
        if (plan.index == 0 && std::ranges::any_of(plan.rules, is_rising)) direction = 1;
        if (slot > item.line && std::ranges::any_of(plans_[item.line].rules, [&](const Rule* rule) {
                return is_rising(rule) && rule->other == slot;
            }))
            direction = 1;
        const __int128_t stride = (__int128_t{range.high} - range.low) / left + 1;
        if (direction > 0) range.high = within(range.low + stride, range);
        if (direction < 0) range.low = within(range.high - stride, range);
        return range;
    }

    Integer by_digits(Range range) {
        const Integer origin = within(0, range);
        const bool goes_down = origin == range.high || (origin > range.low && random_.one_in(2));
        const auto width =
            static_cast<std::uint64_t>(goes_down ? __int128_t{origin} - range.low : __int128_t{range.high} - origin);
        const std::size_t bits = 1 + random_.below(std::clamp<std::size_t>(std::bit_width(width), 1, 62));
        const Integer offset = random_.between(0, static_cast<Integer>(std::min(width, std::uint64_t{1} << bits)));
        return goes_down ? origin - offset : origin + offset;
    }

    // Near a number that follows from those that the input has already, a round one, or one whose digits repeat.
    Integer borrowed(std::size_t slot, Range range) {
        __int128_t value = latest_[random_.below(slot + 1)];
        const __int128_t second = latest_[random_.below(slot + 1)];
        const std::size_t way = random_.below(12);
        if (way == 0) value += second;
        if (way == 1) value *= second;
        if (way == 2) value = random_.one_in(2) ? value * 2 : value / 2;
        if (way == 3) value = random_.one_in(2) ? -value : value - second;
        if (way == 4 || way == 5 || value == 0) {
            const Integer target = by_digits(range);
            const __int128_t base = second > 1 && random_.one_in(2) ? second : random_.one_in(2) ? 10 : 2;
            for (value = 1; value * base <= target;) value *= base;
        }
        if (way == 6) {
            const Integer target = by_digits(range);
            const Integer digits[] = {random_.between(1, 9), random_.between(0, 9)};
            value = 0;
            for (std::size_t at = 0; value * 10 + digits[at % 2] <= target; ++at) value = value * 10 + digits[at % 2];
        }
        if (random_.one_in(2)) value += random_.between(-1, 1);
        return value < range.low || value > range.high ? by_digits(range) : static_cast<Integer>(value);
    }

    Integer number(std::size_t slot, Range range, Spread spread) {
        switch (spread) {
            case Spread::even:
                return random_.between(range.low, range.high);
            case Spread::low:
                return within(__int128_t{within(0, range)} + random_.between(range.low < 0 ? -3 : 0, 3), range);
            case Spread::ends: {
                const Integer inset = random_.one_in(3) ? random_.between(1, 2) : 0;
                return within(random_.one_in(2) ? __int128_t{range.low} + inset : __int128_t{range.high} - inset,
                              range);
            }
            case Spread::borrowed:
                return borrowed(slot, range);
            default:
                return by_digits(range);
        }
    }

    std::string word(std::size_t slot, Integer length, std::string start) {
        const SeenItem& item = seen_.items[slot];
        const ItemPlan& plan = plans_[slot];
        const auto letter = [&](std::size_t place) {
            return item.letters.size() > 1 ? char{any_of(letters_up_to(item.letters_at(place), plan.step))}
                                           : any_of(plan.alphabet);
        };
        const auto size = static_cast<std::size_t>(std::max<Integer>(length, 1));
        if (start.size() > size) start = start.substr(random_.one_in(2) ? 0 : start.size() - size, size);
        for (std::size_t changes = start.empty() ? 0 : random_.below(3); changes > 0; --changes) {
            const std::size_t place = random_.below(start.size());
            if (item.letters.size() == 1 && random_.one_in(3)) {
                std::swap(start[place], start[random_.below(start.size())]);
            } else {
                start[place] = letter(place);
            }
        }
        const bool has_runs = item.letters.size() == 1 && (plan.spread == Spread::few || plan.spread == Spread::same);
        const std::size_t run = has_runs ? 2 + random_.below(8) : 1;
        const std::size_t period = item.letters.size() == 1 && random_.one_in(8) ? 2 + random_.below(3) : size;
        while (start.size() < size)
            start += start.size() >= period                   ? start[start.size() - period]
                     : !start.empty() && !random_.one_in(run) ? start.back()
                                                              : letter(start.size());
        if (item.letters.size() == 1 && random_.one_in(12))
            std::copy_n(std::string(start).begin(), size / 2, start.rbegin());
        if (start[0] == '0' && size > 1 && plan.rule(Rule::Kind::no_leading_zero) != nullptr) start[0] = '1';
        return start;
    }

    std::string fresh_token(std::size_t slot, Range range, const std::string* old, bool is_retry) {
        const SeenItem& item = seen_.items[slot];
        const ItemPlan& plan = plans_[slot];
        if (!item.marks.empty() && random_.one_in(plan.mark_odds)) return any_of(item.marks);
        if (corner_ && !is_retry && !item.is_word && !item.is_size && item.tokens.empty() && !random_.one_in(16))
            return item.text_of(within(*corner_, range));
        if (!item.tokens.empty() && (plan.step < item.other_tokens || random_.one_in(2)) &&
            (plan.spread != Spread::same || plan.drawn.empty() || is_retry))
            return any_of(item.tokens);
        if (!is_retry && !plan.drawn.empty() && !random_.one_in(8)) {
            if (plan.spread == Spread::same) return plan.drawn[0];
            if (plan.spread == Spread::few && plan.drawn.size() > 1) return any_of(plan.drawn);
        }
        if (!is_retry && !item.examples.empty() && !item.is_word && random_.one_in(12)) return any_of(item.examples);
        Spread spread = is_retry ? Spread::even : plan.spread;
        if (random_.one_in(8)) spread = static_cast<Spread>(random_.below(static_cast<std::size_t>(Spread::kinds)));
        if ((item.is_size || item.is_word) && range.high > 30 && random_.one_in(2)) spread = Spread::by_digits;
        Integer value = number(slot, range, spread);
        const Integer before = old != nullptr ? item.measure(cell_of(slot, *old)) : no_integer;
        if (before != no_integer && !is_retry && random_.one_in(2))
            value = within(__int128_t{before} + random_.between(-2, 2), range);
        if (item.is_word) {
            if (old != nullptr || !random_.one_in(3)) return word(slot, value, old != nullptr ? *old : "");
            // Words of one input are often compared.
            const std::string start = !last_word_.empty() && item.letters.size() == 1 && random_.one_in(2)
                                          ? last_word_
                                          : any_of(item.examples);
            return word(slot, random_.one_in(2) ? within(std::ssize(start), range) : value, start);
        }
        if (const Rule* const parity = plan.rule(Rule::Kind::parity);
            parity != nullptr && (value % 2 != 0) != (parity->number != 0))
            value += value < range.high ? 1 : -1;
        return item.text_of(value);
    }

    static Cell cell_of(std::size_t slot, std::string text) {
        const Integer value = spec::as_integer(text).value_or(no_integer);
        return {slot, std::move(text), value};
    }

    bool suits(const Cell& cell, Range range) const {
        const ItemPlan& plan = plans_[cell.slot];
        const Integer value = seen_.items[cell.slot].measure(cell);
        if (value == no_integer) return true;
        return value >= range.low && value <= range.high && std::ranges::none_of(plan.rules, [&](const Rule* rule) {
                   if (rule->kind == Rule::Kind::distinct) return plan.taken.contains(cell.text);
                   if (rule->kind == Rule::Kind::unequal) return value == latest_[rule->other];
                   if (rule->kind == Rule::Kind::edges_differ)
                       return plan.pairs.contains(std::minmax(value, latest_[rule->other]));
                   return rule->kind == Rule::Kind::rows_differ && plan.pairs.contains({latest_[rule->other], value});
               });
    }

    void add(std::size_t slot, Integer length) {
        constexpr int most_tries = 12;
        const SeenItem& item = seen_.items[slot];
        ItemPlan& plan = plans_[slot];
        if (plan.index == 0) {
            ++plan.runs;
            plan.drawn.clear();
            plan.pairs.clear();
            if (!plan.taken.empty()) plan.taken = {};
            plan.sum = 0;
        }
        const bool has_old = plan.runs <= plan.base.size() && plan.index < plan.base[plan.runs - 1].size();
        const std::string* const old = has_old ? &plan.base[plan.runs - 1][plan.index] : nullptr;
        const Range range = range_for(slot, length);
        const bool stays =
            has_old && !random_.one_in(item.recurs ? change_odds_ : std::min<std::size_t>(change_odds_, 3));
        Cell cell = cell_of(slot, stays ? *old : fresh_token(slot, range, old, false));
        for (int tries = 0; tries < most_tries && !suits(cell, range); ++tries)
            cell = cell_of(slot, fresh_token(slot, range, old, tries > 0));
        const bool is_distinct = plan.rule(Rule::Kind::distinct) != nullptr;
        // The last values of a permutation are too rare to be drawn.
        if (is_distinct && !item.is_word && length <= 2000) {
            for (Integer value = range.low; value < range.high && plan.taken.contains(cell.text); ++value)
                cell = cell_of(slot, item.text_of(plan.taken.contains(item.text_of(value)) ? value + 1 : value));
        }
        const Integer value = latest_[slot] = item.measure(cell);
        if (is_distinct) plan.taken.insert(cell.text);
        if (plan.rule(Rule::Kind::edges_differ) != nullptr) {
            plan.pairs.insert(std::minmax(latest_[slot - 1], value));
        } else if (plan.rule(Rule::Kind::rows_differ) != nullptr) {
            plan.pairs.emplace(latest_[slot - 1], value);
        }
        if (value != no_integer) plan.sum += value;
        if (plan.drawn.size() < 3) plan.drawn.push_back(cell.text);
        if (item.is_word) last_word_ = cell.text;
        room_ -= item.is_word ? std::max<Integer>(value, 1) : 1;
        ++plan.index;
        cells_.push_back(std::move(cell));
    }

    const Seen& seen_;
    Random& random_;
    std::vector<ItemPlan> plans_;
    bool has_base_;
    std::size_t change_odds_ = 1;    // one value of the base in so many is drawn anew
    Words leads_;                    // of the base's queries that are left, the next one last
    Integer room_ = 0;               // for values and letters
    std::optional<Integer> corner_;  // nearly every value is as near to this as it may be
    SlotValues latest_{};
    std::string last_word_;
    Cells cells_;
};

}  // namespace

std::optional<std::string> guess_input(const Seen& seen, Step furthest, const Reading* base, Random& random) {
    return Guesser(seen, furthest, base, random).input();
}

}  // namespace gavel::infer
