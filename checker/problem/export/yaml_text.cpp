#include "checker/problem/export/yaml_text.h"

#include <fmt/core.h>

namespace gavel {

std::string yaml_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : valid_utf8(text)) {
        if (c == '"' || c == '\\') quoted += '\\';
        const auto byte = static_cast<unsigned char>(c);
        quoted += byte < 0x20 || byte == 0x7F ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
    }
    return quoted + '"';
}

std::string yaml_list(const Words& items) {
    Words quoted;
    for (const std::string& item : items) quoted.push_back(yaml_string(item));
    return "[" + join(quoted, ", ") + "]";
}

}  // namespace gavel
