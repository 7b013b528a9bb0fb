#include "checker/support/encoding.h"

#include <iconv.h>

#include <memory>
#include <optional>
#include <utility>

#include "checker/support/error.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

bool has_utf16_mark(std::string_view bytes) {
    return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

// `returns` counts the CRs at the end of the text so far: each is a line end, unless an LF follows them.
std::string with_line_feeds(std::string_view chunk, std::size_t& returns) {
    std::string text;
    for (const char byte : chunk) {
        if (byte == '\r') {
            ++returns;
        } else {
            text.append(byte == '\n' ? 0 : returns, '\n') += byte;
            returns = 0;
        }
    }
    return text;
}

}  // namespace

std::optional<std::string> recode(std::string bytes, const std::string& source, const std::string& target) {
    const iconv_t decoder = ::iconv_open(target.c_str(), source.c_str());
    if (decoder == reinterpret_cast<iconv_t>(-1)) return std::nullopt;
    const std::unique_ptr<void, int (*)(iconv_t)> closer(decoder, ::iconv_close);
    std::string text(3 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t left = bytes.size();
    std::size_t room = text.size();
    // The second call gives out a last letter that was waiting for an accent.
    if (::iconv(decoder, &from, &left, &to, &room) == SIZE_MAX ||
        ::iconv(decoder, nullptr, nullptr, &to, &room) == SIZE_MAX) {
        return std::nullopt;
    }
    text.resize(text.size() - room);
    return text;
}

std::string clean_text(std::string_view bytes) {
    if (has_utf16_mark(bytes)) {
        const std::optional<std::string> text = recode(std::string(bytes), "UTF-16", "UTF-8");
        return text ? clean_text(*text) : std::string(bytes);
    }
    std::size_t returns = 0;
    std::string text = with_line_feeds(bytes.substr(bytes.starts_with(utf8_mark) ? utf8_mark.size() : 0), returns);
    text.append(returns, '\n');
    return text;
}

Blob clean_text(const Blob& bytes) {
    const std::string start = bytes.head({utf8_mark.size()});
    if (has_utf16_mark(start)) return Blob::of(clean_text(bytes.text()));
    std::size_t mark = start == utf8_mark ? start.size() : 0;
    bool is_clean = mark == 0;
    bytes.for_each_chunk([&](std::string_view chunk) { is_clean = is_clean && !contains(chunk, "\r"); });
    if (is_clean) return bytes;

    Blob clean = Blob::scratch(bytes.size());
    std::size_t returns = 0;
    bytes.for_each_chunk(
        [&](std::string_view chunk) { clean.append(with_line_feeds(chunk.substr(std::exchange(mark, 0)), returns)); });
    clean.append(std::string(returns, '\n'));
    return clean;
}

void check_encoding(const std::string& encoding) {
    if (encoding.empty() || recode("", encoding, "UTF-8")) return;
    throw InputError(
        in_quotes(encoding) +
        " is not a known encoding; `iconv --list` names them. On Fedora and RHEL, most need glibc-gconv-extra");
}

std::string decode_name(const std::string& name, const std::string& encoding) {
    return encoding.empty() || valid_utf8(name) == name ? name : recode(name, encoding, "UTF-8").value_or(name);
}

}  // namespace gavel
