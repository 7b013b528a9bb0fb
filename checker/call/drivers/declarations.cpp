#include "checker/call/drivers/declarations.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/support/error.h"

namespace gavel {
namespace {

class Surveyor {
public:
    Surveyor(const SourceTokens& tokens, std::size_t file, const std::string& function, Survey& found)
        : tokens_(tokens), file_(file), function_(function), found_(found) {}

    // False if its brackets do not match.
    bool read() {
        std::ptrdiff_t open = 0;
        for (std::size_t at = 0; at < tokens_.size(); ++at) {
            const SourceToken& token = tokens_[at];
            if (token.is_name()) found_.names.emplace(token.text);
            if (token.in_directive && token.is("define")) found_.defined.emplace(tokens_[at + 1].text);
            if (!token.in_directive && token.is_any({"{", "("})) ++open;
            if (!token.in_directive && token.is_any({"}", ")"})) --open;
        }
        walk(0, tokens_.size(), {.file = file_});
        return open == 0;
    }

private:
    static constexpr std::size_t deepest_scope = 20;

    bool opens_scope(std::size_t at) const {
        if (tokens_[at].is("namespace") && tokens_[at + 1].is("{")) return true;
        return tokens_[at].is_any({"class", "struct", "interface", "enum", "record", "namespace"}) &&
               tokens_[at + 1].is_name() &&
               (tokens_[at + 2].is_any({"{", ":", "<", "final", "extends", "implements"}) ||
                (tokens_[at].is("record") && tokens_[at + 2].is("(")));
    }

    void walk(std::size_t from, std::size_t to, Declaration around) {
        if (depth_ > deepest_scope) return;
        ++depth_;
        std::size_t start = from;  // of the statement
        bool is_value = false;
        for (std::size_t at = from; at < to; at = tokens_.skip(at)) {
            const SourceToken& token = tokens_[at];
            if (!token.in_directive && opens_scope(at)) {
                at = enter(at, to, around);
            } else if (token.is("extern") && tokens_[at + 2].is("{")) {
                walk(at + 3, tokens_[at + 2].partner, around);
            } else if (token.is_name() && !token.in_directive) {
                const bool is_alias = tokens_[start].is("typedef") ? tokens_[at + 1].is_any({";", ","})
                                                                   : at == start + 1 && tokens_[start].is("using");
                const bool is_function = at > start && !is_value && tokens_[at + 1].is("(");
                const bool only_repeats = tokens_[at - 1].is(token.text);  // typedef struct ListNode ListNode;
                if ((is_alias && !only_repeats) || (is_function && around.scopes.empty()))
                    found_.defined.emplace(token.text);
                const bool is_variable = at > start && tokens_[at + 1].is_any({"=", ";", ",", "[", "{"}) &&
                                         (is_value ? tokens_[at - 1].is(",") : !tokens_[at - 1].is("::"));
                if (is_variable && around.scopes.empty()) found_.globals.emplace(token.text);
                if (is_function && token.is(function_) && !tokens_[at - 1].is_any({"::", "."})) add(start, at, around);
            }
            const bool is_label = tokens_[at].is(":") && tokens_[at - 1].is_any({"public", "private", "protected"});
            if (is_label) around.is_private = !tokens_[at - 1].is("public");
            is_value = is_value || tokens_[at].is("=");
            const bool ends_block = tokens_[at].is("{") && !tokens_[start].is("typedef");
            if (is_label || ends_block || tokens_[at].is(";") || tokens_[at].in_directive) {
                start = tokens_.skip(at);
                is_value = false;
            }
        }
        --depth_;
    }

    // Returns where its body opens.
    std::size_t enter(std::size_t at, std::size_t to, Declaration inner) {
        const std::size_t body = tokens_.find("{", at, to);
        if (body > at + 1) {
            if (inner.scopes.empty()) found_.globals.emplace(tokens_[at + 1].text);
            inner.scopes.emplace_back(tokens_[at + 1].text);
            found_.defined.emplace(tokens_[at + 1].text);
        }
        inner.is_method = !tokens_[at].is("namespace");
        inner.is_private = tokens_[at].is("class");
        if (body < to) walk(body + 1, tokens_[body].partner, std::move(inner));
        return body;
    }

    Words words(std::size_t from, std::size_t to) const {
        Words all;
        for (; from < to; ++from) all.emplace_back(tokens_[from].text);
        return all;
    }

    void add(std::size_t start, std::size_t name, Declaration declaration) {
        const std::size_t close = tokens_[name + 1].partner;
        const std::string_view before = tokens_.source().substr(0, tokens_[name].begin);
        declaration.line = 1 + static_cast<std::size_t>(std::ranges::count(before, '\n'));
        declaration.result = words(start, name);
        declaration.is_template = tokens_[start].is("template") || tokens_.holds({"auto"}, name, close);
        declaration.has_body = tokens_.find("{", close, tokens_.size()) < tokens_.find(";", close, tokens_.size());
        for (std::size_t at = name + 2; at < close;) {
            const std::size_t end = tokens_.find(",", at, close);
            const std::size_t value = tokens_.find("=", at, end);
            if (words(at, end) != Words{"void"}) {
                declaration.parameters.push_back(words(at, value));
                if (value == end) ++declaration.required;
            }
            at = end + 1;
        }
        for (std::size_t at = close; at < tokens_.size(); ++at) {
            if (tokens_[at].in_directive && tokens_[at].is("define") && tokens_[at + 1].is_name())
                declaration.later_macros.emplace_back(tokens_[at + 1].text);
        }
        found_.declarations.push_back(std::move(declaration));
    }

    const SourceTokens& tokens_;
    std::size_t file_;
    const std::string& function_;
    Survey& found_;
    std::size_t depth_ = 0;
};

}  // namespace

Survey survey(const SourceFiles& source, Syntax syntax, const std::string& function) {
    Survey found;
    bool is_balanced = true;
    for (std::size_t file = 0; file < source.files.size(); ++file) {
        const Path name = source.files[file].name;
        const bool is_code = syntax == Syntax::java
                                 ? name.extension() == ".java"
                                 : is_c_source(name.native()) || name.extension().native().starts_with(".h");
        if (!is_code) continue;
        const SourceTokens tokens(syntax, source.files[file].content);
        is_balanced = Surveyor(tokens, file, function, found).read() && is_balanced;
    }
    if (!is_balanced) found.declarations.clear();
    if (is_balanced && found.declarations.empty()) throw InputError(missing_function(function));
    return found;
}

bool is_c_source(std::string_view file) {
    return std::ranges::any_of(Words{".c", ".C", ".cpp", ".cc", ".cxx", ".c++"},
                               [&](const std::string& extension) { return file.ends_with(extension); });
}

std::string missing_function(const std::string& function) {
    return fmt::format("there is no function named {}", function);
}

}  // namespace gavel
