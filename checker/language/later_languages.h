#pragma once

#include <string>
#include <string_view>

#include "checker/language/languages.h"

// Files of the languages that came with release 0.3 were data before it, and users wrote rows of their own for them.
// So these languages give way: to such a row, to another language in the same folder, and to a #! line.
namespace gavel {

bool is_later_language(const Language* language);

// Whether a source looks like a whole program, and not a module. False for any other language.
bool looks_like_a_start(std::string_view text, const Language& language);

// The form in which a module's name is compared with what a source imports: lower case, where case does not matter.
std::string as_module_name(std::string_view name, const Language& language);

}  // namespace gavel
