#include "testgen/inputs/wider_draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "checker/support/interrupt.h"
#include "testgen/inputs/spec_inputs.h"

namespace gavel {
namespace {

// A validator that accepts these is taken to have no limit.
constexpr spec::Integer past_any_size = 3'000'000;
constexpr spec::Integer past_any_value = 5'000'000'000'000'000'000;

// A constant in the draft that ends the range of a number, or of a word's length.
struct DraftLimit {
    std::string name;  // "n", "len(s)"
    spec::Span span;
    spec::Integer value = 0;
    bool is_upper = true;
    bool is_size = false;
};

// The bound itself, or the constant in "min(n, 100)".
const spec::Expression* constant_of(const spec::Expression& bound) {
    if (bound.op == spec::Op::number) return &bound;
    const bool is_capped = bound.op == spec::Op::min || bound.op == spec::Op::max;
    return is_capped && bound.operands.back().op == spec::Op::number ? &bound.operands.back() : nullptr;
}

std::vector<DraftLimit> limits_of(const spec::Spec& draft) {
    std::vector<DraftLimit> limits;
    const auto add = [&](const std::string& name, const spec::Expression& bound, bool is_upper, bool is_size) {
        if (const spec::Expression* const constant = constant_of(bound))
            limits.push_back({name, constant->span, constant->number, is_upper, is_size});
    };
    for (const spec::Node& node : draft.nodes) {
        if (node.kind == spec::Kind::word && node.longest) add("len(" + node.name + ')', *node.longest, true, true);
        if (node.kind != spec::Kind::number || node.decimals > 0 || node.is_unsigned || node.is_unwritten) continue;
        add(node.name, node.high, true, node.is_size);
        add(node.name, node.low, false, node.is_size);
    }
    return limits;
}

// The values beyond the limit, the nearest first.
spec::Values steps_past(const DraftLimit& limit, const spec::Values& known) {
    const spec::Integer end = !limit.is_size ? past_any_value : limit.is_upper ? past_any_size : 0;
    const spec::Integer sign = limit.is_upper ? 1 : -1;
    std::set<spec::Integer> outward{0};
    for (spec::Integer unit = 1;; unit *= 10) {
        outward.insert({unit, 2 * unit, 3 * unit, 5 * unit});
        if (5 * unit == past_any_value) break;
    }
    for (const spec::Integer value : known) outward.insert(sign * std::max(value, -past_any_value));
    spec::Values steps;
    for (const spec::Integer step : outward) {
        if (step >= 0 && step <= end && (limit.is_upper ? step > limit.value : -step < limit.value))
            steps.push_back(sign * step);
    }
    return steps;
}

// A cap on a total, such as "require sum(n) <= 100", rises with a size. The rules come after the size in the text.
std::string text_with(const spec::Spec& draft, const DraftLimit& limit, spec::Integer value) {
    std::vector<spec::Span> spans{limit.span};
    for (const spec::Rule& rule : draft.rules) {
        if (!limit.is_size || rule.source != spec::Rule::Source::stated || rule.test.op != spec::Op::less_or_equal)
            continue;
        const spec::Expression& cap = rule.test.operands.back();
        if (cap.op == spec::Op::number && cap.number < value && contains(rule.text, "sum(" + limit.name + ')'))
            spans.push_back(cap.span);
    }
    std::ranges::sort(spans, std::greater(), &spec::Span::begin);
    std::string text = draft.text;
    for (const spec::Span span : spans) text.replace(span.begin, span.end - span.begin, std::to_string(value));
    return text;
}

struct DraftWidener {
    spec::Spec draft;
    const IsValid& is_valid;
    const spec::Values& known;
    std::uint64_t seed;
    Clock::time_point deadline;

    // Other rules of the validator may refuse an input, so a few are drawn. The first has the least values, which
    // keep below any cap on a sum.
    bool allows(const DraftLimit& limit, spec::Integer value) const {
        constexpr std::array<std::uint64_t, 4> draws{0, 20, 21, 22};
        for (const std::string& where : {fmt::format("{}({}) == {}", limit.is_upper ? "max" : "min", limit.name, value),
                                         fmt::format("{} == {}", limit.name, value)}) {
            try {
                const SpecInputs inputs(spec::parse_spec(text_with(draft, limit, value), draft.file, {"", {where}}),
                                        {.seed = seed});
                for (const std::uint64_t number : draws) {
                    if (Clock::now() >= deadline) break;
                    throw_if_interrupted();
                    if (is_valid(inputs.make(number))) return true;
                }
                return false;
            } catch (const InputError&) {  // the rule cannot be put that way, or cannot be met
            } catch (const JudgeError&) {
            }
        }
        return false;
    }

    // Whether the validators take an input with many values, as large as the text allows.
    bool allows_large_values(const std::string& text) const {
        constexpr spec::Integer enough_values = 1000;
        throw_if_interrupted();
        try {
            const spec::Drawing drawing{.size_cap = enough_values,
                                        .sizes = spec::Drawing::Sizes::largest,
                                        .look = spec::Look{spec::ValueStyle::near_upper}};
            return is_valid(Blob::of(spec::draw_input(spec::parse_spec(text, draft.file), drawing, Random(seed))));
        } catch (const spec::BrokenRule&) {
        } catch (const InputError&) {
        }
        return false;
    }

    // Where they refuse such an input, and take it with a cap on the total of one name, that cap joins the draft.
    void cap_a_sum() {
        if (Clock::now() >= deadline || allows_large_values(draft.text)) return;
        for (std::size_t at = 0; at < draft.nodes.size() && Clock::now() < deadline; ++at) {
            const spec::Node& node = draft.nodes[at];
            const spec::Range range = draft.ranges[at];
            if (node.kind != spec::Kind::number || node.decimals > 0 || node.is_unsigned || node.is_size ||
                range.low < 0)
                continue;
            const auto capped = [&](spec::Integer cap) {
                return fmt::format("{}\nrequire sum({}) <= {}\n", trim(draft.text), node.name, cap);
            };
            const auto is_allowed = [&](spec::Integer cap) {
                return Clock::now() < deadline && allows_large_values(capped(cap));
            };
            const spec::Values caps = steps_past({.value = range.high - 1}, known);
            if (caps.empty() || !is_allowed(caps.front())) continue;
            const auto refused = std::partition_point(caps.begin() + 1, caps.end(), is_allowed);
            draft = spec::parse_spec(capped(*(refused - 1)), draft.file);
            return;
        }
    }

    // Most limits are right already, which the first step shows.
    bool widen(const DraftLimit& limit) {
        const spec::Values steps = steps_past(limit, known);
        if (steps.empty() || !allows(limit, steps.front())) return false;
        const auto refused = std::partition_point(steps.begin() + 1, steps.end(),
                                                  [&](spec::Integer step) { return allows(limit, step); });
        const bool is_unchecked = refused == steps.end() && steps.back() != 0;
        if (is_unchecked || Clock::now() >= deadline) return false;
        draft = spec::parse_spec(text_with(draft, limit, *(refused - 1)), draft.file);
        return true;
    }
};

}  // namespace

// One limit can hold another back, as the edges of a graph do its vertices, so there are several rounds.
std::string widened_draft(const spec::Spec& draft, const IsValid& is_valid, const spec::Values& known,
                          std::uint64_t seed, Clock::time_point deadline) {
    constexpr int most_rounds = 3;
    DraftWidener widener{draft, is_valid, known, seed, deadline};
    bool has_grown = true;
    for (int round = 0; round < most_rounds && std::exchange(has_grown, false); ++round) {
        for (std::size_t at = 0; at < limits_of(widener.draft).size() && Clock::now() < deadline; ++at)
            has_grown |= widener.widen(limits_of(widener.draft)[at]);
    }
    widener.cap_a_sum();
    return widener.draft.text;
}

}  // namespace gavel
