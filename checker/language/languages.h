#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/support/error.h"
#include "checker/support/file.h"
#include "checker/support/text.h"

namespace gavel {

// One row of languages.yaml; docs/languages.md explains each field.
struct Language {
    std::string name;  // such as "cpp" or "python3"
    std::string title;
    Words aliases;
    Words judge0_ids;  // whole numbers, with no zeros before them
    Words extensions;
    Words headers;
    std::string package;
    Words locate;
    Words mounts;
    Words compile;
    Words flags;
    Words optional_flags;
    Words run;
    Words environment;
    Words entries;
    Words libraries;
    Words library_settings;
    std::string imports;
    std::string precompiled_header;
    bool jvm = false;
    std::optional<int> out_of_memory_status;
    std::string out_of_memory_text;
    std::string probe;
    std::string compile_script;  // its text
    std::string main;
    std::string reads_input;
    bool modules_ignore_case = false;
    bool gives_way = false;  // to a user's own row, to another language in the same folder, and to a #! line
};

inline bool gives_way(const Language* language) {
    return language != nullptr && language->gives_way;
}

class Languages {
public:
    // The built-in table, then the user's languages.yaml over it. Throws InputError.
    static Languages load(const Warn& warn);

    const std::vector<Language>& all() const { return languages_; }
    // By name or alias; null if there is none.
    const Language* find(std::string_view name) const;
    // Throws InputError, with a suggestion.
    const Language& named(std::string_view name) const;
    // By the file's extension; null if there is none.
    const Language* of_file(const Path& file) const;
    bool is_header(const Path& file) const;

private:
    void read(const Path& file, const Warn& warn);

    std::vector<Language> languages_;
};

// Whether the file starts as an ELF program or with #!, and has its executable bit.
bool is_executable_file(const Path& file);

}  // namespace gavel
