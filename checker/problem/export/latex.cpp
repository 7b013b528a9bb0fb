#include "checker/problem/export/latex.h"

#include <fmt/core.h>
#include <md4c.h>

#include <map>
#include <utility>

#include "checker/support/text.h"

namespace gavel {
namespace {

class LatexWriter {
public:
    std::string latex;
    Words losses;

    void enter_block(MD_BLOCKTYPE type, const void* detail) {
        static const std::map<MD_BLOCKTYPE, Marks> marks{{MD_BLOCK_P, {"\n", "\n"}},
                                                         {MD_BLOCK_H, {"\n\\section*{", "}\n"}},
                                                         {MD_BLOCK_UL, environment("itemize")},
                                                         {MD_BLOCK_OL, environment("enumerate")},
                                                         {MD_BLOCK_QUOTE, environment("quote")},
                                                         {MD_BLOCK_CODE, environment("verbatim")},
                                                         {MD_BLOCK_LI, {"\\item{} ", "\n"}},
                                                         {MD_BLOCK_HR, {"\n\\noindent\\hrulefill\n", ""}},
                                                         {MD_BLOCK_THEAD, {"", "\\hline\n"}},
                                                         {MD_BLOCK_TR, {"", " \\\\\n"}}};
        verbatim_ = type == MD_BLOCK_CODE;
        first_cell_ |= type == MD_BLOCK_TR;
        if (type == MD_BLOCK_OL && static_cast<const MD_BLOCK_OL_DETAIL*>(detail)->start != 1)
            losses.emplace_back("a list's first number");
        if (type == MD_BLOCK_H && static_cast<const MD_BLOCK_H_DETAIL*>(detail)->level > 2)
            return enter({"\n\\subsection*{", "}\n"});
        if (type == MD_BLOCK_TH || type == MD_BLOCK_TD)
            return enter({std::exchange(first_cell_, false) ? "{}" : " & ", ""});
        if (type != MD_BLOCK_TABLE) return enter(marks.contains(type) ? marks.at(type) : Marks());
        const std::string columns(static_cast<const MD_BLOCK_TABLE_DETAIL*>(detail)->col_count, 'l');
        enter(environment("tabular", "{" + columns + "}"));
    }

    void enter_span(MD_SPANTYPE type, const void* detail) {
        static const std::map<MD_SPANTYPE, Marks> marks{{MD_SPAN_EM, {"\\emph{", "}"}},
                                                        {MD_SPAN_STRONG, {"\\textbf{", "}"}},
                                                        {MD_SPAN_CODE, {"\\texttt{", "}"}},
                                                        {MD_SPAN_LATEXMATH, {"$", "$"}},
                                                        {MD_SPAN_LATEXMATH_DISPLAY, {"\\[", "\\]"}}};
        if (type == MD_SPAN_IMG) add_picture(text_of(static_cast<const MD_SPAN_IMG_DETAIL*>(detail)->src));
        if (type != MD_SPAN_A) return enter(marks.contains(type) ? marks.at(type) : Marks());
        const std::string target = text_of(static_cast<const MD_SPAN_A_DETAIL*>(detail)->href);
        enter({"", fmt::format(" (\\texttt{{{}}})", latex_escaped(target))});
    }

    void leave() {
        latex += closings_.back();
        closings_.pop_back();
        verbatim_ = false;
        if (closings_.size() <= picture_depth_) picture_depth_ = 0;
    }

    void add_text(MD_TEXTTYPE type, const std::string& text) {
        if (picture_depth_ != 0) return;
        if (verbatim_) {
            latex += replace_all(text, "\\end{verbatim}", "\\end {verbatim}");
        } else if (type == MD_TEXT_LATEXMATH) {
            latex += text;
        } else if (type == MD_TEXT_BR) {
            latex += "\\newline\n";
        } else if (type == MD_TEXT_ENTITY) {
            add_entity(text);
        } else if (type == MD_TEXT_HTML) {
            losses.push_back("the HTML " + in_quotes(text));
        } else if (text == "{{nextsample}}" || text == "{{remainingsamples}}") {
            latex += "\\" + text.substr(2, text.size() - 4);
        } else {
            latex += latex_escaped(text);
        }
    }

private:
    using Marks = std::pair<std::string, std::string>;  // what opens a block or a span, and what closes it

    static Marks environment(std::string_view name, std::string_view arguments = "") {
        return {fmt::format("\n\\begin{{{}}}{}\n", name, arguments), fmt::format("\\end{{{}}}\n", name)};
    }

    static std::string text_of(const MD_ATTRIBUTE& attribute) { return {attribute.text, attribute.size}; }

    void enter(const Marks& marks) {
        latex += marks.first;
        closings_.push_back(marks.second);
    }

    // A picture that cannot be shown leaves its description.
    void add_picture(const std::string& file) {
        if (file.ends_with(".svg") || file.find_first_of(":\\{}%#") != std::string::npos) {
            losses.push_back("the picture " + in_quotes(file));
            return;
        }
        latex += fmt::format("\\includegraphics[width=0.6\\textwidth]{{{}}}", file);
        picture_depth_ = closings_.size();
    }

    void add_entity(const std::string& entity) {
        static const std::map<std::string, std::string> known{
            {"&amp;", "\\&"}, {"&lt;", "$<$"}, {"&gt;", "$>$"}, {"&quot;", "\""}, {"&nbsp;", "~"}};
        if (!known.contains(entity)) losses.push_back("the character " + in_quotes(entity));
        latex += known.contains(entity) ? known.at(entity) : latex_escaped(entity);
    }

    Words closings_;  // of the open blocks and spans
    bool verbatim_ = false;
    bool first_cell_ = false;
    std::size_t picture_depth_ = 0;
};

}  // namespace

std::string latex_escaped(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        if (contains("\\~^<>", {&c, 1})) {
            escaped += fmt::format("\\symbol{{{}}}", static_cast<int>(c));
        } else {
            if (contains("#$%&_{}", {&c, 1})) escaped += '\\';
            escaped += c;
        }
    }
    return escaped;
}

std::string markdown_to_latex(std::string_view markdown, const Warn& warn) {
    const auto leave = [](auto, void*, void* writer) {
        static_cast<LatexWriter*>(writer)->leave();
        return 0;
    };
    MD_PARSER parser{};
    parser.flags = MD_FLAG_TABLES | MD_FLAG_LATEXMATHSPANS | MD_FLAG_NOHTMLBLOCKS;
    parser.enter_block = [](MD_BLOCKTYPE type, void* detail, void* writer) {
        static_cast<LatexWriter*>(writer)->enter_block(type, detail);
        return 0;
    };
    parser.enter_span = [](MD_SPANTYPE type, void* detail, void* writer) {
        static_cast<LatexWriter*>(writer)->enter_span(type, detail);
        return 0;
    };
    parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* writer) {
        static_cast<LatexWriter*>(writer)->add_text(type, {text, size});
        return 0;
    };
    parser.leave_block = leave;
    parser.leave_span = leave;
    LatexWriter writer;
    if (::md_parse(markdown.data(), static_cast<MD_SIZE>(markdown.size()), &parser, &writer) != 0) {
        throw JudgeError("cannot read the statement's Markdown");
    }
    for (const std::string& loss : writer.losses) warn(loss);
    return writer.latex;
}

}  // namespace gavel
