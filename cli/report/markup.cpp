#include "cli/report/markup.h"

#include <algorithm>

#include "checker/support/text.h"
#include "cli/report/wording.h"

namespace gavel::cli {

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
    constexpr std::string_view blanks = " \t\r\n";
    constexpr std::size_t longest_token = 60;
    const auto is_blank = [&](std::size_t at) { return blanks.find(text[at]) != std::string_view::npos; };
    const std::string_view rest = first_bytes(std::string_view(text).substr(start), longest_token);
    const bool marks_blanks = !rest.empty() && is_blank(start);
    std::size_t size =
        std::min(marks_blanks ? rest.find_first_not_of(blanks) : rest.find_first_of(blanks), rest.size());
    if (size > 0 && !marks_blanks && start > 0 && !is_blank(start - 1)) {
        size = 1;
        while (character_start(rest, size) < size && size < rest.size()) ++size;
    }
    std::string token(rest.substr(0, size));
    if (marks_blanks) token = replace_all(replace_all(replace_all(token, " ", "␣"), "\t", "⇥"), "\n", "↵\n");
    const std::size_t lead = excerpt.offset > 0 ? ellipsis.size() : 0;
    return {shown.substr(0, lead + start), token, shown.substr(lead + start + size)};
}

}  // namespace gavel::cli
