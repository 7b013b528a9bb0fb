#include "cli/report/markup.h"

#include <algorithm>

#include "checker/support/text.h"
#include "cli/report/wording.h"

namespace gavel::cli {

std::string escape_markup(std::string_view text) {
    std::string escaped;
    for (const char c : printable(text)) {
        if (c == '&') {
            escaped += "&amp;";
        } else if (c == '<') {
            escaped += "&lt;";
        } else if (c == '>') {
            escaped += "&gt;";
        } else if (c == '"') {
            escaped += "&quot;";
        } else {
            escaped += c;
        }
    }
    return escaped;
}

std::string escape_markup_line(std::string_view text) {
    return escape_markup(printable_line(text));
}

void fill_page(AtomicFile& file, std::string_view page,
               const std::map<std::string_view, std::function<void()>>& slots) {
    for (std::size_t start = 0; (start = page.find("{{")) != std::string_view::npos;) {
        const std::size_t end = page.find("}}", start);
        file.write(page.substr(0, start));
        slots.at(page.substr(start + 2, end - start - 2))();
        page.remove_prefix(end + 2);
    }
    file.write(page);
}

MarkedText split_at_mark(const Excerpt& excerpt) {
    const std::string shown = with_ellipses(excerpt);
    if (!excerpt.mark) return {.before = shown};
    const std::string& text = excerpt.text;
    const std::size_t start = std::min<std::size_t>(*excerpt.mark, text.size());
    const std::size_t end = std::min(text.find_first_of(" \t\r\n", start), text.size());
    const std::size_t lead = excerpt.offset > 0 ? ellipsis.size() : 0;
    return {shown.substr(0, lead + start), text.substr(start, end - start), shown.substr(lead + end)};
}

}  // namespace gavel::cli
