#pragma once

#include <string>
#include <string_view>

#include "checker/language/languages.h"

// What the table says of the files of one program, for languages whose sources are read by patterns alone.
namespace gavel {

// Whether its row has `main` or `reads_input`.
bool has_sign_of_a_start(const Language& language);

// Whether a source has that sign, and so is a whole program and not a module.
bool looks_like_a_start(std::string_view text, const Language& language);

// The form in which a module's name is compared with what a source imports.
std::string as_module_name(std::string_view name, const Language& language);

// The files that Pascal's {$I defs.inc} and PHP's include "util.inc" name.
Words included_pieces(std::string_view text);

}  // namespace gavel
