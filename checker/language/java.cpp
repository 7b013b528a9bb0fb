#include "checker/language/java.h"

#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "checker/language/lexer.h"
#include "checker/support/encoding.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

// javac reads \\u0041 as A before anything else, even where that ends a comment.
std::string without_unicode_escapes(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.substr(at).starts_with("\\u")) {
            const std::size_t start = std::min(text.find_first_not_of('u', at + 1), text.size());
            const std::string_view digits = text.substr(start, 4);
            unsigned code = 0;
            const char* const end = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
            if (end - digits.data() == 4 && (code < 0xD800 || code > 0xDFFF)) {
                utf8proc_uint8_t bytes[4];
                plain.append(bytes, bytes + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes));
                at = start + 3;
                continue;
            }
        }
        plain += text[at];
        if (text.substr(at).starts_with("\\\\")) plain += text[++at];
    }
    return plain;
}

// Whether the `main` at `at` is static and takes strings, as every JVM accepts. Newer ones also start others.
bool is_classic_main(const SourceTokens& tokens, std::size_t at) {
    std::size_t first = at;
    while (tokens[first - 1].is_name()) --first;
    return tokens.holds({"static"}, first, at) && tokens.holds({"String"}, at, tokens.skip(at + 1));
}

// Whether Kotlin's `fun main` at `at` can be started: at the top level or with @JvmStatic, and with at most strings.
bool is_kotlin_start(const SourceTokens& tokens, std::size_t at, bool is_top_level) {
    std::size_t first = at;
    while (tokens[first - 1].is_name() || tokens[first - 1].is("@")) --first;
    const std::size_t end = tokens.skip(at + 1);
    return (is_top_level || tokens.holds({"JvmStatic"}, first, at)) &&
           (tokens[at + 2].is(")") || tokens.holds({"Array", "vararg"}, at, end));
}

// Kotlin's names may be in backticks.
std::string bare_name(const SourceToken& name) {
    return replace_all(std::string(name.text), "`", "");
}

struct MainClass {
    std::string name;  // "" stands for Kotlin's top level
    bool classic = false;
};

struct Outline {
    std::string package;  // with its last dot
    std::string public_class;
    std::string file_class;  // as Kotlin's @file:JvmName gives it
    std::vector<MainClass> main_classes;
};

Outline outline_of(const NamedFile& file) {
    const bool java = file.name.ends_with(".java");
    const std::string text = java ? without_unicode_escapes(file.content) : file.content;
    const SourceTokens tokens(java ? Syntax::java : Syntax::kotlin, text);
    Outline outline;
    Words scopes;  // for each open brace, the binary name of the class that it is in
    std::string declared;
    bool is_public = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const SourceToken& word = tokens[at];
        const std::string scope = scopes.empty() ? "" : scopes.back();
        const bool declares = word.is_any({"class", "interface", "enum", "record", "object"});
        if (word.is("package") && scopes.empty() && outline.package.empty()) {
            while (at < tokens.size()) {
                outline.package.append(bare_name(tokens[++at])) += '.';
                if (!tokens[at + 1].is(".")) break;
                ++at;
            }
        } else if (word.is("JvmName") && tokens[at - 2].is("file") && tokens[at + 2].text.size() > 2) {
            outline.file_class = tokens[at + 2].text.substr(1, tokens[at + 2].text.size() - 2);
        } else if (word.is("companion") && !java) {
            declared.clear();  // its static functions are those of the class around it
        } else if (declares && !tokens[at - 1].is_any({".", "::", "companion"}) &&
                   (tokens[at + 1].is_name() || tokens[at + 1].text.starts_with('`'))) {
            declared = (scope.empty() ? "" : scope + '$').append(bare_name(tokens[at + 1]));
            if (scopes.empty() && is_public && outline.public_class.empty()) outline.public_class = declared;
        } else if (word.is("main") && tokens[at + 1].is("(") && tokens[at - 1].is_any({"void", "fun"})) {
            outline.main_classes.push_back(
                {scope, java ? is_classic_main(tokens, at) : is_kotlin_start(tokens, at, scopes.empty())});
        } else if (word.is("{") && scopes.size() < 1000) {
            scopes.push_back(declared.empty() ? scope : std::exchange(declared, {}));
        } else if (word.is("}") && !scopes.empty()) {
            scopes.pop_back();
            is_public = false;
        }
        is_public = is_public || (word.is("public") && scopes.empty());
    }
    return outline;
}

// Kotlin puts the top-level functions of hello.kt in the class HelloKt.
std::string kotlin_file_class(const Path& file) {
    std::string name = file.stem();
    std::ranges::replace_if(
        name, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; }, '_');
    if (name.front() >= 'a' && name.front() <= 'z') name.front() = static_cast<char>(name.front() - 'a' + 'A');
    return (name.front() >= '0' && name.front() <= '9' ? "_" : "") + name + "Kt";
}

}  // namespace

void fit_to_javac(std::vector<NamedFile>& files) {
    for (NamedFile& file : files) {
        if (!file.name.ends_with(".java")) continue;
        file.content = decode_name(file.content, "ISO-8859-1");
        const Outline outline = outline_of(file);
        std::string name = outline.public_class;
        // A compact source file is a class itself, with the name of the file, which must not be a keyword.
        if (std::ranges::count(outline.main_classes, "", &MainClass::name) > 0) {
            name = Path(file.name).stem();
            const auto is_mark = [](unsigned char byte) {
                return byte < 0x80 && std::isalnum(byte) == 0 && byte != '$';
            };
            std::ranges::replace_if(name, is_mark, '_');
            if (name.front() < 'A' || name.front() > 'Z') name.insert(0, "_");
        }
        const std::string renamed = Path(file.name).replace_filename(name + ".java");
        const bool is_taken = std::ranges::find(files, renamed, &NamedFile::name) != files.end();
        if (!name.empty() && name.size() < 200 && !is_taken) file.name = renamed;
    }
}

std::string find_main_class(const std::vector<NamedFile>& files) {
    std::string best = "Main";
    int best_rank = -1;
    for (const NamedFile& file : files) {
        const bool kotlin = file.name.ends_with(".kt");
        if (!kotlin && !file.name.ends_with(".java")) continue;
        Outline outline = outline_of(file);
        if (outline.file_class.empty())
            outline.file_class = kotlin ? kotlin_file_class(file.name) : Path(file.name).stem().string();
        for (const auto& [found, classic] : outline.main_classes) {
            const std::string name = found.empty() ? outline.file_class : found;
            const int rank = (classic ? 4 : 0) + (name == "Main" || name == "MainKt" ? 2 : 0) +
                             (name == outline.public_class && files.size() == 1 ? 1 : 0);
            if (rank > best_rank) best = outline.package + name;
            best_rank = std::max(best_rank, rank);
        }
    }
    return best;
}

}  // namespace gavel
