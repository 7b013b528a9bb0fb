#include "checker/submissions/program_shape.h"

#include <algorithm>

#include "checker/support/blob.h"
#include "checker/support/encoding.h"

namespace gavel {
namespace {

using Outlines = std::vector<const SourceOutline*>;

bool is_name_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || (c & 0x80) != 0;
}

std::vector<std::string_view> names_in(std::string_view line) {
    std::vector<std::string_view> names;
    for (auto at = line.begin(); (at = std::find_if(at, line.end(), is_name_character)) != line.end();) {
        const auto end = std::find_if_not(at, line.end(), is_name_character);
        names.emplace_back(at, end);
        at = end;
    }
    return names;
}

// A script has no main function: it starts at whichever file no other imports.
bool is_script(const Language& language) {
    const auto has = [&](std::string_view extension) {
        return std::ranges::any_of(language.extensions,
                                   [&](const std::string& own) { return own.ends_with(extension); });
    };
    return has("py") || has("js");
}

// Compiled together, these see each other's names with no import.
bool shares_names(const Language* language) {
    return language != nullptr && language->jvm;
}

// Only a statement counts: "(a + b) % mod" must not make b.py a part of a.py.
bool is_import(std::string_view statement, const std::vector<std::string_view>& names) {
    if (contains(statement, "require(") || contains(statement, "import(")) return true;
    if (names.size() < 2 || contains(statement, "=")) return false;
    if (names[0] == "import" || names[0] == "mod" || (names[0] == "pub" && contains(statement, " mod "))) return true;
    if (contains(statement, ": import ")) return true;
    if (names[0] == "from" && contains(statement, " import")) return true;
    const bool may_name_file = statement.starts_with('}') || names[0] == "export";
    return may_name_file && (contains(statement, "from '") || contains(statement, "from \""));
}

void note_mentions(std::string_view line, SourceOutline& outline) {
    const auto names = names_in(line);
    if (names.empty()) return;
    if (line.starts_with('#') && !line.starts_with("#[")) {
        const auto quoted = split(line, '"');
        if (names[0] != "include" || quoted.size() < 3) return;
        if (std::ranges::count(outline.includes, quoted[1]) == 0) outline.includes.emplace_back(quoted[1]);
        outline.mentions.insert(Path(quoted[1]).stem());
        return;
    }
    for (const std::string_view name : names) {
        if (shares_names(outline.language) && name[0] >= 'A' && name[0] <= 'Z') outline.mentions.emplace(name);
    }
    for (const std::string_view statement : split(line.substr(0, line.find(" #")), ';')) {
        const auto used = names_in(statement);
        if (!is_import(trim(statement), used)) continue;
        for (const std::string_view name : used) outline.mentions.emplace(name);
    }
}

bool defines_main(std::string_view text) {
    constexpr std::string_view word = "main";
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; at += word.size()) {
        const bool starts_name = at == 0 || !is_name_character(text[at - 1]);
        const std::size_t next = text.find_first_not_of(" \t\n", at + word.size());
        if (starts_name && next != std::string_view::npos && text[next] == '(') return true;
    }
    return false;
}

// Whether a statement at the margin does something, where a module only has definitions and constants.
bool is_action(std::string_view line) {
    if (line.empty() || !is_name_character(line.front())) return false;
    const std::string_view first = names_in(line).front();
    if (std::ranges::count(split("def class function async export import from", ' '), first) > 0) return false;
    return std::ranges::count(split("if for while with try", ' '), first) > 0 || line.find('(') < line.find('=');
}

bool runs_by_itself(std::string_view script) {
    const auto has = [&](std::string_view part) { return contains(script, part); };
    return std::ranges::any_of(split("input( stdin open(0 readFileSync(0", ' '), has) &&
           std::ranges::any_of(split(script, '\n'), is_action);
}

// What other files call it: a package's own file goes by the folder's name.
std::string module_name(const Path& file) {
    const std::string stem = file.stem();
    return stem == "__init__" || stem == "mod" ? file.parent_path().filename().string() : stem;
}

bool is_used_by_another(const SourceOutline& source, const Outlines& files) {
    const std::string name = module_name(source.file);
    return std::ranges::any_of(files, [&](auto* other) { return other != &source && other->mentions.contains(name); });
}

bool is_named_main(const SourceOutline* source) {
    const std::string stem = lower_case(source->file.stem().string());
    return stem == "main" || stem == "__main__";
}

bool in_one_folder(const Outlines& sources) {
    const Path folder = sources.front()->file.parent_path();
    return std::ranges::all_of(sources, [&](auto* source) { return source->file.parent_path() == folder; });
}

// Students' files often have one name, and the files of one program do not.
bool have_distinct_names(const Outlines& sources) {
    std::set<std::string> names;
    return std::ranges::all_of(sources, [&](auto* source) { return names.insert(module_name(source->file)).second; });
}

std::optional<Path> main_script(const Outlines& sources, bool one_owner) {
    Outlines starts;
    for (const SourceOutline* source : sources) {
        if (source->file.stem() != "__init__" && !is_used_by_another(*source, sources)) starts.push_back(source);
    }
    // Among files that may be several people's, a whole program is not the module of whoever imports it.
    const auto is_imported_program = [&](auto* source) {
        return source->has_main && std::ranges::count(starts, source) == 0;
    };
    if (!one_owner && std::ranges::any_of(sources, is_imported_program)) return std::nullopt;
    const auto named = std::ranges::find_if(sources, is_named_main);
    const auto is_used_by_named = [&](auto* source) { return is_used_by_another(*source, {*named}); };
    const bool named_leads = named != sources.end() && std::ranges::any_of(sources, is_used_by_named);
    if (named_leads && (one_owner || starts.size() <= 1)) return (*named)->file;
    return starts.size() == 1 ? std::optional(starts.front()->file) : std::nullopt;
}

std::optional<Path> main_source(const Outlines& sources, const Outlines& files, bool one_owner) {
    if (std::ranges::count(sources, true, &SourceOutline::has_main) != 1) return std::nullopt;
    // Without this, a classmate's empty or broken file would vanish into the one program that has a main.
    const auto belongs = [&](auto* source) { return source->has_main || is_used_by_another(*source, files); };
    if (!(one_owner && in_one_folder(sources)) && !std::ranges::all_of(one_owner ? sources : files, belongs))
        return std::nullopt;
    return (*std::ranges::find(sources, true, &SourceOutline::has_main))->file;
}

}  // namespace

SourceOutline outline_source(const Path& file, const Language* language) {
    const std::string text = clean_text(Blob::open(file).head(mebibytes(1)));
    SourceOutline outline{file, language,
                          language != nullptr && (is_script(*language) ? runs_by_itself(text) : defines_main(text))};
    for (const std::string_view line : split(text, '\n')) {
        constexpr std::size_t most_mentions = 2000;
        if (outline.mentions.size() + outline.includes.size() < most_mentions)
            note_mentions(trim(line).substr(0, 1000), outline);
    }
    return outline;
}

std::optional<Path> main_of_one_program(const Outlines& files, bool one_owner) {
    constexpr std::size_t most_files = 1000;
    Outlines sources;
    std::ranges::copy_if(files, std::back_inserter(sources), [](auto* file) { return file->language != nullptr; });
    if (sources.empty() || files.size() > most_files || !have_distinct_names(sources)) return std::nullopt;
    const Language& language = *sources.front()->language;
    if (!std::ranges::all_of(sources, [&](auto* source) { return source->language == &language; })) return std::nullopt;
    return is_script(language) ? main_script(sources, one_owner) : main_source(sources, files, one_owner);
}

bool imports(const SourceOutline& script, const SourceOutline& module) {
    return script.language != nullptr && script.language == module.language && is_script(*script.language) &&
           is_used_by_another(module, {&script});
}

}  // namespace gavel
