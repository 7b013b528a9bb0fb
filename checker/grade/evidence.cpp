#include "checker/grade/evidence.h"

#include "checker/compare/tokens.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

constexpr std::string_view address_report = "ERROR: AddressSanitizer: ";

}  // namespace

Excerpt excerpt_of(const Blob& file, std::optional<std::uint64_t> difference) {
    constexpr std::uint64_t size = 1024;
    Excerpt excerpt{.file_size = file.size()};
    if (difference && *difference > size * 3 / 4) {
        const std::uint64_t start = *difference - size / 4;
        const std::size_t line_end = file.read(start, {size / 4}).find('\n');
        excerpt.offset = line_end != std::string::npos ? start + line_end + 1 : character_start(file, start);
    }
    excerpt.text = first_bytes(file.read(excerpt.offset, {size + 1}), size);
    if (difference) excerpt.mark = *difference - excerpt.offset;
    return excerpt;
}

std::string end_of_errors(std::string_view errors) {
    constexpr std::size_t size = 2048;
    // After its first stack, AddressSanitizer maps the memory, which would push all else out.
    errors = errors.substr(0, errors.find("\n\n", errors.find(address_report)));
    return std::string(errors.substr(errors.size() > size ? character_start(errors, errors.size() - size) : 0));
}

std::string sanitizer_headline(std::string_view errors) {
    constexpr std::size_t longest = 300;
    std::string_view line;
    if (const std::size_t at = errors.find(": runtime error: "); at != std::string_view::npos) {
        line = errors.substr(errors.find_last_of(" /\n", at) + 1);
    } else if (const std::size_t start = errors.find(address_report); start != std::string_view::npos) {
        line = errors.substr(start + address_report.size());
        line = line.substr(0, line.find(" on "));
    }
    return std::string(first_bytes(line.substr(0, line.find('\n')), longest));
}

}  // namespace gavel
