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

std::string as_module_name(std::string_view name, const Language& language) {
    return language.modules_ignore_case ? lower_case(name) : std::string(name);
}

}  // namespace gavel
