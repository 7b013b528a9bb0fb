#include "checker/language/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "checker/language/adding.h"
#include "checker/language/java.h"
#include "checker/language/languages.h"
#include "checker/language/modules.h"
#include "checker/language/named_files.h"
#include "checker/support/checkout.h"
#include "checker/support/encoding.h"
#include "checker/support/executable.h"

namespace gavel {
namespace {

constexpr int deepest_source_folder = 16;

bool is_binary(std::string_view content) {
    return content.find('\0') != std::string_view::npos;
}

// A name that no tool takes for a flag, and that is not too long for any.
std::string plain_file_name(const Path& file) {
    std::string stem;
    for (const char c : file.stem().string()) {
        const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        if (plain || (!stem.empty() && (c == '-' || c == '_'))) {
            stem += c;
        } else if (!stem.empty() && stem.back() != '_') {
            stem += '_';
        }
    }
    stem.erase(stem.find_last_not_of('_') + 1);
    return stem.empty() ? "main" : stem.substr(0, 100);
}

// Our table builds these as C++ and Python, but to the Kattis format they are languages of their own.
bool is_variant(std::string_view language) {
    return language == "cppgmp" || language == "python3numpy";
}

// What a #! line runs, such as ruby for "#!/usr/bin/env -S ruby -w".
std::string interpreter_of(std::string_view script) {
    for (const std::string& word : split_words(script.substr(2, script.find('\n') - 2))) {
        const std::string name = Path(word).filename();
        if (name != "env" && !word.starts_with('-') && !contains(word, "=")) return name;
    }
    return "";
}

class SourceReader {
public:
    SourceReader(const Source& source, const Languages& languages) : source_(source), languages_(languages) {
        result_ = {.name = source.path, .entry = source.entry, .flags = source.flags};
        if (!source.package.empty()) bounds_.emplace(source.package);
        if (!source.language.empty() && source.language != executable_language && !is_scripts()) {
            language_ = &languages.named(source.language);
        }
    }

    SourceFiles read() {
        std::error_code ignored;
        const bool folder = fs::is_directory(source_.path, ignored);
        folder ? read_folder() : read_single_file();
        result_.code_size = folder ? code_size_ : size_;
        if (language_ != nullptr) {
            result_.language = language_->name;
            add_included_files();
            if (language_->jvm) fit_to_javac(result_.files);
            choose_entry(folder);
        }
        result_.works_among_own_files = !source_.package.empty() && has_files_to_open();
        if (language_ != nullptr) {
            // Another judge would take an example as it is, and a driver must not find a solution that lies beside it.
            const bool apart = source_.is_classmates || is_example() || !driver_files_.empty();
            add_named_files(source_, apart, languages_, result_,
                            [&](const Path& file, const std::string& name) { add(file, name); });
        }
        if (source_.tests && !result_.works_among_own_files && opens_own_data()) work_among_own_data();
        result_.works_among_own_files |= may_load_by_path();
        if (asks_for_other_interpreter()) result_.language = executable_language;
        return std::move(result_);
    }

    SourceFiles take(std::vector<NamedFile> files, bool compile_all) {
        if (files.front().name.empty()) files.front().name = usual_name();
        for (NamedFile& file : files) {
            if (find(file.name) != nullptr) fail("has two files called " + in_quotes(file.name));
            keep(std::move(file.name), std::move(file.content), {});
        }
        result_.code_size = code_size_;
        result_.works_among_own_files = is_scripts() || (files.size() > 1 && has_files_to_open());
        if (language_ == nullptr) {
            result_.language = source_.language;
            result_.entry = result_.files.front().name;
            if (!is_scripts() && !result_.files.front().executable) fail("starts neither as ELF nor with #!");
            return std::move(result_);
        }
        result_.language = language_->name;
        add_included_files();
        if (language_->jvm) fit_to_javac(result_.files);
        for (const NamedFile& file : result_.files) {
            const bool is_main = &file == result_.files.data();
            if (!compile_all && !is_main) result_.included.push_back(file.name);
            if (!is_c_or_cpp(language_->name) || result_.files.size() == 1) continue;
            for (const auto& named : included_names(file.content)) {
                if (find(named.first) != nullptr) result_.included.push_back(named.first);
            }
        }
        if (driver_files_.empty() && !language_->jvm) result_.entry = result_.files.front().name;
        if (language_->jvm && !compile_all) result_.entry = find_main_class({result_.files.front()});
        choose_entry(false);
        result_.works_among_own_files |= may_load_by_path();
        return std::move(result_);
    }

private:
    bool is_scripts() const { return source_.may_use_scripts && source_.language == scripts_language; }

    std::string usual_name() const {
        if (language_ == nullptr) return is_scripts() ? "run" : "main";
        return (language_->jvm ? "Main" : "main") +
               (language_->extensions.empty() ? "" : language_->extensions.front());
    }

    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError(fmt::format("{}: {}", source_.path.string(), cause));
    }

    NamedFile* find(std::string_view name) {
        const auto found = std::ranges::find(result_.files, name, &NamedFile::name);
        return found != result_.files.end() ? &*found : nullptr;
    }

    // Itself, or by a link that the package has to it.
    bool is_in_package(const Path& file) const {
        return is_inside(fs::absolute(file), source_.package) || is_inside(fs::canonical(file), source_.package);
    }

    // Whether it lies where the package keeps its example submissions.
    bool is_example() const {
        if (source_.package.empty()) return false;
        const Path submissions = source_.package / "submissions";
        return source_.path.parent_path().parent_path() == submissions ||
               fs::canonical(source_.path).parent_path().parent_path() == submissions;
    }

    // The package's examples may share files, but no submission may link to the tests.
    void check_submissions_link(const Path& root, const Path& link, const std::string& name) const {
        const Path target = fs::weakly_canonical(link);
        if (is_inside(target, fs::canonical(root))) return;
        if (!bounds_ || !is_example()) fail(name + " is a link that leads out of the program's folder");
        bounds_->check(link, target);
        if (is_inside(target, fs::weakly_canonical(source_.package / "data"))) fail(name + " is a link to the tests");
    }

    void add(const Path& file, const std::string& name) {
        if (bounds_ && is_inside(file, source_.package)) bounds_->check(file, fs::weakly_canonical(file));
        keep(name, read_file(file, most_source_bytes), file);
    }

    // `file` is where it was read, if anywhere.
    void keep(std::string name, std::string content, const Path& file) {
        size_.count += content.size();
        if (size_ > most_source_bytes || result_.files.size() == most_source_files) {
            fail("a program may have at most 1,000 files and 64 MiB");
        }
        // Compilers stumble on what Windows editors add, and no language gives it a meaning.
        if (is_code(name)) code_size_.count += content.size();
        if (is_code(name) || is_script(content)) content = clean_text(content);
        const bool executable = is_executable(content);
        result_.files.push_back({std::move(name), with_constants(file, std::move(content)), executable});
        result_.origins.push_back(file);
    }

    // A link may lead anywhere under `root`, and one of the package's own programs as far as its LinkBounds.
    void add_tree(const Path& root, const Path& folder, const std::string& prefix, int depth, bool trusted) {
        if (depth > deepest_source_folder) fail("its folders are nested more than 16 deep");
        for (const Path& path : list_folder(folder)) {
            const std::string name = path.filename();
            if (name.starts_with('.') || name == "__pycache__" || name == "__MACOSX") continue;
            if (!trusted && fs::is_symlink(path)) check_submissions_link(root, path, prefix + name);
            if (fs::is_directory(path)) {
                add_tree(root, path, prefix + name + '/', depth + 1, trusted);
            } else {
                add(path, prefix + name);
            }
        }
    }

    void read_single_file() {
        const std::string start = Blob::open(source_.path).head({4});
        const bool elf = is_elf(start);
        if (language_ == nullptr && !elf && source_.language.empty()) language_ = languages_.of_file(source_.path);
        if (language_ == nullptr && !elf && !is_script(start)) {
            fail("is neither an executable nor a source file of a known language; " + how_to_add_a_language());
        }
        if (elf) language_ = nullptr;
        if (language_ == nullptr) result_.language = executable_language;
        std::string extension;
        if (language_ != nullptr) {
            const Words& known = language_->extensions;
            extension = source_.path.extension();
            if (!known.empty() && std::ranges::find(known, extension) == known.end()) extension = known.front();
        }
        // An interpreter would import heapq.py in place of its own heapq, and Go passes over a_test.go.
        const bool is_named_by_table = language_ != nullptr && !language_->entries.empty() && !has_included_files();
        const std::string name =
            plain_file_name(is_named_by_table ? Path(language_->entries.back()) : source_.path) + extension;
        add(source_.path, name);
        if (language_ == nullptr) result_.entry = name;
    }

    void read_folder() {
        add_tree(source_.path, source_.path, "", 0, source_.may_use_scripts);
        if (source_.may_use_scripts && (find("build") != nullptr || find("run") != nullptr)) {
            language_ = nullptr;
            result_.language = scripts_language;
            return;
        }
        if (language_ != nullptr) return;
        std::set<std::string> found;
        std::set<std::string> yielding;
        for (const NamedFile& file : result_.files) {
            if (const Language* const language = languages_.of_file(file.name))
                (gives_way(language) ? yielding : found).insert(language->name);
        }
        if (const Language* const named = languages_.of_file(source_.entry); gives_way(named)) {
            found = {named->name};
        } else if (found.empty()) {
            found = yielding;
        }
        if (found.empty()) fail("holds no source file of a known language; " + how_to_add_a_language());
        if (found.size() > 1) fail("mixes the languages " + join({found.begin(), found.end()}, " and "));
        language_ = &languages_.named(*found.begin());
        for (NamedFile& file : result_.files) {
            if (!gives_way(language_) || languages_.of_file(file.name) != language_) continue;
            code_size_.count += file.content.size();
            file.content = clean_text(file.content);
        }
    }

    bool has_included_files() const { return !source_.include_root.empty() && fs::is_directory(source_.include_root); }

    void add_included_files() {
        if (!has_included_files()) return;
        Words names{language_->name};
        names.insert(names.end(), language_->aliases.begin(), language_->aliases.end());
        std::erase_if(names, is_variant);
        if (language_->name == "pypy3") names.emplace_back("python3");
        if (is_variant(lower_case(source_.language))) names = {lower_case(source_.language)};
        names.emplace_back("default");
        for (const std::string& name : names) {
            const Path folder = source_.include_root / name;
            if (!fs::is_directory(folder)) continue;
            const std::size_t own = result_.files.size();
            add_tree(folder, folder, "", 0, true);
            return settle_clashes(own);
        }
    }

    // The problem's files, which come after the first `own`, replace the program's. But a program of one source would
    // then be gone, so that takes another name.
    void settle_clashes(std::size_t own) {
        std::vector<NamedFile>& files = result_.files;
        for (std::size_t at = own; at < files.size(); ++at) driver_files_.insert(files[at].name);
        const auto is_source = [&](const NamedFile& file) { return has_a_language(file.name); };
        const bool has_one_source = std::ranges::count_if(std::span(files).first(own), is_source) == 1;
        for (std::size_t at = own; at-- > 0;) {
            NamedFile& file = files[at];
            if (!driver_files_.contains(file.name)) continue;
            if (has_one_source && is_source(file)) {
                const Path name = file.name;
                file.name = name.parent_path() / ("own_" + name.filename().string());
                continue;
            }
            const auto is_same = [&](const NamedFile& other) {
                return &other != &file && other.name == file.name && other.content == file.content;
            };
            if (std::ranges::none_of(files, is_same)) result_.replaced.push_back(file.name);
            files.erase(files.begin() + static_cast<std::ptrdiff_t>(at));
            result_.origins.erase(result_.origins.begin() + static_cast<std::ptrdiff_t>(at));
        }
    }

    // A contestant's {{n}} is code, and must not reveal a constant.
    std::string with_constants(const Path& file, std::string content) const {
        if (source_.constants.empty() || file.empty() || is_binary(content)) return content;
        if (!is_in_package(file)) return content;
        return fill_in_constants(std::move(content), source_.constants);
    }

    // Copying costs time on every run, so it is done only for a program that may have something to open.
    bool has_files_to_open() const {
        return result_.language != executable_language &&
               std::ranges::any_of(result_.files, [&](const NamedFile& file) { return !is_code(file); });
    }

    // As R's source("util.R") and Ruby's require "./util" do, which look in the working folder.
    bool may_load_by_path() const {
        const auto is_own = [&](const NamedFile& file) {
            return languages_.of_file(file.name) == language_ || languages_.is_header(file.name);
        };
        return language_ != nullptr && !language_->reads_input.empty() &&
               contains(join(language_->run, " "), "{entry}") && size_ <= mebibytes(8) &&
               std::ranges::count_if(result_.files, is_own) > 1;
    }

    bool has_a_language(const std::string& name) const {
        const Language* const language = languages_.of_file(name);
        return language != nullptr && (language == language_ || !gives_way(language));
    }

    bool is_code(const std::string& name) const { return has_a_language(name) || languages_.is_header(name); }
    bool is_code(const NamedFile& file) const { return is_code(file.name); }

    // And whether all fits into the smallest working folder.
    bool opens_own_data() const {
        if (language_ == nullptr || size_ > mebibytes(8)) return false;
        return std::ranges::any_of(result_.files, [&](const NamedFile& data) {
            const auto opens_it = [&](const NamedFile& file) {
                return is_code(file) && may_open(file.content, data.name);
            };
            return !is_code(data) && std::ranges::count(result_.included, data.name) == 0 &&
                   std::ranges::any_of(result_.files, opens_it);
        });
    }

    void work_among_own_data() {
        result_.works_among_own_files = true;
        for (std::size_t at = result_.files.size(); at-- > 0;) {
            if (is_code(result_.files[at]) || !is_trial_data(result_.files[at].name)) continue;
            result_.files.erase(result_.files.begin() + static_cast<std::ptrdiff_t>(at));
            result_.origins.erase(result_.origins.begin() + static_cast<std::ptrdiff_t>(at));
        }
    }

    // Older packages and judges tell Python 2 from Python 3 by the first line alone. So is LuaJIT told from Lua.
    bool asks_for_other_interpreter() {
        const NamedFile* const entry = find(result_.entry);
        if (entry == nullptr || !source_.language.empty() || !is_script(entry->content)) return false;
        if (!gives_way(language_)) return contains(entry->content.substr(0, entry->content.find('\n')), "python2");
        const std::string name = interpreter_of(entry->content);
        return languages_.find(name) != language_ && name != Path(language_->run.front()).filename();
    }

    // The sources that no other imports, or if there are several, those of them that look like a whole program.
    Words starts_among(Words sources) {
        std::string imports;
        for (const std::string& name : sources) imports += imports_in(find(name)->content, *language_);
        imports = as_module_name(imports, *language_);
        std::erase_if(sources, [&](const Path& name) {
            return has_word(imports, as_module_name(name.stem().native(), *language_));
        });
        if (sources.size() > 1)
            std::erase_if(
                sources, [&](const std::string& name) { return !looks_like_a_start(find(name)->content, *language_); });
        return sources;
    }

    void choose_entry(bool folder) {
        const auto is_drivers = [&](const std::string& name) { return driver_files_.contains(name); };
        if (const auto driver = std::ranges::find_if(language_->entries, is_drivers);
            driver != language_->entries.end() && (result_.entry.empty() || !is_example())) {
            result_.entry = *driver;
        }
        if (!result_.entry.empty()) return;
        if (language_->jvm) {
            result_.entry = find_main_class(result_.files);
            return;
        }
        for (const std::string& name : language_->entries) {
            if (find(name) == nullptr) continue;
            result_.entry = name;
            return;
        }
        // A package may keep its driver in a folder, out of the way of the submission's names.
        for (const NamedFile& file : result_.files) {
            const bool is_driver = std::ranges::count(language_->entries, Path(file.name).filename().string()) > 0;
            if (!is_driver || !is_drivers(file.name)) continue;
            result_.entry = file.name;
            return;
        }
        Words sources = folder ? source_names(result_, *language_, languages_) : Words{result_.files.front().name};
        if (sources.empty()) fail("holds no " + language_->title + " source");
        if (sources.size() > 1 && has_sign_of_a_start(*language_)) {
            if (Words starts = starts_among(sources); starts.size() == 1) sources = std::move(starts);
        }
        if (sources.size() > 1 && contains(join(language_->compile, " ") + join(language_->run, " "), "{entry}")) {
            fail("cannot tell which file to start" +
                 (language_->entries.empty() ? "" : "; name it " + language_->entries.back()));
        }
        result_.entry = sources.front();
    }

    const Source& source_;
    const Languages& languages_;
    const Language* language_ = nullptr;
    std::optional<LinkBounds> bounds_;  // of the package, if there is one
    SourceFiles result_;
    std::set<std::string> driver_files_;
    Bytes size_;
    Bytes code_size_;
};

}  // namespace

SourceFiles read_source(const Source& source, const Languages& languages) {
    return source.contents ? *source.contents : SourceReader(source, languages).read();
}

SourceFiles source_of_files(const Source& source, const Languages& languages, std::vector<NamedFile> files,
                            bool compile_all) {
    return SourceReader(source, languages).take(std::move(files), compile_all);
}

Words source_names(const SourceFiles& source, const Language& language, const Languages& languages) {
    Words own;
    Words any;
    for (const NamedFile& file : source.files) {
        if (std::ranges::count(source.included, file.name) > 0) continue;
        const Language* const found = languages.of_file(file.name);
        if (found == &language) own.push_back(file.name);
        if ((found != nullptr && !gives_way(found)) || file.name == source.entry) any.push_back(file.name);
    }
    return own.empty() ? any : own;
}

std::vector<std::pair<std::string, bool>> included_names(std::string_view text) {
    std::vector<std::pair<std::string, bool>> names;
    for (std::string_view line : split(text, '\n')) {
        line = trim(line);
        if (!line.starts_with('#')) continue;
        line = trim(line.substr(1));
        if (!line.starts_with("include")) continue;
        line = trim(line.substr(7));
        const std::size_t end = line.find_first_of("\">", 1);
        if (end != std::string_view::npos && !is_binary(line))
            names.emplace_back(line.substr(1, end - 1), line.front() == '"');
    }
    return names;
}

std::string fill_in_constants(std::string text, const std::map<std::string, std::string>& constants, Bytes most) {
    for (const auto& [name, value] : constants) {
        if (text.size() > most.count) break;
        text = replace_all(std::move(text), std::string("{{").append(name).append("}}"), value);
    }
    return text;
}

}  // namespace gavel
