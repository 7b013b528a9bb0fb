#include "checker/language/csharp.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <string>

#include "checker/support/text.h"

namespace gavel {
namespace {

using CsNames = std::set<std::string, std::less<>>;

// One source as tokens, and the edits to make to it. Comments, directives and the text of strings are no tokens.
class CsSource {
public:
    explicit CsSource(NamedFile& file) : file_(file), text_(file.content) {
        std::vector<std::size_t> open;
        for (std::size_t at = 0; at < text_.size();) at = open_string_ ? read_string(at) : read_token(at, open);
        is_balanced_ = is_balanced_ && open.empty();
    }

    // Brackets that we add must not pair up with stray ones.
    bool is_balanced() const { return is_balanced_; }
    std::size_t size() const { return tokens_.size(); }
    std::string_view operator[](std::size_t at) const { return at < size() ? tokens_[at].text : ""; }
    bool is_any(std::size_t at, std::string_view words) const {
        return at < size() && contains(fmt::format(" {} ", words), fmt::format(" {} ", tokens_[at].text));
    }
    bool is_word(std::size_t at) const { return at < size() && is_letter(tokens_[at].text.front()); }
    bool touches_next(std::size_t at) const { return begin(at + 1) == end(at); }
    std::size_t partner(std::size_t at) const { return at < size() ? tokens_[at].partner : at; }
    std::size_t skip(std::size_t at) const { return std::max(at, partner(at)) + 1; }
    std::size_t find(std::string_view words, std::size_t at) const {
        while (at < size() && !is_any(at, words)) at = skip(at);
        return at;
    }
    bool has_conditions() const { return has_conditions_; }

    std::string text_of(std::size_t first, std::size_t last) const {
        std::string text;
        for (std::size_t at = first; at <= last; ++at) text.append((*this)[at]) += ' ';
        return text;
    }
    void erase(std::size_t first, std::size_t last) { blank(begin(first), end(last)); }
    void insert(std::size_t before, const std::string& text) { inserted_[begin(before)] += text; }
    void append(const std::string& text) { appended_ += text; }
    void move_to_end(std::size_t first, std::size_t last, std::string_view opening, std::string_view closing) {
        const std::string_view before = std::string_view(text_).substr(0, begin(first));
        append(fmt::format("\n#line {}\n{}{}{}", std::ranges::count(before, '\n') + 1, opening,
                           file_.content.substr(begin(first), end(last) - begin(first)), closing));
        erase(first, last);
    }
    bool save() {
        std::string text;
        std::size_t done = 0;
        for (const auto& [place, added] : inserted_) {
            text.append(file_.content, done, place - done) += added;
            done = place;
        }
        file_.content = text.append(file_.content, done) + appended_;
        return file_.content != text_;
    }

private:
    struct Token {
        std::string_view text;
        std::size_t partner = 0;
    };
    struct Quoting {
        bool verbatim = false;
        bool has_fields = false;
        std::size_t depth = 0;  // of brackets around the string
    };

    static bool is_letter(char c) { return std::isalnum(c & 0xFF) != 0 || c == '_' || (c & 0x80) != 0; }
    std::size_t begin(std::size_t at) const {
        return at < size() ? static_cast<std::size_t>(tokens_[at].text.data() - text_.data()) : end(size() - 1);
    }
    std::size_t end(std::size_t at) const { return at < size() ? begin(at) + tokens_[at].text.size() : text_.size(); }
    std::size_t after(std::string_view mark, std::size_t from) const {
        return std::min(text_.find(mark, from), text_.size()) + mark.size();
    }
    void blank(std::size_t from, std::size_t to) {
        for (std::size_t at = from; at < std::min(to, text_.size()); ++at) {
            if (text_[at] != '\n') file_.content[at] = ' ';
        }
    }

    // To the end of the innermost string, or to the code of its next field.
    std::size_t read_string(std::size_t at) {
        const Quoting quoting = strings_.back();
        open_string_ = false;
        for (; at < text_.size(); ++at) {
            const char c = text_[at];
            const bool may_double = (c == '"' && quoting.verbatim) || (c == '{' && quoting.has_fields);
            if ((c == '\\' && !quoting.verbatim) || (may_double && text_[at + 1] == c)) {
                ++at;
            } else if (c == '"') {
                strings_.pop_back();
                break;
            } else if (may_double) {
                break;
            }
        }
        return at + 1;
    }

    std::size_t read_token(std::size_t at, std::vector<std::size_t>& open) {
        const std::string_view rest = std::string_view(text_).substr(at);
        const char c = rest.front();
        if (std::isspace(c & 0xFF) != 0) return at + 1;
        if (rest.starts_with("//")) return after("\n", at);
        if (rest.starts_with("/*")) return after("*/", at + 2);
        if (!strings_.empty() && strings_.back().depth == open.size() && (c == '}' || c == ':')) {
            open_string_ = true;
            tokens_.push_back({rest.substr(0, 1), size()});
            return after("}", at);
        }
        if (c == '#') {
            if (rest.starts_with("#nullable ")) blank(at, after("\n", at));
            has_conditions_ = has_conditions_ || rest.starts_with("#if");
            return after("\n", at);
        }
        const std::string_view prefix = rest.substr(0, rest.substr(0, 3).find_first_not_of("$@"));
        std::size_t length = rest.starts_with("=>") ? 2 : 1;
        if (rest.substr(prefix.size()).starts_with('"')) {
            strings_.push_back({contains(prefix, "@"), contains(prefix, "$"), open.size()});
            open_string_ = true;
            length = prefix.size() + 1;
        } else if (c == '\'') {
            length = after("'", at + (rest.starts_with("'\\") ? 3 : 2)) - at;
        } else if (is_letter(c) || c == '@') {
            while (length < rest.size() && is_letter(rest[length])) ++length;
        }
        tokens_.push_back({rest.substr(0, length), size()});
        if (c == '(' || c == '[' || c == '{') open.push_back(size() - 1);
        if (c == ')' || c == ']' || c == '}') {
            is_balanced_ = is_balanced_ && !open.empty();
            if (open.empty()) return text_.size();
            std::swap(tokens_[open.back()].partner, tokens_.back().partner);
            open.pop_back();
        }
        return at + length;
    }

    NamedFile& file_;
    std::string text_;  // as it was
    std::vector<Token> tokens_;
    std::vector<Quoting> strings_;
    bool open_string_ = false;
    bool is_balanced_ = true;
    bool has_conditions_ = false;
    std::map<std::size_t, std::string> inserted_;
    std::string appended_;
};

// As in ReadLine()!.Split().
bool forgives_null(const CsSource& code, std::size_t at) {
    if (code[at] != "!" || !code.is_any(at + 1, ". , ; ) [ ] } + ? :")) return false;
    if (code[at - 1] == ")") return !code.is_any(code.partner(at - 1) - 1, "if while for foreach using lock");
    if (code[at - 1] == "]") return code[at - 2] != "[";
    return code.is_word(at - 1) && !code.is_any(at - 1, "return break continue throw else") &&
           (!code.is_word(at - 2) || code.is_any(at - 2, "return in"));
}

// As in string? line.
bool marks_nullable(const CsSource& code, std::size_t at, const CsNames& classes) {
    if (code[at] != "?" || !code.touches_next(at - 1)) return false;
    const bool is_array = code[at - 1] == "]" && code[at - 2] == "[";
    if (!is_array && !classes.contains(code[at - 1])) return false;
    if (code.is_any(at - (is_array ? 4 : 2), "is as new")) return false;
    return code.is_word(at + 1) || code.is_any(at + 1, "> ,") || (code[at + 1] == "[" && code[at + 2] == "]");
}

// The token after the using directives that start at `at`.
std::size_t after_usings(const CsSource& code, std::size_t at) {
    for (;; at = code.find(";", at) + 1) {
        const std::size_t word = at + (code[at] == "global" ? 1 : 0);
        if (code[word] != "using" || !code.is_word(word + 1)) return at;
        if (code[word + 1] != "static" && !code.is_any(word + 2, ". ; = :")) return at;
    }
}

bool starts_declaration(const CsSource& code, std::size_t at) {
    while (code.is_any(at, "public internal static sealed abstract partial unsafe readonly ref")) ++at;
    return code[at] == "[" || code.is_any(at, "namespace class struct interface enum delegate") ||
           (code[at] == "record" && code.is_word(at + 1));
}

// The name of the function that the statement at `at` defines, or else `at`.
std::size_t name_of_function(const CsSource& code, std::size_t at) {
    if (code.is_any(at, "else new await public private protected internal")) return at;
    std::size_t next = at + (code[at] == "static" ? 1 : 0);
    if (code[next] == "(") next = code.skip(next);
    while (code.is_word(next) || code.is_any(next, "< > , . [ ?")) next = code.skip(next);
    const bool defines = code[next] == "(" && code.is_word(next - 1) && code.is_any(code.skip(next), "{ =>");
    return defines && next > at ? next - 1 : at;
}

// The statements become Main, and their functions become methods. One that uses their variables then fails to compile.
void wrap_statements(CsSource& code, std::size_t first) {
    constexpr std::size_t most_functions = 1000;
    CsNames functions;
    bool returns = false;
    bool awaits = false;
    std::size_t at = first;
    while (at < code.size() && !starts_declaration(code, at)) {
        const std::size_t name = name_of_function(code, at);
        const bool has_arrow = name != at && code[code.skip(name + 1)] == "=>";
        const std::size_t next = code.skip(code.find(has_arrow ? ";" : "; {", at));
        if (name != at && !code.has_conditions() && functions.size() < most_functions &&
            functions.emplace(code[name]).second) {
            code.move_to_end(at, next - 1,
                             code[at] == "static" ? "partial class Program { " : "partial class Program { static ",
                             " }");
            at = next;
        }
        for (; at < next; ++at) {
            returns = returns || (code[at] == "return" && code[at + 1] != ";");
            awaits = awaits || code[at] == "await";
            if (code[at] == "=>" && code[at + 1] == "{") at = code.partner(at + 1);
        }
    }
    if (at == first) return;
    const std::string result = awaits ? fmt::format("async System.Threading.Tasks.Task{}", returns ? "<int>" : "")
                                      : (returns ? "int" : "void");
    code.insert(first, "partial class Program { static " + result + " Main(string[] args) { ");
    code.insert(at, " } } ");
}

// A project that does not ask for them has none in .NET either.
CsNames implicit_usings(const std::vector<NamedFile>& files) {
    static const RE2 asks(R"((?i)<ImplicitUsings>\s*(enable|true))", RE2::Latin1);
    const auto is_project = [](const NamedFile& file) { return file.name.ends_with(".csproj"); };
    const auto has_them = [&](const NamedFile& file) {
        return is_project(file) && RE2::PartialMatch(file.content, asks);
    };
    if (std::ranges::any_of(files, is_project) && std::ranges::none_of(files, has_them)) return {};
    CsNames usings;
    for (const char* const part :
         {"", ". Collections . Generic ", ". IO ", ". Linq ", ". Threading ", ". Threading . Tasks "})
        usings.insert(fmt::format("using System {}; ", part));
    return usings;
}

// Adds what a source gives to all the others.
void note_shared_names(const CsSource& code, CsNames& usings, CsNames& classes) {
    const std::size_t body = after_usings(code, 0);
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (at < body && code[at] == "global" && code[at + 1] == "using")
            usings.insert(code.text_of(at + 1, code.find(";", at)));
        if (code[at] == "class" && code.is_word(at + 1)) classes.emplace(code[at + 1]);
    }
}

void rewrite_source(CsSource& code, CsNames usings, const CsNames& classes) {
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (forgives_null(code, at) || marks_nullable(code, at, classes)) code.erase(at, at);
    }
    const std::size_t body = after_usings(code, 0);
    for (std::size_t at = 0; at < body; at = code.find(";", at) + 1) {
        if (code[at] == "global") code.erase(at, code.find(";", at));
        usings.erase(code.text_of(at, code.find(";", at)));
    }
    for (const std::string& line : usings) code.insert(body, replace_all(line, ": :", "::"));
    if (const std::size_t end = code.find("; {", body); code[body] == "namespace" && code[end] == ";") {
        code.erase(end, end);
        code.insert(end, "{");
        code.append("\n}");
    }
    wrap_statements(code, body);
}

}  // namespace

bool fit_to_mcs(std::vector<NamedFile>& files) {
    const auto is_source = [](const NamedFile& file) {
        return file.name.ends_with(".cs") && !contains('/' + file.name, "/obj/");
    };
    CsNames usings = implicit_usings(files);
    CsNames classes{"string", "object"};
    for (NamedFile& file : files) {
        if (is_source(file)) note_shared_names(CsSource(file), usings, classes);
    }
    bool changed = false;
    for (NamedFile& file : files) {
        if (!is_source(file)) continue;
        CsSource code(file);
        if (code.size() > 0 && code.is_balanced()) rewrite_source(code, usings, classes);
        changed = code.save() || changed;
    }
    return changed;
}

}  // namespace gavel
