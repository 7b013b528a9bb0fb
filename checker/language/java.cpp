#include "checker/language/java.h"

#include <algorithm>
#include <charconv>
#include <functional>
#include <utility>

#include "checker/support/text.h"

namespace gavel {
namespace {

bool is_name_byte(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$' ||
           static_cast<unsigned char>(c) >= 0x80;
}

// How much of the start of `text` is a comment or a literal.
std::size_t ignored_length(std::string_view text, bool java) {
    const auto through = [&](std::string_view closer, std::size_t from) {
        const std::size_t end = text.find(closer, from);
        return end == std::string_view::npos ? text.size() : end + closer.size();
    };
    if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
    if (text.starts_with("/*")) return through("*/", 2);
    if (text.starts_with(R"(""")")) {
        // Kotlin has no escapes in these, and Java does.
        std::size_t end = 3;
        while (end < text.size() && !text.substr(end).starts_with(R"(""")")) end += java && text[end] == '\\' ? 2U : 1U;
        return std::min(end + 3, text.size());
    }
    if (text.front() != '"' && text.front() != '\'') return 0;
    std::size_t at = 1;
    while (at < text.size() && text[at] != text.front() && text[at] != '\n') at += text[at] == '\\' ? 2U : 1U;
    return std::min(at + 1, text.size());
}

// Names and single marks, without comments and literals.
std::vector<std::string_view> java_tokens(std::string_view text, bool java) {
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        std::size_t size = ignored_length(text, java);
        if (size == 0) {
            size = std::max<std::size_t>(
                1, static_cast<std::size_t>(std::ranges::find_if_not(text, is_name_byte) - text.begin()));
            if (static_cast<unsigned char>(text.front()) > ' ') tokens.push_back(text.substr(0, size));
        }
        text.remove_prefix(size);
    }
    return tokens;
}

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
                const auto put = [&](unsigned byte) { plain += static_cast<char>(byte); };
                if (code >= 0x800) put(0xE0U | code >> 12U);
                if (code >= 0x80) put(code >= 0x800 ? 0x80U | (code >> 6U & 0x3FU) : 0xC0U | code >> 6U);
                put(code >= 0x80 ? 0x80U | (code & 0x3FU) : code);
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
bool is_classic_main(const std::vector<std::string_view>& tokens, std::size_t at) {
    bool is_static = false;
    for (std::size_t back = 2; back <= std::min<std::size_t>(at, 6) && is_name_byte(tokens[at - back].front());
         ++back) {
        is_static = is_static || tokens[at - back] == "static";
    }
    for (std::size_t next = at + 2; next < std::min(tokens.size(), at + 12) && tokens[next] != ")"; ++next) {
        if (tokens[next] == "String") return is_static;
    }
    return false;
}

struct MainClass {
    std::string name;  // "" stands for Kotlin's top level
    bool classic = false;
};

struct Outline {
    std::string package;  // with its last dot
    std::string public_class;
    std::vector<MainClass> main_classes;
};

Outline outline_of(const NamedFile& file) {
    const bool java = file.name.ends_with(".java");
    const std::string text = java ? without_unicode_escapes(file.content) : file.content;
    const auto tokens = java_tokens(text, java);
    const auto token = [&](std::size_t at) { return at < tokens.size() ? tokens[at] : std::string_view(); };
    Outline outline;
    Words scopes;  // for each open brace, the binary name of the class that it is in
    std::string declared;
    bool is_public = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view word = tokens[at];
        const std::string scope = scopes.empty() ? "" : scopes.back();
        const bool declares =
            word == "class" || word == "interface" || word == "enum" || word == "record" || word == "object";
        if (word == "package" && scopes.empty() && outline.package.empty()) {
            do {
                outline.package.append(token(++at)) += '.';
            } while (token(at + 1) == "." && ++at < tokens.size());
        } else if (declares && token(at - 1) != "." && !token(at + 1).empty() && is_name_byte(token(at + 1).front())) {
            declared = (scope.empty() ? "" : scope + '$') + std::string(token(at + 1));
            if (scopes.empty() && is_public && outline.public_class.empty()) outline.public_class = declared;
        } else if (word == "main" && token(at + 1) == "(" && (token(at - 1) == "void" || token(at - 1) == "fun")) {
            outline.main_classes.push_back({scope, !java || is_classic_main(tokens, at)});
        } else if (word == "{" && scopes.size() < 1000) {
            scopes.push_back(declared.empty() ? scope : std::exchange(declared, {}));
        } else if (word == "}" && !scopes.empty()) {
            scopes.pop_back();
            is_public = false;
        }
        is_public = is_public || (word == "public" && scopes.empty());
    }
    return outline;
}

std::string from_latin1(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes) {
        const auto value = static_cast<unsigned char>(byte);
        if (value >= 0x80) text += static_cast<char>(0xC0U | value >> 6U);
        text += value < 0x80 ? byte : static_cast<char>(value & 0xBFU);
    }
    return text;
}

// Kotlin puts the top-level functions of hello.kt in the class HelloKt.
std::string kotlin_file_class(const Path& file) {
    std::string name = replace_all(file.stem(), "-", "_");
    if (name.front() >= 'a' && name.front() <= 'z') name.front() = static_cast<char>(name.front() - 'a' + 'A');
    return (name.front() >= '0' && name.front() <= '9' ? "_" : "") + name + "Kt";
}

}  // namespace

void fit_to_javac(std::vector<NamedFile>& files) {
    for (NamedFile& file : files) {
        if (!file.name.ends_with(".java")) continue;
        if (valid_utf8(file.content) != file.content) file.content = from_latin1(file.content);
        const Outline outline = outline_of(file);
        std::string name = outline.public_class;
        // A compact source file is a class itself, with the name of the file, which must not be a keyword.
        if (std::ranges::count(outline.main_classes, "", &MainClass::name) > 0) {
            name = Path(file.name).stem();
            std::ranges::replace_if(name, std::not_fn(is_name_byte), '_');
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
        const Outline outline = outline_of(file);
        for (const auto& [found, classic] : outline.main_classes) {
            const std::string name = !found.empty() ? found
                                     : kotlin       ? kotlin_file_class(file.name)
                                                    : Path(file.name).stem().string();
            const int rank = (classic ? 4 : 0) + (name == "Main" || name == "MainKt" ? 2 : 0) +
                             (name == outline.public_class && files.size() == 1 ? 1 : 0);
            if (rank > best_rank) best = outline.package + name;
            best_rank = std::max(best_rank, rank);
        }
    }
    return best;
}

}  // namespace gavel
