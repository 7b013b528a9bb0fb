#include "checker/language/java.h"

#include <algorithm>
#include <utility>

#include "checker/support/text.h"

namespace gavel {
namespace {

bool is_name_byte(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$' ||
           static_cast<unsigned char>(c) >= 0x80;
}

// How much of the start of `text` is a comment or a literal.
std::size_t ignored_length(std::string_view text) {
    const auto through = [&](std::string_view closer, std::size_t from) {
        const std::size_t end = text.find(closer, from);
        return end == std::string_view::npos ? text.size() : end + closer.size();
    };
    if (text.starts_with("//")) return through("\n", 2);
    if (text.starts_with("/*")) return through("*/", 2);
    if (text.starts_with(R"(""")")) return through(R"(""")", 3);
    if (text.front() != '"' && text.front() != '\'') return 0;
    std::size_t at = 1;
    while (at < text.size() && text[at] != text.front() && text[at] != '\n') at += text[at] == '\\' ? 2U : 1U;
    return std::min(at + 1, text.size());
}

// Names and single marks, without comments and literals.
std::vector<std::string_view> java_tokens(std::string_view text) {
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        std::size_t size = ignored_length(text);
        if (size == 0) {
            size = std::max<std::size_t>(
                1, static_cast<std::size_t>(std::ranges::find_if_not(text, is_name_byte) - text.begin()));
            if (static_cast<unsigned char>(text.front()) > ' ') tokens.push_back(text.substr(0, size));
        }
        text.remove_prefix(size);
    }
    return tokens;
}

struct Outline {
    std::string package;  // with its last dot
    std::string public_class;
    Words main_classes;  // "" stands for Kotlin's top level
};

Outline outline_of(std::string_view text) {
    const auto tokens = java_tokens(text);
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
            outline.main_classes.push_back(scope);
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
        const std::string name = outline_of(file.content).public_class;
        const std::string renamed = Path(file.name).replace_filename(name + ".java");
        const bool is_taken = std::ranges::find(files, renamed, &NamedFile::name) != files.end();
        if (!name.empty() && name.size() < 200 && !is_taken) file.name = renamed;
    }
}

std::string find_main_class(const std::vector<NamedFile>& files) {
    std::string first;
    for (const NamedFile& file : files) {
        const bool kotlin = file.name.ends_with(".kt");
        if (!kotlin && !file.name.ends_with(".java")) continue;
        const Outline outline = outline_of(file.content);
        for (const std::string& found : outline.main_classes) {
            const std::string name = !found.empty() ? found
                                     : kotlin       ? kotlin_file_class(file.name)
                                                    : Path(file.name).stem().string();
            if (name == "Main" || name == "MainKt") return outline.package + name;
            if (first.empty() || (name == outline.public_class && files.size() == 1)) first = outline.package + name;
        }
    }
    return first.empty() ? "Main" : first;
}

}  // namespace gavel
