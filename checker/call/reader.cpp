#include "checker/call/reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/call/literal.h"
#include "checker/support/encoding.h"
#include "checker/support/error.h"

namespace gavel {
namespace {

struct WrittenCall {
    std::string name;  // empty if there are only arguments
    Values arguments;
    Words keywords;  // for each argument; empty if it has none
};

std::string argument_title(const Signature& signature, std::size_t at, const std::string& keyword = "") {
    if (!keyword.empty()) return "argument " + keyword;
    return "argument " + (at < signature.parameters.size() ? signature.parameters[at].name : std::to_string(at + 1));
}

WrittenCall parse_call(std::string_view bytes, const Signature& signature) {
    const std::string text = clean_text(bytes);
    LiteralParser parser(text, signature.prelude);
    WrittenCall call{parser.take_name_before("(")};
    const bool is_call = !call.name.empty();
    while (is_call ? !parser.take(")") : !parser.at_end()) {
        const std::string& keyword = call.keywords.emplace_back(parser.take_name_before("="));
        const std::string title = argument_title(signature, call.arguments.size(), keyword);
        call.arguments.push_back(in_context(title, [&] { return parser.value(); }));
        if ((is_call || !keyword.empty()) && parser.take(",")) continue;
        if (is_call && parser.take(")")) break;
        if (is_call || !parser.at_new_line()) {
            const std::string forms = fmt::format("one value on the line, or a call such as {}(1, 2)", signature.name);
            in_context(title, [&] { parser.fail_to_find(is_call ? "\",\" or \")\"" : forms); });
        }
    }
    if (is_call) parser.take(";");
    if (!parser.at_end()) parser.fail_to_find("nothing after the call");
    return call;
}

Values in_order_of_parameters(WrittenCall call, const Signature& signature) {
    const std::vector<Parameter>& parameters = signature.parameters;
    if (call.arguments.size() != parameters.size()) {
        throw InputError(fmt::format("it has {}, but {} takes {}", plural(call.arguments.size(), "argument"),
                                     to_string(signature), parameters.size()));
    }
    Values ordered(parameters.size());
    std::vector<bool> given(parameters.size());
    for (std::size_t at = 0; at < parameters.size(); ++at) {
        const std::string& name = call.keywords[at].empty() ? parameters[at].name : call.keywords[at];
        const auto place =
            static_cast<std::size_t>(std::ranges::find(parameters, name, &Parameter::name) - parameters.begin());
        if (place == parameters.size()) throw InputError(to_string(signature) + " has no argument " + name);
        if (given[place]) throw InputError("argument " + name + " is given twice");
        given[place] = true;
        ordered[place] = fitted(std::move(call.arguments[at]), parameters[place].type, "argument " + name);
    }
    return ordered;
}

}  // namespace

Value read_value(std::string_view text) {
    return read_answer(text, {});
}

Call read_call(std::string_view text, const Signature& signature) {
    WrittenCall call = parse_call(text, signature);
    const std::string name = call.name.empty() ? signature.name : call.name;
    if (name != signature.name && std::ranges::count(signature.other_names, name) == 0) {
        const std::string both = shell_quote(to_string(signature) + ", " + name);
        throw InputError(fmt::format("it calls {}, but the function is {}{}", name, to_string(signature),
                                     signature.bare ? "; to judge that too, give --function " + both : ""));
    }
    if (!signature.bare) {
        Words keywords;
        for (std::size_t at = 0; !call.name.empty() && at < std::min(call.keywords.size(), signature.parameters.size());
             ++at) {
            if (!keywords.empty() || !call.keywords[at].empty()) keywords.push_back(signature.parameters[at].name);
        }
        return {name, in_order_of_parameters(std::move(call), signature), std::move(keywords)};
    }
    if (call.name.empty() && call.arguments.empty())
        throw InputError(fmt::format("it is empty; for a call with no arguments, write {}()", name));
    if (call.name.empty() && !signature.other_names.empty())
        throw InputError(fmt::format("there are several functions, so it must be a call, such as {}(...)", name));
    if (call.name.empty()) return {name, std::move(call.arguments)};
    Words keywords;
    for (const std::string& keyword : call.keywords) {
        if (keyword.empty() && !keywords.empty()) throw InputError("an argument with no name follows one with a name");
        if (std::ranges::count(keywords, keyword) > 0) throw InputError("argument " + keyword + " is given twice");
        if (!keyword.empty()) keywords.push_back(keyword);
    }
    return {name, std::move(call.arguments), std::move(keywords)};
}

Values read_arguments(std::string_view text, const Signature& signature) {
    Call call = read_call(text, signature);
    if (signature.bare && !call.keywords.empty()) {
        throw InputError(
            fmt::format("it names an argument, so the function needs its parameters: {}(a, b)", call.name));
    }
    return std::move(call.arguments);
}

Value read_answer(std::string_view text, const Signature& signature) {
    const std::string clean = clean_text(text);
    LiteralParser parser(clean, signature.prelude);
    Value value = parser.value();
    if (!parser.at_end()) parser.fail_to_find("nothing after the value");
    return fitted(std::move(value), signature.result, "the answer");
}

std::string arguments_text(const Values& arguments) {
    std::string text;
    for (const Value& argument : arguments) text += stored_text(argument) + '\n';
    return text;
}

std::string shown(const Call& call) {
    constexpr std::size_t most_shown = 8;
    Words parts;
    for (const Value& argument : call.arguments) {
        parts.push_back(parts.size() < most_shown ? shown(argument, call.arguments.size() > 2 ? 50 : 80) : "...");
        if (parts.size() > most_shown) break;
        const std::size_t later = call.arguments.size() - parts.size();
        if (later < call.keywords.size()) parts.back().insert(0, call.keywords[call.keywords.size() - 1 - later] + '=');
    }
    return fmt::format("{}({})", call.name, join(parts, ", "));
}

std::optional<std::string> called_name(std::string_view text) {
    const std::string clean = clean_text(text.substr(0, most_value_text.count / 2));
    std::string name = LiteralParser(clean).take_name_before("(");
    const std::string_view whole = trim(clean);
    if (name.empty() || !(whole.ends_with(')') || whole.ends_with(");"))) return std::nullopt;
    return name;
}

}  // namespace gavel
