#include "testgen/arguments/first_spec.h"

#include <fmt/core.h>

#include "checker/support/error.h"
#include "testgen/spec/spec.h"

namespace gavel::arguments {
namespace {

std::string first_values(const Type& type) {
    if (type.kind == Type::Kind::optional) return first_values(type.inner.front());
    if (type.kind == Type::Kind::integer) return "-100..100";
    if (type.kind == Type::Kind::real) return "-100..100 decimals 2";
    return type.kind == Type::Kind::boolean ? "{false, true}" : "";
}

std::string first_statement(const std::string& name, const Type& type, const std::string& size) {
    using Kind = Type::Kind;
    if (type.kind == Kind::any) throw InputError(fmt::format("give {} a type", name));
    if (type.kind == Kind::dict) throw InputError(fmt::format("{} holds a dict, which a spec cannot give", name));
    if (type.kind == Kind::optional) return first_statement(name, type.inner.front(), size);
    if (type.kind == Kind::string) return name + "[1..100] of \"a-z\"";
    if (const std::string values = first_values(type); !values.empty()) return name + " in " + values;
    const Type each = type.kind == Kind::list ? type.inner.front() : Type{Kind::integer};
    if (const std::string values = first_values(each); !values.empty())
        return fmt::format("{0} in 1..100, {1}[{0}] in {2}", size, name, values);
    return fmt::format("{0} in 1..100; repeat {0} {{ {1} }}", size, first_statement(name, each, size + "_each"));
}

}  // namespace

std::string first_spec(const Signature& signature) {
    if (signature.parameters.empty()) throw InputError("give its arguments, as in 'maxSub(a: list[int]) -> int'");
    std::string text;
    for (const auto& [name, type] : signature.parameters) text += first_statement(name, type, name + "_size") + '\n';
    return text;
}

std::string small_rule(const std::string& spec) {
    Words rules;
    const spec::Spec parsed = spec::parse_spec(spec, "input.spec");
    for (const spec::Node& node : parsed.nodes) {
        if (node.is_size) rules.push_back(node.name + " <= 3");
        if (node.longest) rules.push_back("len(" + node.name + ") <= 5");
    }
    return join(rules, " and ");
}

}  // namespace gavel::arguments
