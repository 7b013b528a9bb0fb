#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "checker/call/driver.h"
#include "checker/call/drivers/native.h"
#include "checker/support/error.h"

namespace gavel {
namespace embedded {
extern const std::string_view cpp_driver;
}  // namespace embedded

namespace {

constexpr std::string_view cpp_list_node =
    "struct ListNode { int val; ListNode* next;"
    " ListNode(int value = 0, ListNode* rest = nullptr) : val(value), next(rest) {} };\n";
constexpr std::string_view cpp_tree_node =
    "struct TreeNode { int val; TreeNode* left; TreeNode* right; TreeNode(int value = 0, TreeNode* low = nullptr,"
    " TreeNode* high = nullptr) : val(value), left(low), right(high) {} };\n";

// Practice sites open namespace std. That would make a global such as `count` ambiguous, so a file that has includes
// of its own gets it only if it is seen to need it.
bool needs_namespace_std(const NamedFile& file) {
    if (included_names(file.content).empty()) return true;
    const SourceTokens tokens(Syntax::cpp, file.content);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const SourceToken& token = tokens[at];
        const bool is_standard =
            token.is_any({"string", "cout"}) ||
            (tokens[at + 1].is_angle && token.is_any({"vector", "map", "set", "unordered_map", "unordered_set", "pair",
                                                      "queue", "stack", "deque", "priority_queue", "function"})) ||
            (tokens[at + 1].is("(") && token.is_any({"max", "min", "swap", "sort", "reverse", "to_string"}));
        if (is_standard && !tokens[at - 1].is_any({"::", ".", "->"})) return true;
    }
    return false;
}

// A file that includes little may have a global with a name that the whole library would take from it.
bool clashes_with_library(const NamedFile& file, const Survey& found) {
    constexpr std::string_view taken =
        "array copy count deque distance fill find function gcd hash j0 j1 lcm list map merge partition plus "
        "queue rank ratio remove reverse sample search set sort span stack unique vector visit y0 y1";
    return !included_names(file.content).empty() &&
           std::ranges::any_of(split(taken, ' '), [&](std::string_view name) { return found.globals.contains(name); });
}

std::string cpp_preamble(const NamedFile& file, const Survey& found) {
    std::string text = clashes_with_library(file, found) ? "" : "#include <bits/stdc++.h>\n";
    text += "#include \"gavel_cpp.h\"\n";
    if (needs_namespace_std(file)) text += "using namespace std;\n";
    if (!found.defined.contains("ListNode")) text += cpp_list_node;
    if (!found.defined.contains("TreeNode")) text += cpp_tree_node;
    return text;
}

// One that takes these arguments, then a public method of Solution, then a definition.
const Declaration& choose_overload(const Survey& found, const Signature& signature) {
    const auto is_callable = [](const Declaration& each) {
        return !each.is_method || each.scopes.back() == "Solution";
    };
    const auto rank = [&](const Declaration& each) {
        const std::size_t count = signature.parameters.size();
        const bool takes_them = signature.bare || (each.required <= count && count <= each.parameters.size());
        return std::tuple(is_callable(each), takes_them, !(each.is_method && each.is_private), each.is_method,
                          -static_cast<std::ptrdiff_t>(each.required), each.has_body);
    };
    const Declaration& best = *std::ranges::max_element(found.declarations, {}, rank);
    if (!is_callable(best)) {
        throw InputError(fmt::format("{}: it must be free or a method of Solution, and is a method of {}",
                                     missing_function(signature.name), best.scopes.back()));
    }
    if (best.is_method && best.is_private)
        throw InputError(fmt::format("line {}: {} is private; write `public:` before it", best.line, signature.name));
    if (best.is_template) {
        throw InputError(signature.name +
                         " is a template: declare the types of its parameters, as they decide what it is given");
    }
    return best;
}

// The submission's macros apply to this text, so it uses no name but the submission's and those that start with gavel_.
std::string cpp_call(const Survey& found, const Declaration& declaration, const Signature& signature) {
    const std::string scope = join(declaration.scopes, "::");
    const std::string name = fmt::format("{}{}::{}", scope.empty() ? "" : "::", scope, signature.name);
    Words declared;
    for (const Words& parameter : declaration.parameters) declared.push_back(join(parameter, " "));
    const bool is_overloaded = std::ranges::count(found.declarations, declaration.scopes, &Declaration::scopes) > 1;
    const std::string function =
        is_overloaded ? fmt::format("static_cast<void (*)({})>(nullptr)", join(declared, ", ")) : '&' + name;

    std::string read;
    std::string send;
    Words passed;
    std::size_t count = 0;
    const std::size_t given = signature.parameters.size();
    for (; passed.size() < declared.size() && (count < given || passed.size() < declaration.required); ++count) {
        const std::string& parameter = declared[passed.size()];
        read += fmt::format("gavel_cpp::gavel_argument<decltype(gavel_cpp::gavel_parameters({})), {}> gavel_{}; ",
                            function, passed.size(), count);
        passed.push_back(fmt::format("gavel_{}.gavel_pass()", count));
        send += fmt::format("gavel_{}.gavel_send({:d}); ", count, signature.result_argument == count);
        // As in C, an array is followed by its size, unless the signature lists that itself.
        const bool is_array = count < given && signature.parameters[count].type.kind == Type::Kind::list &&
                              parameter.find_first_of("*[") != std::string::npos && !contains(parameter, "<") &&
                              !contains(parameter, "char");
        if (!is_array || passed.size() + (given - count - 1) >= declaration.required) continue;
        if (count + 1 == given || !declared[passed.size()].ends_with(' ' + signature.parameters[count + 1].name))
            passed.push_back(fmt::format("gavel_{}.gavel_size()", count));
    }
    const std::string callee =
        declaration.is_method ? fmt::format("gavel_cpp::gavel_fresh<::{0}>(new ::{0}())->{1}", scope, signature.name)
                              : name;
    return fmt::format(
        "void gavel_answer() {{ gavel_cpp::gavel_guard([] {{ gavel_expect_arguments(\"{}\", {}); {}"
        "if (!gavel_may_call()) {{ return; }} gavel_cpp::gavel_finish(({}({}), gavel_cpp::gavel_nothing())); "
        "if (gavel_wants_arguments()) {{ {}}} }}); }}",
        signature.name, count, read, callee, join(passed, ", "), send);
}

}  // namespace

SourceFiles with_cpp_driver(const SourceFiles& source, const Signature& signature) {
    const Survey found = survey(source, Syntax::cpp, signature.name);
    const Declaration* const declaration = found.declarations.empty() ? nullptr : &choose_overload(found, signature);
    const std::string before = cpp_preamble(source.files.at(declaration != nullptr ? declaration->file : 0), found);
    const std::string after = declaration != nullptr ? cpp_call(found, *declaration, signature) : "";
    SourceFiles wrapped = with_native_driver(source, declaration, before, after);
    wrapped.files.push_back({"gavel_cpp.h", std::string(embedded::cpp_driver)});
    return wrapped;
}

}  // namespace gavel
