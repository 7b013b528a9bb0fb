#pragma once

#include <functional>

#include "checker/language/languages.h"
#include "checker/language/source.h"

namespace gavel {

using AddFile = std::function<void(const Path& file, const std::string& name)>;

// Adds the headers and modules that a program names, from where its compiler would find them, and points its -I flags
// at the copies. A program that is kept `apart` gets nothing but headers from around its own files.
void add_named_files(const Source& source, bool apart, const Languages& languages, SourceFiles& program,
                     const AddFile& add);

// Whether it is named as a test is. A program that finds its author's input.txt would read that, and not ours.
bool is_trial_data(const Path& file);
// Whether the code may open this data file: it has the file's extension, or its name if there is none.
bool may_open(std::string_view code, const Path& file);

// The parts of a source that name modules.
std::string imports_in(std::string_view text, const Language& language);
// Whether the text has it with no letter, digit or underscore on either side.
bool has_word(std::string_view text, std::string_view word);

}  // namespace gavel
