#include "checker/language/languages.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "checker/support/blob.h"
#include "checker/support/encoding.h"
#include "checker/support/executable.h"
#include "checker/support/installation.h"
#include "checker/support/yaml.h"

namespace gavel {
namespace {

constexpr std::uint64_t languages_version = 1;

constexpr std::pair<std::string_view, Words Language::*> list_keys[] = {
    {"aliases", &Language::aliases},
    {"extensions", &Language::extensions},
    {"headers", &Language::headers},
    {"locate", &Language::locate},
    {"mounts", &Language::mounts},
    {"compile", &Language::compile},
    {"flags", &Language::flags},
    {"optional_flags", &Language::optional_flags},
    {"run", &Language::run},
    {"environment", &Language::environment},
    {"entries", &Language::entries},
    {"libraries", &Language::libraries},
    {"library_settings", &Language::library_settings}};

constexpr std::pair<std::string_view, std::string Language::*> text_keys[] = {
    {"title", &Language::title},
    {"package", &Language::package},
    {"imports", &Language::imports},
    {"main", &Language::main},
    {"reads_input", &Language::reads_input},
    {"precompiled_header", &Language::precompiled_header},
    {"probe", &Language::probe}};

constexpr std::pair<std::string_view, bool Language::*> switch_keys[] = {
    {"jvm", &Language::jvm},
    {"gives_way", &Language::gives_way},
    {"modules_ignore_case", &Language::modules_ignore_case}};

bool lists(const Words& words, std::string_view word) {
    return std::ranges::find(words, word) != words.end();
}

void check_placeholders(const Yaml& command, const Words& known) {
    for (const std::string& word : command.words()) {
        for (std::size_t open = 0; (open = word.find('{', open)) != std::string::npos; ++open) {
            const std::size_t close = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", open + 1);
            if (close == std::string::npos || word[close] != '}' || close == open + 1) continue;
            const std::string name = word.substr(open, close + 1 - open);
            if (!lists(known, name)) command.fail(name + " is not a placeholder here" + suggestion(name, known));
        }
    }
}

// Keys that are not given keep their values.
void update_language(Language& language, const Yaml& row, const Path& folder, const Warn& warn) {
    Words known{"judge0_ids", "compile_script", "out_of_memory"};
    for (const auto& [key, member] : list_keys) {
        known.emplace_back(key);
        if (row[key]) language.*member = row[key].words();
    }
    for (const auto& [key, member] : text_keys) {
        known.emplace_back(key);
        if (row[key]) language.*member = row[key].text();
    }
    if (row["judge0_ids"]) {
        language.judge0_ids.clear();
        for (const Yaml& id : row["judge0_ids"].items())
            language.judge0_ids.push_back(std::to_string(id.count(1, 1'000'000)));
    }
    for (const auto& [key, member] : switch_keys) {
        known.emplace_back(key);
        if (row[key]) language.*member = row[key].boolean();
    }
    if (row["compile"]) language.compile_script.clear();  // it was written for the arguments of another command
    if (const Yaml& script = row["compile_script"]) {
        language.compile_script =
            clean_text(in_context(script.place(), [&] { return read_file(folder / script.text(), kibibytes(64)); }));
    }
    if (const Yaml& sign = row["out_of_memory"]) {
        language.out_of_memory_status = static_cast<int>(sign.required("status").count(1, 255));
        language.out_of_memory_text = sign.required("text").text();
    }
    row.warn_of_unknown_keys(known, warn);
    check_placeholders(row["compile"], {"{flags}", "{sources}", "{entry}", "{binary}"});
    check_placeholders(row["run"], {"{program}", "{work}", "{entry}", "{binary}", "{memory}", "{heap}", "{first_heap}",
                                    "{young}", "{stack}", "{stack_kib}", "{minor_words}"});
    for (std::string& extension : language.extensions) {
        if (!extension.starts_with('.')) extension.insert(0, ".");
    }
    if (language.run.empty()) row.fail("\"run\" is missing");
    if (language.extensions.empty()) row.fail("\"extensions\" is missing");
}

// A row that is a whole language by itself inherits nothing from one of the same name that gives way. Nor does that
// one keep a name that another row has as an alias.
void make_way_for(const Yaml& row, std::vector<Language>& languages) {
    const bool is_whole = row["extensions"] && row["run"];
    const Words aliases = row["aliases"].words();
    std::erase_if(languages, [&](const Language& language) {
        const auto names_it = [&](const std::string& name) {
            return name == language.name || lists(language.aliases, name);
        };
        return language.gives_way &&
               (names_it(lower_case(row.key())) ? is_whole : std::ranges::any_of(aliases, names_it));
    });
}

void check_patterns(const Yaml& row) {
    for (const char* const key : {"imports", "main", "reads_input"}) {
        if (row[key] && !RE2(row[key].text(), RE2::Quiet).ok()) row[key].fail("is not a regular expression");
    }
}

}  // namespace

Languages Languages::load(const Warn& warn) {
    static const Languages built_in = [&] {
        Languages rows;
        try {
            rows.read(data_folder() / "languages.yaml", warn);
        } catch (const InputError& error) {
            throw JudgeError(fmt::format("Gavel's installation is damaged: {}", error.what()));
        }
        return rows;
    }();
    Languages table = built_in;
    std::error_code ignored;
    if (const Path own = config_folder() / "languages.yaml"; fs::exists(own, ignored)) table.read(own, warn);
    return table;
}

void Languages::read(const Path& file, const Warn& warn) {
    const Yaml yaml = Yaml::load(file);
    yaml.warn_of_unknown_keys({"version", "languages"}, warn);
    if (yaml["version"] && yaml["version"].count(1) > languages_version) yaml["version"].fail("needs a newer Gavel");
    const bool is_users = !languages_.empty();
    for (const Yaml& row : yaml["languages"].entries()) {
        if (is_users) make_way_for(row, languages_);
        const Language* const known = find(row.key());
        Language& language = known != nullptr
                                 ? languages_[static_cast<std::size_t>(known - languages_.data())]
                                 : languages_.emplace_back(Language{.name = row.key(), .title = row.key()});
        update_language(language, row, file.parent_path(), warn);
        if (is_users) check_patterns(row);  // those of the built-in table would add a millisecond to every start
        for (Language& other : languages_) {
            const auto is_taken = [&](const std::string& id) { return lists(language.judge0_ids, id); };
            if (&other != &language) std::erase_if(other.judge0_ids, is_taken);
        }
        if (!row["extensions"]) continue;
        // The latest claim to an extension wins, which is how .py is given to PyPy.
        for (Language& other : languages_) {
            const auto is_claimed = [&](const std::string& extension) { return lists(language.extensions, extension); };
            if (&other != &language) std::erase_if(other.extensions, is_claimed);
        }
    }
    std::erase_if(languages_,
                  [](const Language& language) { return language.gives_way && language.extensions.empty(); });
}

const Language* Languages::find(std::string_view name) const {
    const std::string lower = lower_case(name);
    const auto found = std::ranges::find_if(languages_, [&](const Language& language) {
        return lower_case(language.name) == lower || lists(language.aliases, lower);
    });
    return found != languages_.end() ? &*found : nullptr;
}

const Language& Languages::named(std::string_view name) const {
    if (const Language* const language = find(name)) return *language;
    Words names;
    for (const Language& language : languages_) names.push_back(language.name);
    throw InputError(fmt::format("{} is not one of the languages {}{}", in_quotes(name), join(names, ", "),
                                 suggestion(name, names)));
}

const Language* Languages::of_file(const Path& file) const {
    // It holds only types, so it is no program.
    if (file.native().ends_with(".d.ts")) return nullptr;
    // As written first, because .C is C++ and .c is C.
    for (const std::string& extension : {file.extension().string(), lower_case(file.extension().native())}) {
        for (const Language& language : languages_) {
            if (lists(language.extensions, extension)) return &language;
        }
    }
    return nullptr;
}

bool Languages::is_header(const Path& file) const {
    const std::string extension = lower_case(file.extension().native());
    return std::ranges::any_of(languages_,
                               [&](const Language& language) { return lists(language.headers, extension); });
}

bool is_executable_file(const Path& file) {
    std::error_code error;
    const fs::file_status status = fs::status(file, error);
    if (!fs::is_regular_file(status) || ::access(file.c_str(), R_OK) != 0) return false;
    const std::string start = Blob::open(file).head({4});
    const bool marked = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
    return marked && (is_executable(start));
}

}  // namespace gavel
