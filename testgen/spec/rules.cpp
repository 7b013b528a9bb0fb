#include "testgen/spec/rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "checker/support/error.h"
#include "testgen/spec/expression.h"
#include "testgen/spec/missing.h"
#include "testgen/spec/primes.h"
#include "testgen/spec/sorts.h"
#include "testgen/spec/state.h"

namespace gavel::spec {
namespace {

bool is_aggregate(const Expression& expression) {
    return expression.op == Op::sum_of || expression.op == Op::min_of || expression.op == Op::max_of;
}

bool has_aggregate(const Expression& expression) {
    return is_aggregate(expression) || std::ranges::any_of(expression.operands, has_aggregate);
}

// Outside any aggregate.
void collect_names(const Expression& expression, std::vector<const Expression*>& names) {
    if (!expression.name.empty()) names.push_back(&expression);
    if (is_aggregate(expression)) return;
    for (const Expression& operand : expression.operands) collect_names(operand, names);
}

bool has_op(const Expression& expression, Op op) {
    return any_part(expression, [&](const Expression& part) { return part.op == op; });
}

[[noreturn]] void refuse_name(const Spec& spec, const Tokens& tokens, const Expression& use) {
    Words known;
    for (const Node& node : spec.nodes) {
        if (!node.name.empty()) known.push_back(node.name);
        if (!node.variable.empty()) known.push_back(node.variable);
    }
    if (std::ranges::count(known, use.name) == 0) {
        const std::string missing = missing_construct(use.name);
        if (!missing.empty() && suggestion(use.name, known).empty()) tokens.fail(use.span, missing);
        tokens.fail(use.span, fmt::format("nothing before this is called {}{}", use.name, suggestion(use.name, known)));
    }
    tokens.fail(use.span,
                fmt::format("{0} has no value here, as a name lasts from its item to the end of its block; move "
                            "this into that block, or write sum({0}) or max({0})",
                            use.name));
}

class Resolver {
public:
    Resolver(Spec& spec, const Tokens& tokens) : spec_(spec), tokens_(tokens) {}

    // Only the item `own` may be an array, and then stands for each of its elements.
    Expression resolve(Expression expression, std::size_t node, std::optional<std::size_t> own) const {
        if (expression.op == Op::element) refuse_free_place(expression);
        for (Expression& operand : expression.operands) operand = resolve(std::move(operand), node, own);
        if (expression.name.empty()) return with_sort(tokens_, std::move(expression));
        const std::optional<std::size_t> found = look_up(spec_, expression.name, node);
        if (!found || (found == node && !own)) refuse_name(spec_, tokens_, expression);
        const Node& item = spec_.nodes[*found];
        expression.node = *found;
        if (expression.op != Op::name && !(item.is_item() && item.length))
            tokens_.fail(expression.span, expression.name + " is neither a word nor an array");
        if (!item.is_item()) return variable(std::move(expression), node, own);
        if (item.is_unwritten && node != *found && spec_.is_within(node, *found + 1))
            tokens_.fail(expression.span, "the number of rounds is not known until the input ends");
        if (expression.op == Op::length) {
            if (item.kind != Kind::word && has_op(*item.length, Op::running))
                tokens_.fail(expression.span, "this length is a running value; keep it with a let of its own");
            if (item.kind == Kind::word) return expression;
            Expression length = *item.length;
            length.span = expression.span;
            return length;
        }
        expression.sort = item.kind == Kind::word ? Sort::letter : item.is_unsigned ? Sort::unsigned64 : Sort::integer;
        if (expression.op == Op::element) {
            expression.operands.front() = plain_integer(tokens_, expression.operands.front());
            spec_.nodes[*found].is_indexed = true;
            if (item.kind == Kind::word) return expression;
        }
        const auto is_number = [](const std::string& word) { return as_integer(word).has_value(); };
        if (item.kind == Kind::word || item.decimals > 0 || !std::ranges::all_of(item.words, is_number)) {
            tokens_.fail(expression.span, fmt::format("only integers can be used in an expression{}",
                                                      item.kind == Kind::word ? "; write len(" + item.name + ")" : ""));
        }
        if (expression.op == Op::element) return expression;
        if (item.length && found != own) {
            tokens_.fail(expression.span, fmt::format("{0} is an array, and has no single value here; write {0}[1], "
                                                      "sum({0}), min({0}) or max({0})",
                                                      item.name));
        }
        expression.op = Op::value;
        return expression;
    }

    // The items within `block` and before `end` at which all of the expression's names have just got values. With
    // `at_changes`, for an expression of running values alone, the statements that change one of them.
    std::vector<std::size_t> anchors(const Expression& expression, std::size_t block, std::size_t end,
                                     bool at_changes) const {
        std::vector<const Expression*> names;
        collect_names(expression, names);
        std::vector<std::size_t> found;
        for (std::size_t item = block; item < end; ++item) {
            const auto is_it = [&](const Expression* use) {
                return use->op != Op::element && use->name == spec_.nodes[item].name;
            };
            const auto is_known = [&](const Expression* use) {
                const std::optional<std::size_t> given = look_up(spec_, use->name, item);
                return given && (use->op != Op::element || given != item);
            };
            if (std::ranges::any_of(names, is_it) && std::ranges::all_of(names, is_known)) found.push_back(item);
            if (!at_changes || spec_.nodes[item].kind < Kind::let) continue;
            const std::vector<std::size_t> lets = lets_in(expression, item);
            if (lets.size() == names.size() && std::ranges::count(lets, spec_.nodes[item].target) > 0)
                found.push_back(item);
        }
        return found;
    }

    // The running values that it names, if it stands at `node`.
    std::vector<std::size_t> lets_in(const Expression& expression, std::size_t node) const {
        std::vector<const Expression*> names;
        collect_names(expression, names);
        std::vector<std::size_t> lets;
        for (const Expression* const use : names) {
            const std::optional<std::size_t> found = look_up(spec_, use->name, node);
            if (found && spec_.nodes[*found].kind == Kind::let) lets.push_back(*found);
        }
        return lets;
    }

private:
    Expression variable(Expression use, std::size_t node, std::optional<std::size_t> own) const {
        const bool is_just_set = own && spec_.nodes[*own].kind >= Kind::let && spec_.nodes[*own].target == use.node;
        if (is_just_set) return {.op = Op::value, .node = *own, .span = use.span};
        use.op = spec_.nodes[use.node].kind == Kind::let ? Op::running : Op::round;
        use.number = static_cast<Integer>(node);
        return use;
    }

    // As in a[i] < a[i+1], where nothing is called i.
    void refuse_free_place(const Expression& element) const {
        const auto is_free = [&](const Expression& part) {
            return part.op == Op::name && (part.name == "i" || part.name == "j") &&
                   std::ranges::none_of(spec_.nodes, [&](const Node& node) {
                       return node.name == part.name || node.variable == part.name;
                   });
        };
        if (any_part(element, is_free)) tokens_.fail(element.span, no_rule_on_positions);
    }

    Spec& spec_;
    const Tokens& tokens_;
};

Expression with_aggregates(Spec& spec, const Tokens& tokens, Expression expression, std::size_t node) {
    if (!is_aggregate(expression)) {
        for (Expression& operand : expression.operands)
            operand = with_aggregates(spec, tokens, std::move(operand), node);
        return expression;
    }
    const Resolver resolver(spec, tokens);
    const Expression& term = expression.operands.front();
    if (has_aggregate(term)) tokens.fail(term.span, "a sum, min or max over many values cannot stand inside another");
    // It is over the nearest block that has such values before this place.
    Aggregate aggregate{expression.op};
    for (std::size_t end = node; aggregate.terms.empty() && end != 0;) {
        aggregate.block = spec.nodes[end].parent;
        if (spec.nodes[aggregate.block].kind == Kind::line) aggregate.block = spec.nodes[aggregate.block].parent;
        const Kind kind = spec.nodes[aggregate.block].kind;
        if (kind == Kind::block || kind == Kind::repeat) {
            for (const std::size_t item : resolver.anchors(term, aggregate.block, end, true)) {
                aggregate.terms.push_back({item, plain_integer(tokens, resolver.resolve(term, item, item))});
                spec.nodes[item].feeds.push_back(spec.aggregates.size());
            }
        }
        end = aggregate.block;
    }
    if (aggregate.terms.empty()) {
        resolver.resolve(term, node, std::nullopt);
        tokens.fail(term.span, "this needs a name that has got its values before this place");
    }
    spec.aggregates.push_back(std::move(aggregate));
    if (spec.aggregates.size() > most_rules) tokens.fail(term.span, "a spec may have at most 1,000 rules");
    return {.op = Op::aggregate, .node = spec.aggregates.size() - 1, .span = expression.span};
}

class Implications {
public:
    Implications(Spec& spec, const Tokens& tokens) : spec_(spec), tokens_(tokens) {}

    void add_for(std::size_t index) {
        index_ = index;
        const Node& node = spec_.nodes[index];
        if (node.length) {
            at_most(constant(node.kind == Kind::word && !spec_.is_alone_on_its_line(node) ? 1 : 0), node.most_length(),
                    "needs a length or count that is not negative, and a word beside other items needs a letter");
        }
        if (node.longest) at_most(*node.length, *node.longest, "needs its least length to be at most its greatest");
        if (node.kind == Kind::number || node.kind == Kind::choice) add_for_numbers(node);
        if (node.kind == Kind::graph) add_for_graph(node);
        if (node.kind == Kind::repeat && node.distinct) add_for_distinct_rounds(node);
        if (node.length) add_size_rule(node);
    }

private:
    void add(Expression test, std::string_view need, Rule::Source source = Rule::Source::implied) {
        if (test.op == Op::number && test.number != 0) return;
        const Span span = spec_.nodes[index_].span;
        spec_.rules.push_back({std::move(test), index_, source, fmt::format("\"{}\" {}", tokens_.text_of(span), need),
                               tokens_.file(), tokens_.line_of(span)});
    }

    void at_most(Expression small, Expression large, std::string_view need) {
        add(combined(Op::less_or_equal, std::move(small), std::move(large)), need);
    }

    void add_for_numbers(const Node& node) {
        Expression has_values = combined(Op::less_or_equal, node.low, node.high);
        if (node.length) has_values = combined(Op::either, combined(Op::equal, *node.length, constant(0)), has_values);
        add(std::move(has_values), "needs its lower bound to be at most its upper one");
        if (!node.distinct) return;
        const Expression last = combined(Op::add, node.low, combined(Op::subtract, *node.length, constant(1)));
        at_most(last, node.high, "needs as many different values as its length");
        if (!node.prime || node.low.op != Op::number || node.high.op != Op::number) return;
        if (const std::optional<Integer> primes = count_primes({node.low.number, node.high.number}))
            at_most(*node.length, constant(*primes), "needs as many different primes as its length");
    }

    void add_for_graph(const Node& node) {
        const Expression& n = node.vertices;
        const Expression& m = *node.length;
        const Expression others = combined(Op::subtract, n, constant(1));
        const GraphRules& rules = node.graph;
        const Integer least = rules.no_loops ? 2 : 1;
        add(combined(Op::either, combined(Op::equal, m, constant(0)), combined(Op::less_or_equal, constant(least), n)),
            "needs more vertices to have an edge");
        if (rules.connected) at_most(others, m, "needs at least n - 1 edges to be connected");
        if (rules.acyclic && !rules.directed) {
            at_most(m, combined(Op::max, others, constant(0)), "has at most n - 1 edges if it has no cycle");
        } else if (rules.simple) {
            const Integer ways = rules.directed && !rules.acyclic ? 1 : 2;
            at_most(combined(Op::multiply, m, constant(ways)), combined(Op::multiply, n, others),
                    "has no more edges than pairs of vertices");
        }
        add(combined(Op::less_or_equal, n, constant(INT32_MAX)), "has too many vertices to be made",
            Rule::Source::size);
    }

    // Only where the number of different rounds is a plain product.
    void add_for_distinct_rounds(const Node& repeat) {
        Expression ways = constant(1);
        for (std::size_t inner = index_ + 1; inner < repeat.end; ++inner) {
            const Node& node = spec_.nodes[inner];
            if (node.kind == Kind::line || node.kind == Kind::text || node.kind == Kind::require) continue;
            if (!node.is_item() || node.longest) return;
            Expression values = combined(Op::add, combined(Op::subtract, node.high, node.low), constant(1));
            if (node.prime && node.low.op == Op::number && node.high.op == Op::number) {
                if (const auto primes = count_primes({node.low.number, node.high.number})) values = constant(*primes);
            }
            if (node.length) values = combined(Op::power, std::move(values), *node.length);
            ways = combined(Op::multiply, std::move(ways), std::move(values));
        }
        if (has_op(ways, Op::round)) return;
        if (std::ranges::any_of(items_in(spec_, ways), [&](std::size_t item) { return item > index_; })) return;
        at_most(*repeat.length, std::move(ways), "needs that many different rounds");
    }

    void add_size_rule(const Node& node) {
        Expression count = node.kind == Kind::word ? Expression{.op = Op::length, .node = index_} : *node.length;
        for (std::size_t outer = node.parent; outer != 0; outer = spec_.nodes[outer].parent) {
            if (spec_.nodes[outer].is_loop())
                count = combined(Op::multiply, std::move(count), *spec_.nodes[outer].length);
        }
        add({.op = Op::less_or_equal, .operands = {std::move(count), constant(most_made_values)}},
            "would pass the limit of " + format_size(largest_made_input) + " on an input that is made",
            Rule::Source::count);
    }

    Spec& spec_;
    const Tokens& tokens_;
    std::size_t index_ = 0;
};

// The item, and all that its bounds and length rest on.
void add_with_causes(const Spec& spec, std::size_t item, std::set<std::size_t>& items) {
    if (!items.insert(item).second) return;
    const Node& node = spec.nodes[item];
    for (const Expression& part :
         {node.low, node.high, node.length.value_or(Expression()), node.longest.value_or(Expression())}) {
        for (const std::size_t cause : items_in(spec, part)) add_with_causes(spec, cause, items);
    }
}

void add_guards(Spec& spec, std::size_t rule) {
    std::vector<std::size_t> direct = items_in(spec, spec.rules[rule].test);
    direct.push_back(spec.rules[rule].node);
    std::set<std::size_t> items;
    for (const std::size_t item : direct) {
        // How often it comes matters to a sum, and whether it comes at all to any rule.
        for (std::size_t outer = item; outer != 0; outer = spec.nodes[outer].parent) {
            if (!spec.nodes[outer].is_loop() || outer == item) continue;
            for (const std::size_t cause : items_in(spec, *spec.nodes[outer].length))
                add_with_causes(spec, cause, items);
        }
    }
    direct.pop_back();
    for (const std::size_t item : direct) add_with_causes(spec, item, items);
    Rule& own = spec.rules[rule];
    for (const std::size_t item : items) {
        // A later item reaches it only through a running value, in the next round.
        if (item <= own.node) spec.nodes[item].guards.push_back(rule);
    }
    own.reads_running = has_op(own.test, Op::running) || spec.nodes[own.node].kind >= Kind::let;
    own.reads_letters = !has_op(own.test, Op::aggregate) &&
                        any_part(own.test, [](const Expression& part) { return part.sort == Sort::letter; });
}

class ItemFinder {
public:
    explicit ItemFinder(const Spec& spec) : spec_(spec) {}

    std::vector<std::size_t> find(const Expression& expression) {
        visit(expression);
        return std::move(items_);
    }

private:
    void visit(const Expression& expression) {
        const Op op = expression.op;
        if (op == Op::value || op == Op::length || op == Op::element) items_.push_back(expression.node);
        for (const Expression& operand : expression.operands) visit(operand);
        if (op != Op::aggregate && op != Op::round && op != Op::running) return;
        if (!followed_.emplace(op, expression.node).second) return;
        if (op == Op::round) return visit(*spec_.nodes[expression.node].length);
        if (op == Op::running) return visit_changes(spec_.nodes[expression.node]);
        for (const Aggregate::Term& term : spec_.aggregates[expression.node].terms) {
            items_.push_back(term.node);
            visit(term.value);
        }
    }

    void visit_changes(const Node& let) {
        visit(let.low);
        for (const std::size_t set : let.sets) {
            visit(spec_.nodes[set].low);
            for (std::size_t outer = set; outer != let.parent; outer = spec_.nodes[outer].parent) {
                if (spec_.nodes[outer].is_loop()) visit(*spec_.nodes[outer].length);
            }
        }
    }

    const Spec& spec_;
    std::vector<std::size_t> items_;
    std::set<std::pair<Op, std::size_t>> followed_;
};

void mark_sizes(Spec& spec) {
    for (const Node& node : spec.nodes) {
        for (const Expression& size :
             {node.length.value_or(Expression()), node.longest.value_or(Expression()), node.vertices}) {
            for (const std::size_t item : items_in(spec, size)) spec.nodes[item].is_size = spec.nodes[item].is_item();
        }
    }
}

}  // namespace

bool is_visible(const Spec& spec, std::size_t item, std::size_t node) {
    if (spec.nodes[item].kind == Kind::repeat) return item != node && spec.is_within(node, item);
    const std::size_t parent = spec.nodes[item].parent;
    const std::size_t block = spec.nodes[parent].kind == Kind::line ? spec.nodes[parent].parent : parent;
    return item <= node && spec.is_within(node, block);
}

std::optional<std::size_t> look_up(const Spec& spec, const std::string& name, std::size_t node) {
    for (std::size_t item = 0; item <= node; ++item) {
        const Node& given = spec.nodes[item];
        if ((given.name == name || given.variable == name) && is_visible(spec, item, node)) return item;
    }
    return std::nullopt;
}

Expression resolve_bound(Spec& spec, const Tokens& tokens, Expression bound, std::size_t node) {
    return Resolver(spec, tokens).resolve(with_aggregates(spec, tokens, std::move(bound), node), node, std::nullopt);
}

void add_stated_rules(Spec& spec, const Tokens& tokens, const Expression& test, std::size_t node, bool everywhere) {
    if (test.op == Op::both) {
        for (const Expression& part : test.operands) add_stated_rules(spec, tokens, part, node, everywhere);
        return;
    }
    const Resolver resolver(spec, tokens);
    std::vector<std::size_t> places;
    if (!has_aggregate(test)) places = resolver.anchors(test, spec.nodes[node].parent, node, everywhere);
    // A name that is in sight means that item, and not one of the same name in a block that has ended.
    const auto in_sight = [&](std::size_t item) { return is_visible(spec, item, node); };
    if (!everywhere && std::ranges::any_of(places, in_sight)) std::erase_if(places, std::not_fn(in_sight));
    // A running value is meant as it is at the require.
    std::erase_if(places, [&](std::size_t place) {
        return !everywhere && std::ranges::any_of(resolver.lets_in(test, place), [&](std::size_t let) {
            const std::vector<std::size_t>& sets = spec.nodes[let].sets;
            return !in_sight(place) || (!sets.empty() && sets.back() > place);
        });
    });
    if (places.empty()) places = {node};
    for (const std::size_t place : places) {
        Expression resolved =
            plain_integer(tokens, resolver.resolve(with_aggregates(spec, tokens, test, node), place, place));
        spec.nodes[place].checks.push_back(spec.rules.size());
        spec.rules.push_back({std::move(resolved), place, Rule::Source::stated, "\"" + tokens.text_of(test.span) + "\"",
                              tokens.file(), tokens.line_of(test.span)});
        if (spec.rules.size() > most_rules) tokens.fail(test.span, "a spec may have at most 1,000 rules");
    }
}

void complete_rules(Spec& spec, const Tokens& tokens) {
    Implications implications(spec, tokens);
    for (std::size_t node = 0; node < spec.nodes.size(); ++node) implications.add_for(node);
    for (std::size_t rule = 0; rule < spec.rules.size(); ++rule) add_guards(spec, rule);
    mark_sizes(spec);
    work_out_ranges(spec);
}

std::vector<std::size_t> items_in(const Spec& spec, const Expression& expression) {
    return ItemFinder(spec).find(expression);
}

}  // namespace gavel::spec
