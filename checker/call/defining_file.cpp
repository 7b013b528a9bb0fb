#include "checker/call/defining_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/language/lexer.h"
#include "checker/support/error.h"

namespace gavel {
namespace {

bool starts_line(const SourceTokens& tokens, std::size_t at) {
    return tokens[at].begin == 0 || tokens.source()[tokens[at].begin - 1] == '\n';
}

bool defines_function(const SourceTokens& tokens, const std::string& name) {
    const bool has_methods = tokens.holds({"Solution"}, 0, tokens.size());
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (!tokens[at].is(name)) continue;
        const SourceToken& next = tokens[at + 1];
        if (tokens.syntax() == Syntax::python) {
            if (tokens[at - 1].is("def") && (has_methods || starts_line(tokens, at - 1))) return true;
            if (next.is_any({"=", ":"}) && starts_line(tokens, at)) return true;
        } else if (next.is_any({"=", ":"}) || (next.is("(") && tokens[tokens.skip(at + 1)].is("{"))) {
            return true;
        }
    }
    return false;
}

// Or may have it: a name that follows no dot is in the file's own scope.
bool has_function(const SourceTokens& tokens, const std::string& name) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].is(name) && !tokens[at - 1].is(".")) return true;
    }
    return defines_function(tokens, name);
}

// As in "from words import *", where words is the file or a folder that holds it.
bool imports_all_of(const SourceTokens& tokens, Path file) {
    file.replace_extension();
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (!tokens[at].is("import") || !tokens[at + 1].is("*")) continue;
        if (std::ranges::any_of(file, [&](const Path& part) { return tokens[at - 1].is(part.native()); })) return true;
    }
    return false;
}

}  // namespace

std::string defining_file(const SourceFiles& source, const std::string& function) {
    const auto entry = std::ranges::find(source.files, source.entry, &NamedFile::name);
    if (entry == source.files.end() || source.files.size() == 1) return source.entry;
    const Syntax syntax = source.language == "javascript" ? Syntax::javascript : Syntax::python;
    const SourceTokens own(syntax, entry->content);
    if (has_function(own, function)) return source.entry;
    Words found;
    Words named;
    for (const NamedFile& file : source.files) {
        const Path path = file.name;
        const bool is_code =
            syntax == Syntax::python ? path.extension() == Path(source.entry).extension() : file.name.ends_with("js");
        if (!is_code || !defines_function(SourceTokens(syntax, file.content), function)) continue;
        if (imports_all_of(own, path)) return source.entry;
        found.push_back(file.name);
        if (contains(entry->content, path.stem().native())) named.push_back(file.name);
    }
    if (named.size() == 1) return named.front();
    if (found.size() < 2) return found.empty() ? source.entry : found.front();
    throw InputError(fmt::format("{} is defined in {}; import the right one by name in {}", function,
                                 join(found, " and "), source.entry));
}

}  // namespace gavel
