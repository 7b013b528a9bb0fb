#include <fmt/core.h>

#include <algorithm>

#include "checker/call/driver.h"
#include "checker/call/drivers/native.h"
#include "checker/support/error.h"

namespace gavel {
namespace {

// A header is added only where it is needed, as it takes names such as y1 and index from the submission.
constexpr std::pair<std::string_view, std::string_view> c_headers[] = {
    {"assert.h", "assert"},
    {"ctype.h", "isalnum isalpha isdigit islower isspace isupper tolower toupper"},
    {"float.h", "DBL_EPSILON DBL_MAX DBL_MIN FLT_MAX"},
    {"limits.h", "CHAR_BIT INT_MAX INT_MIN LLONG_MAX LLONG_MIN LONG_MAX LONG_MIN SHRT_MAX UINT_MAX ULLONG_MAX"},
    {"math.h", "INFINITY ceil exp fabs floor fmax fmin fmod log log10 log2 pow round sqrt"},
    {"stdbool.h", "bool false true"},
    {"stdint.h", "INT32_MAX INT32_MIN INT64_MAX int16_t int32_t int64_t int8_t uint16_t uint32_t uint64_t uint8_t"},
    {"stdio.h", "fprintf printf putchar puts scanf snprintf sprintf sscanf"},
    {"stdlib.h", "abs atoi atol atoll bsearch calloc exit free labs llabs malloc qsort rand realloc strtol"},
    {"string.h",
     "memcmp memcpy memmove memset strcat strchr strcmp strcpy strdup strlen strncmp strncpy strndup strstr strtok"},
};

std::string c_preamble(const NamedFile& file, const Survey& found) {
    std::string text = "#include \"gavel_wire.h\"\n";
    for (const auto& [header, list] : c_headers) {
        const auto names = split(list, ' ');
        const bool is_used = std::ranges::any_of(names, [&](auto name) { return found.names.contains(name); });
        const bool clashes = std::ranges::any_of(names, [&](auto name) { return found.defined.contains(name); });
        if (is_used && !clashes && !contains(file.content, fmt::format("#include <{}>", header)))
            text += fmt::format("#include <{}>\n", header);
    }
    if (found.names.contains("UT_hash_handle") && !contains(file.content, "uthash.h"))
        text += "#if __has_include(<uthash.h>)\n#include <uthash.h>\n#endif\n";
    if (!found.defined.contains("ListNode")) text += "struct ListNode { int val; struct ListNode* next; };\n";
    if (!found.defined.contains("TreeNode")) text += "struct TreeNode { int val; struct TreeNode *left, *right; };\n";
    return text;
}

struct CType {
    std::string base;
    std::size_t stars = 0;
};

// Of a parameter, or of the tokens before a function's name. An array is a pointer.
CType c_type_of(Words tokens, bool has_name) {
    const auto bracket = std::ranges::find(tokens, "[");
    const auto stars = static_cast<std::size_t>(std::ranges::count(tokens.begin(), bracket, "*")) +
                       static_cast<std::size_t>(std::ranges::count(tokens, "["));
    tokens.erase(bracket, tokens.end());
    if (has_name && tokens.size() > 1 && tokens.back() != "*") tokens.pop_back();
    const Words dropped{"*", "const", "volatile", "restrict", "register", "static", "inline", "extern"};
    std::erase_if(tokens, [&](const std::string& token) { return std::ranges::count(dropped, token) > 0; });
    return {tokens.empty() ? "int" : join(tokens, " "), stars};
}

// What C can hold: an item, an array of items, or an array of those.
struct CShape {
    Type::Kind item = Type::Kind::any;
    std::size_t lists = 0;
};

CShape c_shape_of(const Type& type) {
    using enum Type::Kind;
    CShape shape;
    const Type* item = &type;
    for (; item->kind == list; item = &item->inner.front()) ++shape.lists;
    const bool may_be_null = item->kind == optional;
    shape.item = may_be_null ? item->inner.front().kind : item->kind;
    const bool is_pointer = shape.item == string || shape.item == list_node || shape.item == tree_node;
    const bool is_number = shape.item == integer || shape.item == real || shape.item == boolean;
    if (shape.lists > 2 || !(is_pointer || (is_number && !may_be_null))) {
        throw InputError(shape.item == any ? "a function in C needs a signature with all its types, such as "
                                             "'maxSub(a: list[int]) -> int'"
                                           : "a function in C cannot take or return " + to_string(type));
    }
    return shape;
}

// Writes gavel_answer(), by walking the signature and the declaration side by side.
class CCall {
public:
    CCall(const Declaration& declaration, const Signature& signature)
        : declaration_(declaration), signature_(signature) {}

    std::string text() {
        const CType result = c_type_of(declaration_.result, false);
        const bool is_sent = !signature_.result_argument && (result.base != "void" || result.stars > 0);
        const CShape shape = is_sent ? c_shape_of(signature_.result) : CShape();
        std::size_t sizes = 0;
        for (const Parameter& parameter : signature_.parameters) sizes += c_shape_of(parameter.type).lists;
        // A signature may list the size itself, as in sum(a: list[int], n: int).
        const std::size_t plain = signature_.parameters.size() + shape.lists;
        has_sizes_ = declaration_.parameters.size() != plain;
        if (has_sizes_ && declaration_.parameters.size() != plain + sizes) {
            throw InputError(fmt::format(
                "wrong number of arguments: {} takes {}, but {} needs {} in C, where an array is followed by its size, "
                "an array of arrays by its size and column sizes, and a returned array needs int* returnSize",
                signature_.name, declaration_.parameters.size(), to_string(signature_), plain + sizes));
        }
        for (std::size_t index = 0; index < signature_.parameters.size(); ++index) add_argument(index);
        const std::string call = is_sent
                                     ? call_for_result(result, shape)
                                     : fmt::format("{}({}); gavel_put_none();", signature_.name, join(passed_, ", "));
        return fmt::format(
            "void gavel_answer(void) {{ gavel_expect_arguments(\"{}\", {}); {}if (!gavel_may_call()) {{ return; }} {} "
            "if (gavel_wants_arguments()) {{ {}}} }}",
            signature_.name, signature_.parameters.size(), read_, call, send_);
    }

private:
    [[noreturn]] void mismatch(const std::string& what, const Words& tokens, const Type& type) const {
        throw InputError(fmt::format("line {}: {} of {} is declared as `{}`, which cannot hold {}", declaration_.line,
                                     what, signature_.name, join(tokens, " "), to_string(type)));
    }

    // Declares a gavel_type for the items. False if the declaration cannot hold them.
    bool describe(const std::string& name, const CType& type, const CShape& shape) {
        using enum Type::Kind;
        if (type.stars < shape.lists) return false;
        const std::size_t stars = type.stars - shape.lists;
        const std::string item = type.base + std::string(stars, '*');
        const auto declare = [&](const std::string& variable, const std::string& kind, const std::string& of,
                                 const std::string& shown, const std::string& node = "0, 0, 0, {0, 0}") {
            read_ += fmt::format("const struct gavel_type {} = {{{}, sizeof({}), \"{}\", {}, 0}}; ", variable, kind, of,
                                 shown, node);
        };
        const auto number_kind = [](const std::string& of) { return fmt::format("GAVEL_NUMBER_KIND({})", of); };
        if (shape.item == list_node || shape.item == tree_node) {
            const std::string node = fmt::format("__typeof__(*({})0)", item);
            const std::string value = fmt::format("__typeof__((({})0)->val)", item);
            const bool is_list = shape.item == list_node;
            declare(name + "_value", number_kind(value), value, "a node's val");
            declare(
                name, is_list ? "'L'" : "'T'", item, item,
                fmt::format("&{0}_value, sizeof({1}), offsetof({1}, val), {{offsetof({1}, {2}), offsetof({1}, {3})}}",
                            name, node, is_list ? "next" : "left", is_list ? "next" : "right"));
            return stars <= 1;
        }
        declare(name,
                shape.item == string    ? (stars == 0 ? "'c'" : "'s'")
                : shape.item == boolean ? "'b'"
                                        : number_kind(item),
                item, item);
        if (shape.item == string) return stars <= 1 && type.base.ends_with("char");
        return stars == 0 && !type.base.starts_with("struct") && !contains(type.base, "128");
    }

    // The next parameter, which must be a size or a pointer to sizes.
    void pass_size(std::string value, std::size_t stars, const std::string& role) {
        const Words& tokens = declaration_.parameters.at(passed_.size());
        const CType type = c_type_of(tokens, true);
        if (type.stars != stars || (stars > 0 && type.base != "int")) {
            throw InputError(fmt::format("line {}: {} has `{}` where it needs int{} {}", declaration_.line,
                                         signature_.name, join(tokens, " "), std::string(stars, '*'), role));
        }
        passed_.push_back(stars == 0 ? fmt::format("({}){}", type.base, value) : std::move(value));
    }

    void add_argument(std::size_t index) {
        const Parameter& parameter = signature_.parameters[index];
        const Words& tokens = declaration_.parameters.at(passed_.size());
        const CType type = c_type_of(tokens, true);
        const CShape shape = c_shape_of(parameter.type);
        const std::string name = fmt::format("gavel_{}", index);
        // The rows of a[][N] are no pointers.
        if (std::ranges::count(tokens, "[") > 1 || std::ranges::count(tokens, "(") > 0 ||
            !describe(name + "_type", type, shape)) {
            mismatch("the argument " + parameter.name, tokens, parameter.type);
        }
        constexpr const char* reads[] = {
            "gavel_get(&{0}_type, &{0}); ", "size_t {0}_size; gavel_get_array(&{0}_type, &{0}, &{0}_size); ",
            "size_t {0}_size; int* {0}_columns; gavel_get_rows(&{0}_type, &{0}, &{0}_size, &{0}_columns); "};
        read_ += fmt::format("{}{} {}; gavel_next_argument(); ", type.base, std::string(type.stars, '*'), name) +
                 fmt::format(fmt::runtime(reads[shape.lists]), name);
        send_ += fmt::format("gavel_put_argument({:d}); ", signature_.result_argument == index) + put(name, shape);
        passed_.push_back(type.stars > 1 ? "(void*)" + name : name);  // whatever of it is const
        if (has_sizes_ && shape.lists > 0) pass_size(name + "_size", 0, parameter.name + "Size");
        if (has_sizes_ && shape.lists > 1) pass_size(name + "_columns", 1, parameter.name + "ColSize");
    }

    static std::string put(const std::string& name, const CShape& shape) {
        constexpr const char* puts[] = {"gavel_put(&{0}_type, &{0}); ", "gavel_put_array(&{0}_type, {0}, {0}_size); ",
                                        "gavel_put_rows(&{0}_type, {0}, {0}_size, {0}_columns); "};
        return fmt::format(fmt::runtime(puts[shape.lists]), name);
    }

    std::string call_for_result(const CType& type, const CShape& shape) {
        if (!describe("gavel_result_type", type, shape)) mismatch("the result", declaration_.result, signature_.result);
        if (shape.lists > 0) {
            read_ += "int gavel_result_size = 0; ";
            pass_size("&gavel_result_size", 1, "returnSize");
        }
        if (shape.lists > 1) {
            read_ += "int* gavel_result_columns = 0; ";
            pass_size("&gavel_result_columns", 2, "returnColumnSizes");
        }
        return fmt::format("__typeof__({0}({1})) gavel_result = {0}({1}); {2}", signature_.name, join(passed_, ", "),
                           put("gavel_result", shape));
    }

    const Declaration& declaration_;
    const Signature& signature_;
    bool has_sizes_ = true;
    std::string read_;
    std::string send_;
    Words passed_;
};

}  // namespace

SourceFiles with_c_driver(const SourceFiles& source, const Signature& signature) {
    if (signature.bare) c_shape_of(Type());
    const Survey found = survey(source, Syntax::c, signature.name);
    if (found.declarations.empty())
        return with_native_driver(source, nullptr, c_preamble(source.files.at(0), found), "");
    const Declaration& declaration = *std::ranges::max_element(found.declarations, {}, &Declaration::has_body);
    return with_native_driver(source, &declaration, c_preamble(source.files[declaration.file], found),
                              CCall(declaration, signature).text());
}

}  // namespace gavel
