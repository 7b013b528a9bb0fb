#include "checker/language/named_files.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <set>
#include <utility>

#include "checker/language/modules.h"
#include "checker/language/toolchain.h"

namespace gavel {
namespace {

// A folder that is searched, and where its files go among the program's.
struct SearchedFolder {
    Path on_disk;
    Path in_program;
    std::string flag;  // such as -I, if the user named it
};

Path real_path(const Path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path), ignored);
}

// Not by way of a name that starts with a dot, where keys and settings are kept.
bool is_plainly_inside(const Path& path, const Path& folder) {
    return is_inside(path, folder) && !contains('/' + path.lexically_relative(folder).string(), "/.");
}

std::size_t steps_up(const Path& name) {
    return static_cast<std::size_t>(std::count(name.begin(), name.end(), ".."));
}

class NamedFiles {
public:
    NamedFiles(const Source& source, bool apart, const Languages& languages, SourceFiles& program, const AddFile& add)
        : source_(source),
          apart_(apart),
          languages_(languages),
          language_(languages.named(program.language)),
          program_(program),
          add_(add),
          is_lone_file_(!fs::is_directory(source.path)),
          home_(real_path(is_lone_file_ ? fs::absolute(source.path).parent_path() : source.path)),
          problem_(source.problem_root.empty() ? Path() : real_path(source.problem_root)) {}

    void add_all() {
        if (!language_.headers.empty()) {
            read_flags();
            add_headers();
            lift_and_write_flags();
            return;
        }
        for (std::size_t next = 0; is_lone_file_ && next < program_.files.size(); ++next) {
            if (!apart_) add_modules_of(next);
            if (has_sign_of_a_start(language_)) add_pieces_of(next);
        }
    }

private:
    bool has(const std::string& name) const { return std::ranges::count(program_.files, name, &NamedFile::name) > 0; }

    void search_in(const std::string& flag, const Path& folder) {
        const Path real = real_path(folder);
        const Path place = is_inside(real, home_) ? real.lexically_relative(home_)
                                                  : Path(fmt::format("include-{}", searched_.size() + 1));
        searched_.push_back({real, place, flag});
    }

    // Takes out the flags that name what the compiler cannot see.
    void read_flags() {
        const Words flags = std::exchange(program_.flags, {});
        for (std::size_t at = 0; at < flags.size(); ++at) {
            constexpr std::string_view naming[] = {"-I", "-iquote", "-isystem", "-idirafter", "-include"};
            const auto* const found = std::ranges::find_if(naming, [&](auto f) { return flags[at].starts_with(f); });
            if (found == std::end(naming) || (flags[at] == *found && at + 1 == flags.size())) {
                program_.flags.push_back(flags[at]);
                continue;
            }
            const std::string flag(*found);
            const Path path = flags[at] == flag ? flags[++at] : flags[at].substr(flag.size());
            const bool is_ours = fs::exists(real_path(path)) && !is_system_path(path);
            // A relative folder may also be meant for each program that has one of that name.
            if (!is_ours || (flag != "-include" && is_safe_name(path.native()) && !is_lone_file_)) {
                program_.flags.insert(program_.flags.end(), {flag, path});
            }
            if (is_ours && flag != "-include") search_in(flag, path);
            if (is_ours && flag == "-include") {
                forced_.push_back(fmt::format("include-first/{}/{}", forced_.size() + 1, path.filename().string()));
                add_(path, forced_.back());
                program_.included.push_back(forced_.back());
            }
        }
        for (const char* variable : {"CPATH", language_.name == "c" ? "C_INCLUDE_PATH" : "CPLUS_INCLUDE_PATH"}) {
            const char* const folders = std::getenv(variable);
            for (const Path folder : split(folders != nullptr ? folders : "", ':')) {
                if (folder.is_absolute()) search_in("-I", folder);
            }
        }
        for (const Path& folder : source_.header_folders) searched_.push_back({real_path(folder)});
    }

    void add_headers() {
        std::size_t next = 0;
        do {
            for (; next < program_.files.size(); ++next) add_headers_of(next);
        } while (is_lone_file_ && !apart_ && add_source_of_a_header());
        // A source that another includes is not compiled by itself, unless they include each other and none is left.
        const std::size_t others = program_.included.size();
        program_.included.insert(program_.included.end(), included_sources_.begin(), included_sources_.end());
        if (source_names(program_, language_, languages_).empty()) program_.included.resize(others);
    }

    void add_headers_of(std::size_t file) {
        includer_ = program_.files[file].name;
        const SearchedFolder beside{real_path(fs::absolute(program_.origins[file]).parent_path()),
                                    Path(program_.files[file].name).parent_path()};
        for (const auto& [name, quoted] : included_names(program_.files[file].content)) {
            if (quoted && take(beside, name)) continue;
            if ((quoted || source_.may_use_scripts) && take({home_}, name)) continue;
            for (const SearchedFolder& folder : searched_) {
                if ((quoted || folder.flag != "-iquote") && take(folder, name)) break;
            }
        }
    }

    // With util.h comes util.c, unless that is a program itself.
    bool add_source_of_a_header() {
        for (Path name : program_.included) {
            if (!languages_.is_header(name)) continue;
            name.replace_extension(Path(program_.files.front().name).extension());
            const Path file = real_path(home_ / name);
            if (has(name) || !fs::is_regular_file(file) || !why_hidden(file, home_ / name).empty()) continue;
            if (file == real_path(source_.path) || has_word(read_file(file, most_source_bytes), "main")) continue;
            add_(file, name);
            return true;
        }
        return false;
    }

    void add_pieces_of(std::size_t file) {
        const Path beside = Path(program_.files[file].name).parent_path();
        for (const std::string& name : included_pieces(program_.files[file].content)) {
            for (const Path& path : {(beside / name).lexically_normal(), Path(name).lexically_normal()}) {
                if (languages_.is_header(path) && steps_up(path) == 0 && take({home_}, path)) break;
            }
        }
    }

    void add_modules_of(std::size_t file) {
        std::string imports = as_module_name(imports_in(program_.files[file].content, language_), language_);
        if (imports.empty()) return;
        const Path name = program_.files[file].name;
        if (file > 0) imports += name.stem();  // Rust keeps the modules of util.rs in util/
        std::set<Path> seen;
        for (const Path& folder : {Path(), name.parent_path()}) add_modules_in(folder, imports, file == 0, seen);
    }

    // This takes every module whose name the imports have. One that is never loaded does no harm.
    void add_modules_in(const Path& folder, const std::string& imports, bool by_main_file, std::set<Path>& seen) {
        if (::access((home_ / folder).c_str(), R_OK) != 0 || !seen.insert(real_path(home_ / folder)).second) return;
        const Words& entries = language_.entries;
        for (const Path& path : list_folder(home_ / folder)) {
            const Path name = folder / path.filename();
            const std::string stem = path.stem();
            const bool opens_folder = !folder.empty() && (stem == "__init__" || stem == "index" || stem == "mod");
            if (!opens_folder && !has_word(imports, as_module_name(stem, language_))) continue;
            if (fs::is_directory(real_path(path))) {
                add_modules_in(name, imports, by_main_file, seen);
                continue;
            }
            const bool is_module = languages_.of_file(name) == &language_ ||
                                   (!entries.empty() && name.extension() == Path(entries.front()).extension());
            const bool is_main_file = real_path(path) == real_path(source_.path);
            if (!is_module || (is_main_file && by_main_file)) continue;
            // The main file was given the table's name, which it now turns out is another's.
            if (std::string& own = program_.files.front().name; name == own && !is_main_file && !entries.empty()) {
                own = program_.entry = source_.path.stem().string() + name.extension().string();
            }
            take({home_}, name);
        }
    }

    // Returns whether the program now has the file.
    bool take(const SearchedFolder& folder, const Path& name) {
        Path kept = (folder.in_program / name).lexically_normal();
        const std::size_t up = steps_up(kept);
        if (up > 0) kept = (home_ / kept).lexically_normal().lexically_relative(home_);
        if (!has(kept)) {
            const Path file = (folder.on_disk / name).lexically_normal();
            std::error_code absent;
            const Path real = fs::canonical(folder.on_disk / name, absent);
            if (!fs::is_regular_file(real, absent) || (name.is_absolute() && is_system_path(name))) return false;
            const std::string reason =
                name.is_absolute() ? "it is named by its full path; use -I" : why_hidden(real, file);
            if (!reason.empty()) {
                const std::string note = fmt::format("{} is hidden from the program: {}\n", name.string(), reason);
                if (!contains(program_.hidden, note)) program_.hidden += note;
                return false;
            }
            add_(steps_up(name) > 0 ? real : file, kept);
            program_.included.push_back(kept);
        } else if (kept != includer_ && languages_.of_file(kept) != nullptr) {
            included_sources_.insert(kept);
        }
        levels_up_ = std::max(levels_up_, up);
        return true;
    }

    bool is_test(const Path& real) {
        if (!source_.package.empty() && is_inside(real, real_path(source_.package / "data"))) return true;
        if (contains(real.native(), ".expected/")) return true;
        if (real.extension() == ".in" || real.extension() == ".ans" || real.extension() == ".out") return true;
        if (!source_.tests || languages_.is_header(real)) return false;
        if (tests_.empty()) {
            for (const std::string& test : *source_.tests) tests_.insert(test.empty() ? Path() : real_path(test));
        }
        return tests_.contains(real);
    }

    // `file` is how the program reached it, which may be by a link. Empty if the program may have it.
    std::string why_hidden(const Path& real, const Path& file) {
        if (is_test(real)) return "it is a test";
        if (source_.is_classmates && source_.is_classmates(real)) return "it is a classmate's";
        const auto is_in_problem = [&](const Path& path) { return !problem_.empty() && is_inside(path, problem_); };
        const bool is_loose = source_.is_own && is_inside(file, home_) && !source_.is_own(real);
        bool is_near = is_inside(file, home_) && !is_loose;
        bool is_given = is_in_problem(home_) || !is_in_problem(real);
        bool may_be_bare = !apart_ && is_plainly_inside(real, home_);
        bool may_be_anything = false;
        for (const SearchedFolder& folder : searched_) {
            is_near = is_near || is_inside(file, folder.on_disk);
            if (!is_plainly_inside(real, folder.on_disk)) continue;
            is_given = is_given || is_in_problem(folder.on_disk);
            if (folder.flag.empty()) continue;
            // A folder that holds the class or the problem, as with -I., holds more than was meant for students.
            const bool is_broad = is_inside(home_, folder.on_disk) || is_inside(problem_, folder.on_disk);
            may_be_bare = true;
            may_be_anything = may_be_anything || !apart_ || !is_broad;
        }
        if (!is_given) return "it is a part of the problem";
        const bool is_allowed = may_be_anything || (may_be_bare && !real.has_extension()) ||
                                (languages_.is_header(real) && (is_near || !apart_)) ||
                                (languages_.of_file(real) != nullptr && is_near && !apart_);
        return is_allowed ? ""
                          : "it is not among the program's own headers; name its folder with -I in --compile-flags";
    }

    // A program that includes ../lib/a.h is moved down, into a folder beside lib.
    void lift_and_write_flags() {
        Path above = home_;
        for (std::size_t level = 0; level < levels_up_; ++level) above = above.parent_path();
        const auto lifted = [&](const Path& name) {
            return (home_ / name).lexically_normal().lexically_relative(above).string();
        };
        for (const SearchedFolder& folder : searched_) {
            const auto is_from_it = [&](const Path& origin) { return is_inside(real_path(origin), folder.on_disk); };
            if (folder.flag.empty() || std::ranges::none_of(program_.origins, is_from_it)) continue;
            program_.flags.insert(program_.flags.end(), {folder.flag, "./" + lifted(folder.in_program)});
        }
        for (const std::string& name : forced_) program_.flags.insert(program_.flags.end(), {"-include", lifted(name)});
        if (levels_up_ == 0) return;
        program_.flags.push_back("-I./" + lifted("."));
        program_.entry = lifted(program_.entry);
        for (NamedFile& file : program_.files) file.name = lifted(file.name);
        for (std::string& name : program_.included) name = lifted(name);
    }

    const Source& source_;
    bool apart_;
    const Languages& languages_;
    const Language& language_;
    SourceFiles& program_;
    const AddFile& add_;
    bool is_lone_file_;
    Path home_;
    Path problem_;
    std::vector<SearchedFolder> searched_;
    Words forced_;   // by -include
    Path includer_;  // the file whose #include lines are being followed
    std::set<std::string> included_sources_;
    std::set<Path> tests_;
    std::size_t levels_up_ = 0;
};

}  // namespace

void add_named_files(const Source& source, bool apart, const Languages& languages, SourceFiles& program,
                     const AddFile& add) {
    NamedFiles(source, apart, languages, program, add).add_all();
}

bool is_trial_data(const Path& file) {
    static const RE2 form(R"((?i)(.*[^a-z])?(in|inp|input|out|output|ans|answer|expected)([^a-z].*)?)", RE2::Latin1);
    return RE2::FullMatch(file.filename().native(), form);
}

bool may_open(std::string_view code, const Path& file) {
    const std::string mark = file.has_extension() ? file.extension() : file.filename();
    return !is_trial_data(file) &&
           (contains(code, mark + '"') || contains(code, mark + '\'') || contains(code, mark + '`'));
}

std::string imports_in(std::string_view text, const Language& language) {
    if (language.imports.empty()) return "";
    const RE2 pattern('(' + language.imports + ')', RE2::Latin1);
    std::string imports;
    re2::StringPiece rest(text.data(), text.size());
    for (std::string found; RE2::FindAndConsume(&rest, pattern, &found) && !found.empty();) imports += found + '\n';
    return imports;
}

bool has_word(std::string_view text, std::string_view word) {
    const auto is_letter_at = [&](std::size_t at) {
        return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    for (std::size_t at = 0; !word.empty() && (at = text.find(word, at)) != std::string_view::npos; ++at) {
        if (!is_letter_at(at - 1) && !is_letter_at(at + word.size())) return true;
    }
    return false;
}

}  // namespace gavel
