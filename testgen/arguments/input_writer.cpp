#include "testgen/arguments/input_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "checker/support/error.h"
#include "testgen/arguments/trees.h"

namespace gavel::arguments {
namespace {

class InputWriter {
public:
    struct Given {
        const Binding* binding = nullptr;
        const Value* value = nullptr;
    };
    using Givens = std::vector<Given>;

    explicit InputWriter(const spec::Spec& spec) : spec_(spec), numbers_(spec.nodes.size()) {}

    WrittenInput write(const Givens& givens) {
        block(0, givens);
        std::string& text = written_.text;
        for (const std::string& token : tokens_) {
            if (token != "\n" && !text.empty() && text.back() != '\n') text += ' ';
            text += token;
        }
        return std::move(written_);
    }

private:
    using Node = spec::Node;

    [[noreturn]] void refuse(const Value& value, const Node& node) const {
        throw InputError(fmt::format("{} does not fit \"{}\"", shown(value, 60), spec_.text_of(node.span)));
    }

    const Values& items_of(const Given& given) const {
        const Type::Kind kind = given.binding->kind;
        const bool has_no_node =
            given.value->kind == Value::Kind::none && (kind == Type::Kind::list_node || kind == Type::Kind::tree_node);
        if (!given.value->is_sequence() && !has_no_node) refuse(*given.value, spec_.nodes[given.binding->node]);
        return given.value->items;
    }

    void note_length(const Node& node, std::size_t length) {
        const auto count = static_cast<spec::Integer>(length);
        written_.lengths.push_back(count);
        if (node.longest) return;
        const std::optional<Size> size = size_behind(*node.length, count);
        if (!size && node.length->op != spec::Op::number) {
            written_.lengths_fit = false;
            return;
        }
        const std::optional<spec::Integer> known = size ? numbers_[size->node] : std::nullopt;
        if (size ? !size->is_exact || known.value_or(size->value) != size->value : node.length->number != count) {
            throw InputError(
                fmt::format("a length of {} does not fit \"{}\"{}", count, spec_.text_of(node.span),
                            known ? fmt::format(", as {} = {}", spec_.nodes[size->node].name, *known) : ""));
        }
        if (size) numbers_[size->node] = size->value;
    }

    std::string number_text(const Node& node, const Binding& binding, const Value& value) const {
        if (node.kind == spec::Kind::choice) {
            const auto found = std::ranges::find(binding.choices, value);
            if (found == binding.choices.end()) refuse(value, node);
            return node.words[static_cast<std::size_t>(found - binding.choices.begin())];
        }
        if (value.kind == Value::Kind::boolean && binding.each == Type::Kind::boolean) return value.truth ? "1" : "0";
        if (value.kind == Value::Kind::integer)
            return node.decimals == 0 ? value.text
                                      : value.text + '.' + std::string(static_cast<std::size_t>(node.decimals), '0');
        std::string text = fmt::format("{:.{}f}", value.real == 0 ? 0.0 : value.real, node.decimals);
        if (value.kind != Value::Kind::real || binding.each != Type::Kind::real ||
            std::strtod(text.c_str(), nullptr) != value.real)
            refuse(value, node);
        return text;
    }

    void word(const Node& node, const Given& given) {
        std::string text = given.value->text;
        if (given.binding->kind == Type::Kind::list) {
            for (const Value& letter : items_of(given)) {
                if (letter.kind != Value::Kind::string || letter.text.size() != 1) refuse(letter, node);
                text += letter.text;
            }
        } else if (given.value->kind != Value::Kind::string) {
            refuse(*given.value, node);
        }
        if (text.find_first_not_of(node.words.front()) != std::string::npos) refuse(*given.value, node);
        note_length(node, text.size());
        tokens_.push_back(std::move(text));
    }

    void array(const Node& node, const Given& given) {
        const bool is_tree = given.binding->kind == Type::Kind::tree_node;
        FlatTree tree = is_tree ? flattened(*given.value, node.sorted) : FlatTree();
        const Values& items = is_tree ? tree.values : items_of(given);
        note_length(node, items.size());
        for (std::size_t at = 0; at < items.size(); ++at) {
            if (node.wrap > 0 && at > 0 && at % static_cast<std::size_t>(node.wrap) == 0) tokens_.emplace_back("\n");
            tokens_.push_back(number_text(node, *given.binding, items[at]));
        }
        tree_shape_ = std::move(tree.children);
    }

    // The place of a size that no argument gives is left empty, and added to `sizes`.
    void line(const Node& outer, const Givens& givens, std::vector<std::pair<std::size_t, std::size_t>>& sizes) {
        for (const std::size_t index : outer.children) {
            const Node& node = spec_.nodes[index];
            const auto given = std::ranges::find(givens, index, [](const Given& each) { return each.binding->node; });
            numbers_[index].reset();
            if (node.kind == spec::Kind::text) {
                tokens_.push_back(node.words.front());
            } else if (is_tree_shape(node)) {
                for (const spec::Integer children : tree_shape_)
                    tokens_.push_back(node.words.at(static_cast<std::size_t>(children)));
            } else if (given == givens.end()) {
                sizes.emplace_back(index, tokens_.size());
                tokens_.emplace_back();
            } else if (node.length) {
                node.kind == spec::Kind::word ? word(node, *given) : array(node, *given);
            } else {
                tokens_.push_back(number_text(node, *given->binding, *given->value));
                numbers_[index] = spec::as_integer(tokens_.back());
            }
        }
        tokens_.emplace_back("\n");
    }

    // What one round of the loop gives. It writes the ends of an edge.
    void add_round(const Node& node, const Binding& binding, const Value& round, Givens& givens) {
        if (!binding.in_rows) return givens.push_back({&binding.parts.front(), &round});
        const std::size_t ends = node.kind == spec::Kind::graph ? 2 : 0;
        if (!round.is_sequence() || round.items.size() != ends + binding.parts.size()) refuse(round, node);
        for (std::size_t at = 0; at < ends; ++at)
            tokens_.push_back(number_text(node, {.each = Type::Kind::real}, round.items[at]));
        for (std::size_t at = ends; at < round.items.size(); ++at)
            givens.push_back({&binding.parts[at - ends], &round.items[at]});
    }

    void loop(std::size_t index, Givens lists) {
        const Node& node = spec_.nodes[index];
        std::erase_if(lists, [&](const Given& each) { return each.binding->node != index; });
        const std::size_t count = items_of(lists.at(0)).size();
        for (const Given& list : lists) {
            if (items_of(list).size() != count)
                throw InputError(fmt::format("the lists of \"{}\" differ in length", spec_.text_of(node.span)));
        }
        note_length(node, count);
        for (std::size_t at = 0; at < count; ++at) {
            Givens givens;
            for (const Given& list : lists) add_round(node, *list.binding, list.value->items[at], givens);
            block(index, givens);
        }
    }

    void block(std::size_t index, const Givens& givens) {
        const Node& outer = spec_.nodes[index];
        std::vector<std::pair<std::size_t, std::size_t>> sizes;
        if (outer.kind == spec::Kind::graph) line(outer, givens, sizes);
        for (const std::size_t child : outer.children) {
            if (spec_.nodes[child].kind == spec::Kind::line) line(spec_.nodes[child], givens, sizes);
            if (spec_.nodes[child].is_loop()) loop(child, givens);
        }
        // A grid with no rows does not tell its width.
        for (const auto& [size, token] : sizes)
            tokens_[token] = std::to_string(numbers_[size].value_or(spec_.ranges[size].low));
    }

    const spec::Spec& spec_;
    std::vector<std::optional<spec::Integer>> numbers_;  // by node
    spec::Values tree_shape_;                            // of the last array
    Words tokens_;
    WrittenInput written_;
};

}  // namespace

WrittenInput write_input(const spec::Spec& spec, const std::vector<Binding>& bindings, const Values& arguments) {
    InputWriter::Givens givens;
    for (std::size_t at = 0; at < bindings.size(); ++at) givens.push_back({&bindings[at], &arguments[at]});
    return InputWriter(spec).write(givens);
}

}  // namespace gavel::arguments
