// The statement of an exported package. Legacy judges and BAPCtools read no Markdown, so it becomes LaTeX.
#include <fmt/core.h>

#include "checker/problem/export/draft.h"
#include "checker/problem/export/latex.h"
#include "checker/problem/tree.h"
#include "checker/support/encoding.h"

namespace gavel::exporting {
namespace {

// In 2025-09 the name comes from problem.yaml.
std::string title_line(const Draft& draft, const std::string& title) {
    return fmt::format("\\problemname{{{}}}\n", draft.legacy ? latex_escaped(title) : "");
}

// A legacy problem has its other names only in its statements. One with markup is not taken.
std::string title_in_latex(const std::string& latex) {
    constexpr std::string_view mark = "\\problemname{";
    const std::size_t at = latex.find(mark);
    if (at == std::string::npos) return "";
    const std::size_t start = at + mark.size();
    const std::size_t end = latex.find_first_of("\\${}", start);
    return end != std::string::npos && latex[end] == '}' ? latex.substr(start, end - start) : "";
}

std::string title_for(const Draft& draft, const std::string& language, const std::string& in_statement) {
    const Yaml& names = draft.original["name"];
    if (names.is_map() && names[language].is_scalar()) return names[language].text();
    const bool stated = language == "en" && names.is_scalar();
    return stated || in_statement.empty() ? draft.problem.metadata.title : in_statement;
}

// problem.tex, problem.sv.md and the like.
void add_translation(Draft& draft, const std::string& folder, const Path& path) {
    const std::string name = folder + path.filename().string();
    const std::string extension = path.extension();
    const std::string language = path.stem().has_extension() ? path.stem().extension().string().substr(1) : "en";
    const std::string base = folder + (draft.legacy ? path.stem().string() : "problem." + language);
    const ExportedFile file = draft.files.extract(name).mapped();
    const std::string text = extension == ".pdf" ? "" : clean_text(read_file(path, mebibytes(16)));
    const std::string title = title_for(draft, language, extension == ".tex" ? title_in_latex(text) : "");
    draft.titles[language] = title;
    if (extension != ".md") {
        draft.files[base + extension] = file;
        // DOMjudge shows the statement that it finds at the top.
        if (draft.legacy && extension == ".pdf") draft.files.emplace("problem.pdf", file);
        return;
    }
    if (is_present(Path(path).replace_extension(".tex"))) return draft.leave_out(name + " beside its LaTeX form");
    std::string markdown = draft.with_constants(text);
    // A legacy judge puts the samples at the end.
    if (draft.legacy) markdown = replace_all(replace_all(markdown, "{{nextsample}}", ""), "{{remainingsamples}}", "");
    const auto lose = [&](const std::string& what) {
        draft.warn(fmt::format("left out of {}.tex, as LaTeX cannot show it: {}", base, what));
    };
    draft.add_text(base + ".tex", title_line(draft, title) + markdown_to_latex(markdown, lose));
    if (draft.legacy && (language == "en" || !draft.files.contains("problem.txt"))) {
        draft.add_text("problem.txt", title + "\n\n" + markdown);
    }
}

}  // namespace

void add_statement(Draft& draft) {
    const Metadata& metadata = draft.problem.metadata;
    const std::string folder = draft.legacy ? "problem_statement/" : "statement/";
    if (!metadata.statement.empty()) {
        draft.add_text(folder + "problem.en.tex", title_line(draft, metadata.title) + metadata.statement);
        return draft.warn("the statement is exported as English, and without its pictures");
    }
    if (metadata.statement_folder.empty()) return draft.warn("the export has no statement, as none was found");
    draft.add_with_constants(folder.substr(0, folder.size() - 1), metadata.statement_folder);
    for (const Path& path : list_folder(metadata.statement_folder)) {
        const std::string name = path.filename();
        const bool is_text = name.ends_with(".md") || name.ends_with(".tex") || name.ends_with(".pdf");
        if (is_text && name.starts_with("problem.") && draft.files.contains(folder + name)) {
            add_translation(draft, folder, path);
        }
    }
    if (draft.files.contains("problem.pdf")) draft.files.erase("problem.txt");
}

}  // namespace gavel::exporting
