#include "checker/language/modules.h"

#include <re2/re2.h>

namespace gavel {

bool has_sign_of_a_start(const Language& language) {
    return !language.main.empty() || !language.reads_input.empty();
}

bool looks_like_a_start(std::string_view text, const Language& language) {
    const RE2 sign(language.main.empty() ? language.reads_input : language.main, RE2::Latin1);
    return has_sign_of_a_start(language) && RE2::PartialMatch(re2::StringPiece(text.data(), text.size()), sign);
}

Words included_pieces(std::string_view text) {
    if (!contains(text, "$") && !contains(text, "<?")) return {};
    static const RE2 naming(R"((?i)(?:\{|\(\*)\$I(?:NCLUDE)?\s+'?([^}'*\n]*[^}'*\s]))"
                            R"(|\b(?:require|include)(?:_once)?\b[^;'"\n]*['"]/?([^'"\n]+\.inc)['"])",
                            RE2::Latin1);
    Words names;
    re2::StringPiece rest(text.data(), text.size());
    for (std::string pascal, php; names.size() < 2000 && RE2::FindAndConsume(&rest, naming, &pascal, &php);) {
        if (!php.empty()) names.push_back(php);
        if (pascal.empty()) continue;
        // Free Pascal tries these spellings too.
        pascal = replace_all(pascal, "\\", "/") + (Path(pascal).has_extension() ? "" : ".inc");
        names.insert(names.end(), {pascal, lower_case(pascal)});
    }
    return names;
}

std::string as_module_name(std::string_view name, const Language& language) {
    return language.modules_ignore_case ? lower_case(name) : std::string(name);
}

}  // namespace gavel
