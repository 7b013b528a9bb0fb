#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checker/language/languages.h"

// Tells the files of one program from the programs of several people, by what the files say of each other.
namespace gavel {

struct SourceOutline {
    Path file;
    const Language* language = nullptr;  // null for a header
    bool has_main = false;               // or is a script that reads its input when it is run
    bool prints = false;
    bool tries_to_start = false;  // has what was meant for a main function, as Main() is in Java
    bool uses_test_framework = false;
    std::set<std::string> mentions;  // names of the files, modules or classes that it may use
    Words includes;                  // the names in its #include "..." lines
};

// Throws InputError.
SourceOutline outline_source(const Path& file, const Language* language);

// The main file, if these files are one program. With `one_owner`, as in a student's folder, less proof is needed.
std::optional<Path> main_of_one_program(const std::vector<const SourceOutline*>& files, bool one_owner);

// The one file at which these sources could start; null if there are none or several.
const SourceOutline* only_main(const std::vector<const SourceOutline*>& sources);

// The name by which other files mention it.
std::string name_in_imports(const SourceOutline& source);

bool is_used_by_another(const SourceOutline& source, const std::vector<const SourceOutline*>& files);

// Whether it shows no sign of being a program: it has no main, reads no input and prints nothing.
bool is_inert(const SourceOutline& source);

// Whether the first is a script that imports the second.
bool imports(const SourceOutline& script, const SourceOutline& module);

}  // namespace gavel
