#include "testgen/infer/seen.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "testgen/infer/write_spec.h"

namespace gavel::infer {
namespace {

constexpr Integer billion = 1'000'000'000;
constexpr Integer greatest_guess = billion * billion;
constexpr Integer largest_guessed_size = 100'000;
constexpr std::string_view letter_classes[] = {"az", "AZ", "09"};

using Column = std::vector<const Cell*>;

Integer power_of_ten(int exponent) {
    return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1);
}

Integer times_ten(Integer value) {
    return value > greatest_guess / 10 ? std::max(value, greatest_guess) : 10 * value;
}

// The ends of its class, or the letter itself.
std::pair<int, int> class_of(unsigned char letter) {
    for (const std::string_view ends : letter_classes) {
        if (letter >= ends[0] && letter <= ends[1]) return {ends[0], ends[1]};
    }
    return {letter, letter};
}

bool has_digit(std::string_view text) {
    return text.find_first_of("0123456789") != std::string_view::npos;
}

void find_type(SeenItem& item, const Column& column) {
    constexpr int most_decimals = 9;
    constexpr std::size_t most_marks = 3;
    Extent decimals;
    bool is_binary = true;
    std::size_t longest = 0;
    for (const Cell* const cell : column) {
        is_binary &= cell->text.find_first_not_of("01") == std::string::npos;
        longest = std::max(longest, cell->text.size());
        if (cell->value != no_integer) {
            decimals.add(0);
        } else if (const auto real = as_real(cell->text); real && real->decimals <= most_decimals) {
            decimals.add(real->decimals);
        } else if (has_digit(cell->text) || (item.marks.insert(cell->text).second && item.marks.size() > most_marks)) {
            item.is_word = true;
            break;
        }
    }
    const auto is_round = [](const Cell* cell) { return cell->text.find('1', 1) == std::string::npos; };
    item.is_word |= decimals.empty() || (is_binary && longest > 2 && !std::ranges::all_of(column, is_round));
    item.is_word &= !item.is_size && !column.empty();
    if (item.is_word) return item.marks.clear();
    item.decimals = static_cast<int>(std::max<Integer>(decimals.high, 0));
    item.trims_zeros = decimals.low != decimals.high;
}

// The marks of a word are taken out of its column.
void take_type(SeenItem& item, Column& column, Notation::Item::Type type) {
    item.is_word = type == Notation::Item::Type::word;
    if (item.is_word) {
        if (std::erase_if(column, [](const Cell* cell) { return cell->text == empty_word; }) > 0)
            item.marks.emplace(empty_word);
        return;
    }
    for (const Cell* const cell : column)
        item.decimals = std::max(item.decimals, as_real(cell->text).value_or(Real()).decimals);
    item.trims_zeros = true;
}

// Keeps an item to the values that its type has.
void keep_to_type(Seen& seen, std::size_t slot, Notation::Item::Type type) {
    SeenItem& item = seen.items[slot];
    if (type == Notation::Item::Type::flag) {
        std::fill(item.ranges.begin() + step::next, item.ranges.end(), Range{0, 1});
    } else if (type == Notation::Item::Type::shape) {
        item.ranges.fill({0, Notation::most_shape});
    } else {
        return;
    }
    item.tokens.clear();
    std::erase_if(seen.rules, [&](const Rule& rule) {
        return rule.slot == slot || (rule.kind <= Rule::Kind::in_area && rule.other == slot);
    });
}

// Digits are a word if an earlier number always gives their length.
bool has_stated_length(std::size_t slot, const std::vector<Reading>& readings) {
    for (std::size_t other = 0; other < slot; ++other) {
        Extent lengths;
        bool agrees = true;
        for (const Reading& reading : readings) {
            Integer stated = 0;
            for (const Cell& cell : reading.cells) {
                if (cell.slot == other) stated = cell.value;
                if (cell.slot != slot) continue;
                lengths.add(stated);
                agrees = agrees && stated == std::ssize(cell.text) && cell.text[0] != '-';
                if (!agrees) break;
            }
        }
        if (agrees && lengths.high > 2 && lengths.low < lengths.high) return true;
    }
    return false;
}

// A word such as e4 or 09:30 has a class of letters for each place.
bool find_pattern(SeenItem& item, const Column& column) {
    const std::string& first = column[0]->text;
    const auto is_alike = [&](const Cell* cell) {
        return std::ranges::equal(cell->text, first, {}, class_of, class_of);
    };
    const auto differs = [&](char letter) {
        return class_of(static_cast<unsigned char>(letter)) != class_of(static_cast<unsigned char>(first[0]));
    };
    if (!has_digit(first) || std::ranges::none_of(first, differs) || !std::ranges::all_of(column, is_alike))
        return false;
    for (std::size_t place = 0; place < first.size(); ++place) {
        Extent seen;
        for (const Cell* const cell : column) seen.add(static_cast<unsigned char>(cell->text[place]));
        LetterSteps& steps = item.letters.emplace_back();
        steps.fill(step::never);
        const auto [low, high] = class_of(static_cast<unsigned char>(first[place]));
        for (int letter = low; letter <= high; ++letter) {
            steps[static_cast<std::size_t>(letter)] = letter == seen.high + 1 ? step::hundreds
                                                      : letter > seen.high    ? step::thousands
                                                      : letter < seen.low     ? step::round
                                                                              : step::seen;
        }
    }
    return true;
}

void find_letters(SeenItem& item, const Column& column) {
    if (find_pattern(item, column)) return;
    std::array<Integer, 256> counts{};
    for (const Cell* const cell : column) {
        for (const char letter : cell->text) ++counts[static_cast<unsigned char>(letter)];
    }
    LetterSteps& steps = item.letters.emplace_back();
    steps.fill(step::never);
    for (const std::string_view ends : letter_classes) {
        const std::size_t first = static_cast<unsigned char>(ends[0]);
        const std::size_t last = static_cast<unsigned char>(ends[1]);
        Integer kinds = 0;
        Integer total = 0;
        for (std::size_t letter = first; letter <= last; ++letter) {
            kinds += counts[letter] > 0 ? 1 : 0;
            total += counts[letter];
        }
        if (kinds == 0) continue;
        // A few letters that keep coming back are likely to be all that there are.
        const bool is_open = kinds >= 6 || 2 * kinds > total || (ends != "AZ" && kinds >= 3 && counts[first + 1] > 0);
        const Step others = is_open                             ? step::round
                            : ends == "az" && counts[first] > 0 ? step::hundreds
                            : total < 5 * kinds                 ? step::large
                                                                : step::doubtful;
        for (std::size_t letter = first; letter <= last; ++letter) {
            steps[letter] = std::min(steps[letter], others);
            const std::size_t other_case = letter ^ 32U;
            if (is_open && ends != "09") steps[other_case] = std::min(steps[other_case], step::doubtful);
        }
    }
    for (std::size_t letter = 0; letter < counts.size(); ++letter) {
        if (counts[letter] > 0) steps[letter] = step::seen;
    }
}

// A few tokens that keep coming back are likely to be all that there are.
void find_tokens(SeenItem& item, const Column& column) {
    constexpr std::size_t most_tokens = 8;
    std::set<std::string, std::less<>> tokens;
    for (const Cell* const cell : column) {
        if (tokens.insert(cell->text).second && tokens.size() > most_tokens) return;
    }
    const Integer kinds = std::ssize(tokens);
    const auto is_name = [&](const std::string& token) {
        return std::set(token.begin(), token.end()).size() > (kinds == 1 ? 1U : 2U) &&
               std::isalpha(static_cast<unsigned char>(token[0])) != 0;
    };
    const Range range = item.ranges[step::seen];
    const bool has_gaps = __int128_t{range.high} - range.low >= kinds;
    const bool is_closed = item.is_word ? item.count > kinds && std::ranges::any_of(tokens, is_name)
                                        : !item.is_size && has_gaps && kinds <= 4 && item.count >= 4 * kinds;
    if (!is_closed) return;
    item.tokens = std::move(tokens);
    if (item.is_word) {
        item.other_tokens = item.count >= 2 * kinds ? step::doubtful : step::hundreds;
    } else {
        item.other_tokens = item.count >= 6 * kinds ? step::huge : step::hundreds;
    }
}

// The greatest value at each step, in whole units.
std::array<Integer, step::never> ceilings(Integer seen, bool is_size, bool in_array) {
    Integer round = 10;
    while (round < seen && round < greatest_guess) round *= 10;
    round = std::max(round, seen);
    std::array<Integer, step::never> most{};
    most[step::seen] = seen;
    most[step::next] = seen + std::min(round - seen, std::max<Integer>(2, seen / 10));
    most[step::round] = round;
    most[step::hundreds] = std::max<Integer>(round, 100);
    most[step::thousands] = std::max<Integer>(times_ten(round), 1000);
    most[step::large] = std::max(most[step::thousands], largest_guessed_size);
    most[step::huge] = seen > billion ? greatest_guess : billion;
    most[step::doubtful] = is_size || in_array ? 0 : greatest_guess;  // right programs read an array into ints
    // Statements seldom allow more than these, unless their samples show it.
    const Integer cap = std::max(round, is_size ? largest_guessed_size : seen > billion ? greatest_guess : billion);
    for (std::size_t at = 1; at < most.size(); ++at)
        most[at] = std::max(most[at - 1], at == step::doubtful ? most[at] : std::min(most[at], cap));
    return most;
}

// What the item's own values and those beside it say of its bounds.
struct Hints {
    Extent line;            // the values of all the like items on its line
    bool is_index = false;  // it ran from 1 up to an earlier item
    bool follows = false;   // it came up to an earlier item, and so grows with that
    Integer at_low = 0;     // how often it had its least value
    Integer at_high = 0;
};

Step step_to_zero(const SeenItem& item, const Hints& hints) {
    if (item.is_word || hints.is_index) return step::never;
    if (item.is_size) return step::doubtful;
    if (hints.line.low <= 0) return step::round;
    return item.count >= 15 && hints.at_low >= 2 && item.ranges[0].low == 1 ? step::huge : step::thousands;
}

// The first step at which it goes past what was seen.
Step first_step(const SeenItem& item, const Hints& hints) {
    const Range seen = item.ranges[step::seen];
    if (item.letters.size() > 1) return step::doubtful;
    if (seen.low == seen.high && item.is_word)
        return item.count < 3 ? step::round : item.count < 6 ? step::large : step::doubtful;
    if (seen.low == seen.high) return item.count <= 4 ? step::round : step::thousands;
    const bool is_full = item.count >= 12 && hints.at_high >= 4 && !hints.follows && !item.is_size && !item.is_word;
    return !is_full ? step::next : item.count >= 30 ? step::huge : step::thousands;
}

void widen(SeenItem& item, const Hints& hints) {
    const Range seen = item.ranges[step::seen];
    const Integer unit = power_of_ten(item.decimals);
    const Integer reach = std::max(seen.high, seen.low == INT64_MIN ? INT64_MAX : -seen.low);
    const auto most = ceilings(reach / unit + (reach % unit > 0 ? 1 : 0), item.is_size || item.is_word, item.in_array);
    const bool has_negatives = seen.low < 0 || (hints.line.low < 0 && !item.is_size);
    const bool has_positives = seen.high > 0 || seen.low == 0 || hints.line.high > 0;
    const Step first = first_step(item, hints);
    for (Step at = step::next; at < step::never; ++at) {
        Range range = item.ranges[at - 1];
        if (at >= first) {
            const Integer bound = std::min(most[at], INT64_MAX / unit) * unit;
            if (has_positives) range.high = std::max(range.high, bound);
            if (has_negatives && (seen.low < 0 || at >= step::round)) range.low = std::min(range.low, -bound);
            if (seen.high < 0) range.high = std::max<Integer>(range.high, -1);
            // A size of 1 is often ruled out, and a value far below those seen may be.
            const Integer least = at > step::next ? 1 : seen.low > 100 ? seen.low - seen.low / 10 : 2;
            range.low = std::min(range.low, least);
            if (at >= step_to_zero(item, hints)) range.low = std::min<Integer>(range.low, 0);
        }
        item.ranges[at] = range;
    }
}

Hints hints_for(std::size_t slot, const Seen& seen, const Column& column) {
    const SeenItem& item = seen.items[slot];
    const Range range = item.ranges[step::seen];
    Hints hints;
    hints.line.add(range);
    for (const SeenItem& other : seen.items) {
        if (other.line == item.line && !other.is_word && !other.is_size && !item.is_word && other.count > 0)
            hints.line.add(other.ranges[step::seen]);
    }
    for (const Rule& rule : seen.rules) {
        hints.follows |= rule.slot == slot && rule.kind == Rule::Kind::at_most && !rule.looks_back() &&
                         rule.broken_at >= step::large;
    }
    hints.is_index = hints.follows && item.recurs && range.low >= 1 && hints.line.low >= 1;
    for (const Cell* const cell : column) {
        hints.at_low += item.measure(*cell) == range.low ? 1 : 0;
        hints.at_high += item.measure(*cell) == range.high ? 1 : 0;
    }
    return hints;
}

std::vector<SeenItem> items_of(const Format& format) {
    std::vector<SeenItem> items;
    std::size_t number = 0;
    for_each_line(format.layout(), [&](const Part& line, const Part* repeat) {
        const bool is_hidden = !format.hidden_name(line.slot).empty();
        if (!is_hidden || line.singles > 1 || line.count) ++number;
        const std::string place = repeat != nullptr ? "a row" : fmt::format("line {}", number);
        items.resize(line.slot + line.singles + (line.count ? 1 : 0));
        for (std::size_t slot = line.slot; slot < items.size(); ++slot) {
            SeenItem& item = items[slot];
            item.line = line.slot;
            item.in_array = slot == line.slot + line.singles;
            item.recurs = item.in_array || repeat != nullptr;
            item.name = format.hidden_name(slot);
            if (!item.name.empty()) continue;
            item.name = item.in_array ? "an item of " + place
                                      : fmt::format("item {} of {}", slot - line.slot + (is_hidden ? 0 : 1), place);
        }
    });
    return items;
}

void mark_counts(const Layout& parts, std::vector<SeenItem>& items) {
    for (const Part& part : parts) {
        for (const std::size_t slot : part.count ? part.count->slots() : Slots{}) items[slot].is_size = true;
        mark_counts(part.parts, items);
    }
}

// Such as l <= r. Values that were always equal show no order, and a grid may be wide as well as tall.
bool is_order_in_a_line(const Seen& seen, const Rule& rule) {
    if (rule.kind > Rule::Kind::at_least || rule.looks_back() || rule.number != 0) return false;
    const SeenItem& item = seen.items[rule.slot];
    const SeenItem& other = seen.items[rule.other];
    if (item.line != other.line || item.in_array || item.is_word || other.is_word || (item.is_size && other.is_size))
        return false;
    return std::ranges::none_of(seen.rules, [&](const Rule& each) {
        return each.kind <= Rule::Kind::at_least && each.kind != rule.kind && each.slot == rule.slot &&
               each.other == rule.other && each.number == 0;
    });
}

// An ordered pair in a row that stayed within an earlier size is a range of places, as in l <= r <= n. The count of
// the rows themselves says nothing of that.
void keep_ranges_of_places(Seen& seen) {
    std::vector<Slots> counts_of_rows(seen.items.size());
    for_each_line(seen.format.layout(), [&](const Part& line, const Part* repeat) {
        if (repeat != nullptr && (line.singles > 0 || line.count)) counts_of_rows[line.slot] = repeat->count->slots();
    });
    for (const Rule& order : seen.rules) {
        if (!is_order_in_a_line(seen, order) || !seen.items[order.slot].recurs) continue;
        const std::size_t line = seen.items[order.slot].line;
        const std::size_t greater = order.kind == Rule::Kind::at_least ? order.slot : order.other;
        const auto is_bound = [](const Rule& rule) { return rule.kind == Rule::Kind::at_most && rule.number == 0; };
        const auto size = std::ranges::find_if(seen.rules, [&](const Rule& rule) {
            return is_bound(rule) && rule.slot == greater && rule.other < line &&
                   std::ranges::count(counts_of_rows[line], rule.other) == 0 &&
                   (seen.items[rule.other].is_size || rule.broken_at >= step::thousands);
        });
        if (size == seen.rules.end()) continue;
        for (Rule& rule : seen.rules) {
            if (is_bound(rule) && rule.other == size->other && (rule.slot == order.slot || rule.slot == order.other))
                rule.broken_at = step::never;
        }
    }
}

// Gives the items the names that they have in it.
std::string named_draft(const Format& format, const std::vector<Sample>& samples, std::vector<SeenItem>& items) {
    if (format.hides_counts()) return "";
    Facts facts(format.layout());
    for (const Sample& sample : samples) facts.add(sample);
    try {
        Words names;
        std::string draft = write_spec(facts, Fit::as_seen, &names);
        for (std::size_t slot = 0; slot < items.size(); ++slot) {
            if (!names[slot].empty()) items[slot].name = names[slot] + (items[slot].in_array ? "[i]" : "");
        }
        return draft;
    } catch (const Indescribable&) {
        return "";
    }
}

}  // namespace

Integer SeenItem::measure(const Cell& cell) const {
    if (is_word) return marks.contains(cell.text) ? no_integer : std::ssize(cell.text);
    if (decimals == 0) return cell.value;
    const std::optional<Real> real = cell.value != no_integer ? Real{cell.value} : as_real(cell.text);
    Integer value = 0;
    const bool fits = real && real->decimals <= decimals &&
                      !__builtin_mul_overflow(real->value, power_of_ten(decimals - real->decimals), &value);
    return fits ? value : no_integer;
}

std::string SeenItem::text_of(Integer value) const {
    std::string text = spec::format_value(value, decimals);
    if (decimals == 0 || !trims_zeros) return text;
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

Step SeenItem::step_of(Integer measure) const {
    Step at = step::seen;
    while (at < step::never && (measure < ranges[at].low || measure > ranges[at].high)) ++at;
    return at;
}

Seen::Seen(const std::vector<Sample>& samples, const std::shared_ptr<const Notation>& notation, Orders orders)
    : format(samples, notation), items(items_of(format)) {
    constexpr std::size_t most_examples = 200;
    constexpr std::size_t most_cells = 3000;
    mark_counts(format.layout(), items);
    draft = notation ? notation->draft : named_draft(format, samples, items);
    for (const Sample& sample : samples) examples.push_back(format.read(sample.text()).value_or(Reading()));
    std::vector<Column> columns(items.size());
    for (const Reading& reading : examples) {
        for (const Cell& cell : reading.cells) {
            if (cell.slot != no_slot) columns[cell.slot].push_back(&cell);
        }
    }
    for (std::size_t slot = 0; slot < items.size(); ++slot) {
        SeenItem& item = items[slot];
        Column& column = columns[slot];
        if (notation) {
            item.name = notation->items[slot].name;
            take_type(item, column, notation->items[slot].type);
        } else {
            find_type(item, column);
            if (!item.is_word && !item.is_size && item.decimals == 0) item.is_word = has_stated_length(slot, examples);
        }
        item.count = std::ssize(column);
        Extent measures;
        for (const Cell* const cell : column) {
            if (const Integer measure = item.measure(*cell); measure != no_integer) {
                measures.add(measure);
            } else {
                item.marks.insert(cell->text);
            }
        }
        item.ranges.fill(measures.empty() ? Range{1, 1} : measures);
        for (std::size_t at = 0; at < column.size(); at += 1 + column.size() / most_examples)
            item.examples.push_back(column[at]->text);
        if (item.is_word) find_letters(item, column);
        find_tokens(item, column);
    }
    rules = find_rules(items, examples);
    for (const Rule& rule : rules) {
        if (rule.kind == Rule::Kind::at_least && items[rule.slot].is_word && rule.broken_at == step::never)
            items[rule.other].is_size |= !items[rule.other].is_word;
    }
    if (orders == Orders::kept) keep_ranges_of_places(*this);
    for (std::size_t slot = 0; slot < items.size(); ++slot) widen(items[slot], hints_for(slot, *this, columns[slot]));
    for (Rule& rule : rules) {
        if (orders == Orders::kept && is_order_in_a_line(*this, rule)) rule.broken_at = step::never;
    }
    // The length of a word is as free as the size that states it.
    for (const Rule& rule : rules) {
        SeenItem& item = items[rule.slot];
        if (rule.kind == Rule::Kind::at_least && item.is_word && rule.broken_at == step::never)
            item.ranges.fill({1, INT32_MAX});
    }
    for (std::size_t slot = 0; notation && slot < items.size(); ++slot)
        keep_to_type(*this, slot, notation->items[slot].type);
    std::erase_if(examples, [&](const Reading& reading) { return reading.cells.size() > most_cells; });
}

}  // namespace gavel::infer
