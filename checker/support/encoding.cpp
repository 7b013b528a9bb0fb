#include "checker/support/encoding.h"

#include <utility>

namespace gavel {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
constexpr std::string_view little_endian_mark = "\xFF\xFE";
constexpr std::string_view big_endian_mark = "\xFE\xFF";
constexpr char32_t replacement_character = 0xFFFD;

// Takes text in chunks, of which all but the last have an even size of four or more.
class TextCleaner {
public:
    std::string feed(std::string_view chunk) {
        if (std::exchange(at_start_, false)) skip_mark(chunk);
        if (!utf16_) {
            for (const char byte : chunk) put_byte(byte);
            return std::exchange(clean_, {});
        }
        for (std::size_t at = 0; at + 1 < chunk.size(); at += 2) {
            const char32_t first = static_cast<unsigned char>(chunk[at]);
            const char32_t second = static_cast<unsigned char>(chunk[at + 1]);
            put_unit(big_endian_ ? first << 8U | second : second << 8U | first);
        }
        if (chunk.size() % 2 != 0) put_unit(replacement_character);
        return std::exchange(clean_, {});
    }

    std::string finish() {
        if (high_surrogate_ != 0) put_code_point(replacement_character);
        if (held_return_) clean_ += '\r';
        return clean_;
    }

private:
    void skip_mark(std::string_view& chunk) {
        big_endian_ = chunk.starts_with(big_endian_mark);
        utf16_ = big_endian_ || chunk.starts_with(little_endian_mark);
        chunk.remove_prefix(utf16_ ? 2 : chunk.starts_with(utf8_mark) ? utf8_mark.size() : 0);
    }

    void put_byte(char byte) {
        if (held_return_ && byte != '\n') clean_ += '\r';
        held_return_ = byte == '\r';
        if (!held_return_) clean_ += byte;
    }

    void put_code_point(char32_t value) {
        const unsigned extra = value < 0x80 ? 0 : value < 0x800 ? 1 : value < 0x10000 ? 2 : 3;
        constexpr unsigned lead[] = {0x00, 0xC0, 0xE0, 0xF0};
        put_byte(static_cast<char>(lead[extra] | value >> (6 * extra)));
        for (unsigned i = extra; i-- > 0;) put_byte(static_cast<char>(0x80U | (value >> (6 * i) & 0x3FU)));
    }

    void put_unit(char32_t unit) {
        const char32_t high = std::exchange(high_surrogate_, 0);
        const bool is_low = unit >= 0xDC00 && unit <= 0xDFFF;
        if (high != 0 && is_low) return put_code_point(0x10000 + ((high - 0xD800) << 10U) + (unit - 0xDC00));
        if (high != 0) put_code_point(replacement_character);
        if (unit >= 0xD800 && unit <= 0xDBFF) {
            high_surrogate_ = unit;
        } else {
            put_code_point(is_low ? replacement_character : unit);
        }
    }

    std::string clean_;
    bool at_start_ = true;
    bool utf16_ = false;
    bool big_endian_ = false;
    bool held_return_ = false;
    char32_t high_surrogate_ = 0;
};

bool needs_cleaning(const Blob& bytes) {
    bool needed = false;
    bool first = true;
    bytes.for_each_chunk([&](std::string_view chunk) {
        if (std::exchange(first, false)) {
            needed = chunk.starts_with(utf8_mark) || chunk.starts_with(little_endian_mark) ||
                     chunk.starts_with(big_endian_mark);
        }
        needed = needed || chunk.find('\r') != std::string_view::npos;
    });
    return needed;
}

}  // namespace

std::string clean_text(std::string_view bytes) {
    TextCleaner cleaner;
    const std::string text = cleaner.feed(bytes);
    return text + cleaner.finish();
}

Blob clean_text(const Blob& bytes) {
    if (!needs_cleaning(bytes)) return bytes;
    Blob clean = Blob::scratch(bytes.size());
    TextCleaner cleaner;
    bytes.for_each_chunk([&](std::string_view chunk) { clean.append(cleaner.feed(chunk)); });
    clean.append(cleaner.finish());
    return clean;
}

}  // namespace gavel
