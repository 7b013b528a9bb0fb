#include "cli/report/markup.h"

#include "checker/support/text.h"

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

}  // namespace gavel::cli
