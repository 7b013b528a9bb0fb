// The statement of an exported package. The legacy format has no Markdown, so the plain parts of it become LaTeX.
#include <fmt/core.h>

#include <algorithm>

#include "checker/problem/export/draft.h"
#include "checker/support/encoding.h"

namespace gavel::exporting {
namespace {

std::string latex_escaped(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        if (c == '\\' || c == '~' || c == '^' || c == '<' || c == '>') {
            escaped += fmt::format("\\symbol{{{}}}", static_cast<int>(c));
        } else {
            if (std::string_view("#$%&_{}").find(c) != std::string_view::npos) escaped += '\\';
            escaped += c;
        }
    }
    return escaped;
}

// Takes `mark`, some text and `closing` from the start of the line, and returns the text.
std::optional<std::string_view> take_span(std::string_view& line, std::string_view mark, std::string_view closing) {
    const std::size_t end = line.starts_with(mark) ? line.find(closing, mark.size()) : std::string_view::npos;
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view inside = line.substr(mark.size(), end - mark.size());
    line.remove_prefix(end + closing.size());
    return inside;
}

std::string inline_latex(std::string_view line) {
    std::string latex;
    while (!line.empty()) {
        std::string_view rest = line;
        const auto label = take_span(rest, line.starts_with('!') ? "![" : "[", "]");
        if (const auto target = label ? take_span(rest, "(", ")") : std::nullopt) {
            latex += line.starts_with('!')
                         ? fmt::format("\\includegraphics[width=0.6\\textwidth]{{{}}}", *target)
                         : fmt::format("{} (\\texttt{{{}}})", latex_escaped(*label), latex_escaped(*target));
            line = rest;
        } else if (const auto display = take_span(line, "$$", "$$")) {
            latex += fmt::format("\\[{}\\]", *display);
        } else if (const auto math = take_span(line, "$", "$")) {
            latex += fmt::format("${}$", *math);
        } else if (const auto code = take_span(line, "`", "`")) {
            latex += fmt::format("\\texttt{{{}}}", latex_escaped(*code));
        } else if (const auto bold = take_span(line, "**", "**")) {
            latex += fmt::format("\\textbf{{{}}}", inline_latex(*bold));
        } else if (const auto stressed = line.starts_with("* ") ? std::nullopt : take_span(line, "*", "*")) {
            latex += fmt::format("\\emph{{{}}}", inline_latex(*stressed));
        } else {
            latex += latex_escaped(line.substr(0, 1));
            line.remove_prefix(1);
        }
    }
    return latex;
}

bool is_list_item(std::string_view line) {
    return line.starts_with("- ") || line.starts_with("* ");
}

std::string block_latex(const Words& lines, bool fenced) {
    const std::string& first = lines.front();
    if (fenced || first.starts_with("    ") || first.starts_with('|')) {
        return fmt::format("\\begin{{verbatim}}\n{}\n\\end{{verbatim}}", join(lines, "\n"));
    }
    if (first.starts_with('#')) {
        const std::string_view title =
            trim(std::string_view(first).substr(std::min(first.find_first_not_of('#'), first.size())));
        return fmt::format("\\{}section*{{{}}}", first.starts_with("###") ? "sub" : "", inline_latex(title));
    }
    if (!is_list_item(first)) return inline_latex(join(lines, "\n"));
    std::string items;
    for (const std::string& line : lines) {
        items += (is_list_item(line) ? "\\item " + inline_latex(line.substr(2)) : inline_latex(line)) + "\n";
    }
    return fmt::format("\\begin{{itemize}}\n{}\\end{{itemize}}", items);
}

std::string markdown_to_latex(std::string_view markdown, const std::string& title) {
    std::string latex = fmt::format("\\problemname{{{}}}\n", latex_escaped(title));
    Words block;
    bool fenced = false;
    const auto end_block = [&] {
        if (!block.empty()) latex += "\n" + block_latex(std::exchange(block, {}), fenced) + "\n";
    };
    for (const std::string_view line : split(markdown, '\n')) {
        const bool fence = line.starts_with("```");
        const bool heading = !fenced && line.starts_with('#');
        const bool blank =
            !fenced && (trim(line).empty() || line == "{{nextsample}}" || line == "{{remainingsamples}}");
        if (fence || heading || blank) end_block();
        if (!fence && !blank) block.emplace_back(line);
        if (heading) end_block();
        if (fence) fenced = !fenced;
    }
    end_block();
    return latex;
}

}  // namespace

void add_statement(Draft& draft) {
    const Metadata& metadata = draft.problem.metadata;
    const std::string folder = draft.legacy ? "problem_statement/" : "statement/";
    if (!metadata.statement.empty()) {
        draft.add_text(folder + "problem.en.tex", markdown_to_latex("", metadata.title) + metadata.statement);
        return draft.warn("the statement is exported as English, and without its pictures");
    }
    if (metadata.statement_folder.empty()) return draft.warn("the export has no statement, as none was found");
    draft.add_with_constants(folder.substr(0, folder.size() - 1), metadata.statement_folder);
    for (const Path& path : list_folder(metadata.statement_folder)) {
        const std::string name = folder + path.filename().string();
        if (!path.filename().native().starts_with("problem.") || !draft.files.contains(name)) continue;
        const Draft::File file = draft.files.at(name);
        if (!draft.legacy && path.stem() == "problem") {
            draft.files.erase(name);
            draft.files.emplace(folder + "problem.en" + path.extension().string(), file);
        }
        // DOMjudge shows the statement that it finds at the top.
        if (draft.legacy && path.extension() == ".pdf") draft.files.emplace("problem.pdf", file);
        if (!draft.legacy || path.extension() != ".md") continue;
        const std::string markdown = clean_text(file.origin.empty() ? file.text : read_file(file.origin, mebibytes(1)));
        draft.files.erase(name);
        draft.files.emplace(Path(name).replace_extension(".tex"),
                            Draft::File{markdown_to_latex(markdown, metadata.title)});
        draft.files.emplace("problem.txt", Draft::File{metadata.title + "\n\n" + markdown});
    }
    if (draft.files.contains("problem.pdf")) draft.files.erase("problem.txt");
}

}  // namespace gavel::exporting
