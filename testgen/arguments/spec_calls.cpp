#include "testgen/arguments/spec_calls.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "checker/call/reader.h"
#include "checker/support/blob_text.h"
#include "testgen/arguments/input_writer.h"
#include "testgen/arguments/trees.h"

namespace gavel {
namespace {

using arguments::Binding;

Value number_value(const spec::Node& node, const Binding& binding, spec::Integer number) {
    if (node.kind == spec::Kind::choice) return binding.choices[static_cast<std::size_t>(number)];
    if (binding.each == Type::Kind::boolean) return Value::of_bool(number != 0);
    if (binding.each == Type::Kind::integer) return Value::of_int(number);
    return Value::of_float(std::strtod(spec::format_value(number, node.decimals).c_str(), nullptr));
}

Value word_value(const spec::Node& node, const Binding& binding, const spec::Values& letters) {
    std::string word;
    for (const spec::Integer letter : letters) word += node.words.front()[static_cast<std::size_t>(letter)];
    if (binding.kind != Type::Kind::list) return Value::of_string(std::move(word));
    Values items;
    for (const char letter : word) items.push_back(Value::of_string({letter}));
    return Value::of_items(std::move(items));
}

// `entries` are those of the block that holds the node.
Value bound_value(const spec::Spec& spec, const Binding& binding, const std::vector<spec::Record::Entry>& entries) {
    const spec::Node& node = spec.nodes[binding.node];
    const auto entry = std::ranges::find(entries, binding.node, &spec::Record::Entry::node);
    if (node.kind == spec::Kind::word) return word_value(node, binding, entry->values);
    if (!node.length) return number_value(node, binding, entry->values.front());
    Values items;
    items.reserve(entry->values.size() + entry->rounds.size());
    for (const spec::Integer number : entry->values) items.push_back(number_value(node, binding, number));
    if (binding.kind == Type::Kind::tree_node)
        return arguments::tree_of({std::move(items), std::next(entry)->values}, node.sorted);
    for (const spec::Record& round : entry->rounds) {
        Values row;
        if (node.kind == spec::Kind::graph && binding.in_rows) {
            for (const spec::Integer end : round.entries.front().values) row.push_back(Value::of_int(end + node.base));
        }
        for (const Binding& part : binding.parts) row.push_back(bound_value(spec, part, round.entries));
        items.push_back(binding.in_rows ? Value::of_items(std::move(row)) : std::move(row.front()));
    }
    return Value::of_items(std::move(items));
}

void make_tuples(Value& value, std::uint64_t depths) {
    if (depths == 0 || value.kind != Value::Kind::list) return;
    if (depths % 2 == 1) value.kind = Value::Kind::tuple;
    for (Value& item : value.items) make_tuples(item, depths / 2);
}

// A spec's reader counts an array's values from 1, as in "a[1] = 7 is not".
std::string counted_from_zero(std::string message) {
    const std::size_t open = message.find('[');
    const std::size_t close = message.find("] = ");
    if (open >= close || message.find(' ') != close + 1) return message;
    const std::optional<spec::Integer> place = spec::as_integer(message.substr(open + 1, close - open - 1));
    return place ? message.replace(open + 1, close - open - 1, std::to_string(*place - 1)) : message;
}

}  // namespace

SpecCalls::SpecCalls(const SpecText& text, Signature signature, TupleDepths tuples)
    : signature_(std::move(signature)), tuples_(std::move(tuples)) {
    const spec::Spec given = spec::parse_spec(text.text, text.file);
    text_ = {text.file, arguments::with_tree_shapes(given, arguments::bind(given, signature_))};
    spec_ = spec::parse_spec(text_.text, text_.file);
    bindings_ = arguments::bind(spec_, signature_);
    tuples_.resize(bindings_.size());
}

Values SpecCalls::arguments_in(const spec::Record& record) const {
    Values values;
    for (const Binding& binding : bindings_) values.push_back(bound_value(spec_, binding, record.entries));
    return values;
}

Blob SpecCalls::call_of(const Blob& input) const {
    spec::Record record;
    if (const auto fault = spec::read_input(spec_, BlobText(input).view(), &record))
        throw JudgeError("the input that was made breaks the spec: " + fault->describe());
    Values values = arguments_in(record);
    std::string call;
    for (std::size_t at = 0; at < values.size(); ++at) {
        make_tuples(values[at], tuples_[at]);
        call += (tuples_[at] != 0 ? python_text(values[at]) : stored_text(values[at])) + '\n';
    }
    return Blob::of(call);
}

std::string SpecCalls::input_of(std::string_view call) const {
    const Values values = read_arguments(call, signature_);
    if (values.size() != bindings_.size()) {
        throw InputError(fmt::format("the call has {}, but the spec gives {}; name them in --function",
                                     plural(values.size(), "argument"), bindings_.size()));
    }
    arguments::WrittenInput written = arguments::write_input(spec_, bindings_, values);
    spec::Record record;
    if (written.lengths_fit || spec::read_input(spec_, written.text, &record)) return std::move(written.text);
    // One list that is too long may have made up for another that is too short.
    if (arguments::write_input(spec_, bindings_, arguments_in(record)).lengths != written.lengths)
        throw InputError("its lists do not have the lengths that the spec asks for");
    return std::move(written.text);
}

std::optional<std::string> SpecCalls::fault(const spec::Spec& narrowed, std::string_view call, spec::Seen* seen) const {
    try {
        const std::optional<spec::Fault> found = spec::read_input(narrowed, input_of(call), nullptr, seen);
        return found ? std::optional(counted_from_zero(found->message)) : std::nullopt;
    } catch (const InputError& error) {
        return error.what();
    }
}

}  // namespace gavel
