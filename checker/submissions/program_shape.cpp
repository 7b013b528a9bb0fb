#include "checker/submissions/program_shape.h"

#include <re2/re2.h>

#include <algorithm>

#include "checker/language/lexer.h"
#include "checker/language/modules.h"
#include "checker/language/named_files.h"
#include "checker/support/blob.h"
#include "checker/support/encoding.h"

namespace gavel {
namespace {

using Outlines = std::vector<const SourceOutline*>;

// A language that the user added is read as the one whose files it takes, or else as C++. So is a header.
Syntax syntax_for(const Language* language) {
    if (language == nullptr) return Syntax::cpp;
    const auto takes = [&](std::string_view extension) {
        return std::ranges::any_of(language->extensions,
                                   [&](const std::string& own) { return own.ends_with(extension); });
    };
    return syntax_of(language->name)
        .value_or(takes("py")                   ? Syntax::python
                  : takes("js") || takes(".ts") ? Syntax::javascript
                                                : Syntax::cpp);
}

// A script has no main function: it starts at whichever file no other imports.
bool is_script(const Language& language) {
    if (has_sign_of_a_start(language)) return language.main.empty();
    return syntax_for(&language) == Syntax::python || syntax_for(&language) == Syntax::javascript;
}

std::string_view rest_of_line(const SourceTokens& code, std::size_t at) {
    const std::string_view rest = code.source().substr(code[at].begin, 1000);
    return rest.substr(0, rest.find('\n'));
}

bool starts_import(const SourceTokens& code, std::size_t at) {
    const SourceToken& next = code[at + 1];
    if (code[at].is("mod")) return code.syntax() == Syntax::rust && next.is_name();
    if (code[at].is("require")) return next.is("(");
    if (!code[at].is("from")) return code[at].is("import");
    return code.syntax() == Syntax::python ? code[at - 1].is_any({"", ";", ":"})
                                           : next.kind == SourceToken::Kind::literal;
}

void note_mentions(const SourceTokens& code, SourceOutline& outline) {
    constexpr std::size_t most_mentions = 2000;
    // Compiled together, the files of such a program see each other's names with no import.
    const bool shares_names = outline.language != nullptr && outline.language->jvm;
    std::size_t import_end = 0;  // in the text
    for (std::size_t at = 0; at < code.size() && outline.mentions.size() + outline.includes.size() < most_mentions;
         ++at) {
        const SourceToken& token = code[at];
        const bool is_literal = token.kind == SourceToken::Kind::literal;
        if (token.is_any({"", ";"})) import_end = 0;
        if (token.in_directive) {
            if (!is_literal || !code[at - 1].is("include")) continue;
            const std::string name(token.text.substr(1, token.text.size() - 2));
            if (std::ranges::count(outline.includes, name) == 0) outline.includes.push_back(name);
            outline.mentions.insert(Path(name).stem());
        } else if (starts_import(code, at)) {
            import_end =
                code.syntax() == Syntax::python ? code.source().size() : token.begin + rest_of_line(code, at).size();
        } else if (is_literal && token.begin < import_end) {
            outline.mentions.insert(Path(token.text.substr(1, token.text.size() - 2)).stem());
        } else if (token.is_name() &&
                   (token.begin < import_end || (shares_names && token.text[0] >= 'A' && token.text[0] <= 'Z'))) {
            outline.mentions.emplace(token.text);
        }
    }
}

// Whether a statement at the margin does something, where a module only has definitions and constants.
bool starts_action(const SourceTokens& code, std::size_t at) {
    const SourceToken& first = code[at];
    if (!first.is_name() || (first.begin > 0 && code.source()[first.begin - 1] != '\n')) return false;
    if (first.is_any({"def", "class", "function", "async", "export", "import", "from"})) return false;
    const std::string_view line = rest_of_line(code, at);
    const auto is_call = [](std::string_view statement) { return statement.find('(') < statement.find('='); };
    return first.is_any({"if", "for", "while", "with", "try"}) || std::ranges::any_of(split(line, ';'), is_call);
}

bool reads_input(const SourceTokens& code, std::size_t at) {
    const SourceToken& token = code[at];
    const bool is_called = code[at + 1].is("(");
    return token.is("stdin") || contains(token.text, "/dev/stdin") || (is_called && token.text.ends_with("input")) ||
           (is_called && token.is_any({"open", "readFileSync"}) && code[at + 2].is("0"));
}

// What other files call it: a package's own file goes by the folder's name.
std::string module_name(const Path& file) {
    const std::string stem = file.stem();
    return stem == "__init__" || stem == "mod" ? file.parent_path().filename().string() : stem;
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

bool could_be_start(const SourceOutline& script, const Outlines& sources) {
    return script.file.stem() != "__init__" && !script.file.native().ends_with(".d.ts") &&
           !is_used_by_another(script, sources);
}

std::optional<Path> main_script(const Outlines& sources, bool one_owner) {
    Outlines starts;
    for (const SourceOutline* source : sources) {
        if (could_be_start(*source, sources)) starts.push_back(source);
    }
    // PHP's autoloader and OCaml's linker take a module that no file names.
    const auto is_module = [](const SourceOutline* source) { return gives_way(source->language) && is_inert(*source); };
    if (one_owner && !std::ranges::all_of(starts, is_module)) std::erase_if(starts, is_module);
    // Among files that may be several people's, a whole program is not the module of whoever imports it.
    const auto is_imported_program = [&](auto* source) {
        return source->has_main && std::ranges::count(starts, source) == 0;
    };
    if (!one_owner && std::ranges::any_of(sources, is_imported_program)) return std::nullopt;
    const auto named = std::ranges::find_if(sources, is_named_main);
    const auto is_used_by_named = [&](auto* source) { return is_used_by_another(*source, {*named}); };
    const bool named_leads = named != sources.end() && std::ranges::any_of(sources, is_used_by_named);
    if (named_leads && (one_owner || starts.size() <= 1)) return (*named)->file;
    if (starts.size() != 1) return std::nullopt;
    // A script that reads nothing, and imports one that reads and answers by itself, only tries that one out.
    const SourceOutline& start = *starts.front();
    const auto is_whole = [](const SourceOutline* source) { return source->has_main && source->prints; };
    const bool leads = start.has_main || is_named_main(&start) || start.file.stem() == "run";
    if (leads || std::ranges::count_if(sources, is_whole) != 1) return start.file;
    return (*std::ranges::find_if(sources, is_whole))->file;
}

std::optional<Path> main_source(const Outlines& sources, const Outlines& files, bool one_owner) {
    if (std::ranges::count(sources, true, &SourceOutline::has_main) != 1) return std::nullopt;
    // Without this, a classmate's empty or broken file would vanish into the one program that has a main.
    const auto belongs = [&](auto* source) { return source->has_main || is_used_by_another(*source, files); };
    if (!(one_owner && in_one_folder(sources)) && !std::ranges::all_of(one_owner ? sources : files, belongs))
        return std::nullopt;
    return (*std::ranges::find(sources, true, &SourceOutline::has_main))->file;
}

bool names_a_test_framework(const std::string& text) {
    static const RE2 sign(
        R"(\b(?:Xunit|NUnit|TestTools|RSpec|rspec|[Mm]initest|test/unit|testthat|test_that|tinytest|OUnit2?|Alcotest|)"
        R"(QCheck2?|hspec-discover|PHPUnit|busted|luaunit|vitest|jest|node:test|kotlin\.test|kotest|(?i:fpcunit|dunitx))\b|)"
        R"(\[(?:Fact|Theory|Test|TestMethod)\]|(?m:^import\s+(?:qualified\s+)?Test\.|^(?:describe|it|test)[ (]["'`]))",
        RE2::Latin1);
    return RE2::PartialMatch(text, sign);
}

// For a language that the lexer does not know. One with no imports, as C# and OCaml, names its modules with capitals.
SourceOutline outline_by_patterns(const Path& file, const Language& language, const std::string& text) {
    constexpr std::size_t most_mentions = 2000;
    static const RE2 any_name(R"(([\w-]+))", RE2::Latin1);
    static const RE2 capital_name(R"(\b([A-Z]\w*))", RE2::Latin1);
    SourceOutline outline{file, &language, looks_like_a_start(text, language)};
    static const RE2 output(R"((?i)\b(?:print\w*|puts|putStr\w*|echo|cat|write\w*|stdout)\b|<\?=)", RE2::Latin1);
    // In C#, a statement at the margin is the program.
    static const RE2 start(R"((?m)\b(?i:main)\s*\(|^(?:(?:System\.)?Console\.|var ))", RE2::Latin1);
    outline.prints = RE2::PartialMatch(text, output);
    outline.tries_to_start = RE2::PartialMatch(text, start);
    outline.uses_test_framework = names_a_test_framework(text);
    outline.includes = included_pieces(text);
    const std::string names = language.imports.empty() ? text : imports_in(text, language);
    re2::StringPiece rest(names);
    for (std::string name; outline.mentions.size() < most_mentions &&
                           RE2::FindAndConsume(&rest, language.imports.empty() ? capital_name : any_name, &name);) {
        outline.mentions.insert(as_module_name(name, language));
    }
    return outline;
}

}  // namespace

SourceOutline outline_source(const Path& file, const Language* language) {
    const std::string text = clean_text(Blob::open(file).head(mebibytes(1)));
    if (language != nullptr && has_sign_of_a_start(*language) && syntax_for(language) == Syntax::cpp)
        return outline_by_patterns(file, *language, text);
    const SourceTokens code(syntax_for(language), text);
    bool reads = false;
    bool acts = false;
    bool has_main = false;
    bool prints = false;
    bool tries_to_start = false;
    for (std::size_t at = 0; at < code.size(); ++at) {
        reads = reads || reads_input(code, at);
        prints = prints || code[at].is_any({"print", "stdout", "console"});
        acts = acts || starts_action(code, at);
        has_main = has_main || (code[at].is("main") && code[at + 1].is("("));
        tries_to_start = tries_to_start || (code[at].is_any({"Main", "MAIN"}) &&
                                            code[at - 1].is_any({"void", "int", "fun", "func", "fn"}));
    }
    SourceOutline outline{file, language};
    if (language != nullptr) outline.has_main = is_script(*language) ? reads && acts : has_main;
    outline.prints = prints;
    outline.tries_to_start = tries_to_start;
    if (gives_way(language) || code.syntax() == Syntax::kotlin)
        outline.uses_test_framework = names_a_test_framework(text);
    if (file.extension() == ".inc") outline.includes = included_pieces(text);
    note_mentions(code, outline);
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

const SourceOutline* only_main(const Outlines& sources) {
    constexpr std::size_t most_files = 1000;
    if (sources.size() > most_files) return nullptr;
    Outlines mains;
    std::ranges::copy_if(sources, std::back_inserter(mains), [&](const SourceOutline* source) {
        if (!is_script(*source->language)) return source->has_main;
        const bool is_named = is_named_main(source) || source->file.stem() == "index";
        return (source->has_main || is_named) && could_be_start(*source, sources);
    });
    // An index.ts may only gather exports.
    if (mains.size() > 1) std::erase_if(mains, [](const SourceOutline* source) { return is_inert(*source); });
    return mains.size() == 1 ? mains.front() : nullptr;
}

std::string name_in_imports(const SourceOutline& source) {
    const std::string name = module_name(source.file);
    return source.language != nullptr ? as_module_name(name, *source.language) : name;
}

bool is_used_by_another(const SourceOutline& source, const Outlines& files) {
    const std::string name = name_in_imports(source);
    return std::ranges::any_of(files, [&](auto* other) { return other != &source && other->mentions.contains(name); });
}

bool is_inert(const SourceOutline& source) {
    return !source.has_main && !source.prints && !source.tries_to_start;
}

bool imports(const SourceOutline& script, const SourceOutline& module) {
    return script.language != nullptr && script.language == module.language && is_script(*script.language) &&
           is_used_by_another(module, {&script});
}

}  // namespace gavel
