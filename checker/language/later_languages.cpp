#include "checker/language/later_languages.h"

#include <re2/re2.h>

#include <map>

namespace gavel {
namespace {

// Each with the sign of a whole program: its main function, or else that it reads the input.
const std::map<std::string_view, std::string_view>& later_languages() {
    static const std::map<std::string_view, std::string_view> all{
        {"csharp", R"(\bMain\s*\()"},
        {"haskell", R"((?m)^main\b)"},
        {"lua", R"(\bio\.(?:read|lines|stdin)\b)"},
        {"ocaml", R"(\b(?:scanf|stdin|read_(?:line|int|float))\b)"},
        {"pascal",
         R"((?is)\A(?:\s|\{[^}]*\}|\(\*.*?\*\)|//[^\n]*\n)*(?:program|uses|const|type|var|label|procedure|function|begin)\b)"},
        {"php", R"((?i)\b(?:stdin|readline)\b)"},
        {"r", R"(\bstdin\b)"},
        {"ruby", R"(\b(?:gets|STDIN|stdin|ARGF|readlines)\b)"},
        {"typescript", R"(\bstdin\b|readFileSync\(0)"}};
    return all;
}

}  // namespace

bool is_later_language(const Language* language) {
    return language != nullptr && later_languages().contains(language->name);
}

bool looks_like_a_start(std::string_view text, const Language& language) {
    const auto sign = later_languages().find(language.name);
    return sign != later_languages().end() &&
           RE2::PartialMatch(re2::StringPiece(text.data(), text.size()), RE2(std::string(sign->second), RE2::Latin1));
}

std::string as_module_name(std::string_view name, const Language& language) {
    return language.name == "pascal" || language.name == "ocaml" ? lower_case(name) : std::string(name);
}

}  // namespace gavel
